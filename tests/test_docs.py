"""The manual's commands run, its links lead somewhere, and the README's figures are the shipped ones."""

import os
import re
import shlex
import subprocess

import pandas as pd
import pytest
from commands import MIE, ROOT, flowing

from mie_replica import cli
from mie_replica.cli import running
from mie_replica.studies import glossary

PAGES = {path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
README = flowing(PAGES[ROOT / "README.md"].replace("**", "").replace("−", "-"))
COMMANDS = sorted({line for text in PAGES.values() for line in re.findall(r"^(?:\S+deps.sh )?mie (.*)", text, re.M)})


def test_the_walk_through_prints_what_it_says(tmp_path):
    guide = PAGES[ROOT / "docs/reviewing.md"].split("## A walk-through")[1].split("\n## ")[0]
    steps = re.findall(r"```sh\n(.*?)```\s*```text\n(.*?)```", guide, re.DOTALL)
    assert len(steps) == 4
    variables = os.environ | {"PATH": f"{MIE.parent}:{os.environ['PATH']}"}
    for commands, expected in steps:
        done = subprocess.run(["bash", "-ec", commands], cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert flowing(expected) in flowing(done.stdout)


@pytest.mark.parametrize("line", COMMANDS)
def test_every_other_command_is_accepted(line, tmp_path, monkeypatch):
    """These take minutes or need the reader's own files, so a study's is planned, and any other only parsed."""
    name, *arguments = shlex.split(line.partition(" > ")[0], comments=True)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mie-results/2020").mkdir(parents=True)
    command = cli.mie.commands[name]
    context = command.make_context(name, arguments)
    if name == "replicate" and not re.search(r"\.csv|\.dat|--scheduler", line):
        monkeypatch.setattr(running, "run", lambda request, *_: len(request.plan.rows))
        assert command.invoke(context) > 0


def test_every_link_leads_to_a_file_and_a_heading():
    def anchors(text):
        headings = re.findall(r"^#+ (.*)", text, re.M)
        return {"", *(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)}

    broken = []
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            if not path.exists() or anchor not in anchors(PAGES.get(path, "")):
                broken.append((page.name, target, anchor))
    assert broken == []


def test_the_glossary_has_every_definition_of_the_reports():
    groups = [terms for name, terms in vars(glossary).items() if name.isupper()]
    meanings = [meaning for terms in groups for meaning in terms.values()]
    assert meanings and [meaning for meaning in meanings if meaning not in PAGES[ROOT / "docs/glossary.md"]] == []


def test_the_readme_gives_each_count_under_its_own_verdict_and_basis():
    numbers = pd.read_csv(ROOT / "results/2020/comparison.csv")
    counts = pd.crosstab(numbers.verdict, numbers.basis)
    assert "| Measured | Estimated |" in README
    for verdict, own in counts.iterrows():
        assert f"| {verdict} | {own['measured']} | {own['estimated']} |" in README
    assert f"{numbers.basis.count():,} of the paper's {len(numbers):,} numbers" in README
    distances = numbers.query("table >= 10").difference.abs()
    assert f"lie {distances.mean():.1f} points from the paper's on average" in README


def test_the_readme_gives_the_main_gain_beside_the_papers():
    [gain] = pd.read_csv(ROOT / "results/2020/main_gain.csv").itertuples()
    assert f"In the paper's tables it is {gain.published:.1f} points more accurate" in README
    assert f"We get {gain.replicated:.1f} (95% interval {gain.interval_low:.1f} to {gain.interval_high:.1f})" in README


@pytest.mark.parametrize(
    ("contrast", "words"),
    [
        ("The paper's stack on MI over SI", "the paper's stack gains"),
        ("Stack on SI over SI", "the same stack on single imputation gains"),
        ("Stack on MI over stack on SI", "Multiple imputation adds"),
        ("Sound: stack on MI over SI", "without them the gain is"),
    ],
)
def test_the_readme_gives_each_finding_of_the_audit_its_own_figure(contrast, words):
    audit = pd.read_csv(ROOT / "results/audit/comparison.csv")
    overall = audit[(audit[["dataset", "scenario", "learner", "imputer"]] == "all").all(axis=1)]
    [row] = overall[overall.contrast == contrast].itertuples()
    assert f"{words} {row.gain:+z.1f} ({row.interval_low:+z.1f} to {row.interval_high:+z.1f})" in README
