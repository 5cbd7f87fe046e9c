"""The architecture page's recipes work as written, and its rules hold."""

import ast
import re
import shutil
from collections import Counter

import pandas as pd
import pytest
from commands import ROOT, mie
from own_tables import patients


def follow(recipe, root):
    """Each block starts with a comment that says where it goes. Returns the files that were touched."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    section = page.split(f"### {recipe}\n")[1].split("\n##")[0]
    blocks = re.findall(r"```\w+\n# (\S+): ([^\n]+)\n(.*?)```", section, re.DOTALL)
    for name, place, code in blocks:
        path = root / name
        if place.startswith("in "):
            opening = re.search(rf"^{place.removeprefix('in ')} = .*\n", text := path.read_text(), re.MULTILINE)
            path.write_text(text[: opening.end()] + code + text[opening.end() :])
        else:
            path.write_text(code + (path.read_text() if place == "among the imports" else ""))
    return {name for name, _, _ in blocks}


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    root = tmp_path_factory.mktemp("extended")
    for name in ("mie_replica", "r", "java"):
        shutil.copytree(ROOT / name, root / name)
    for recipe in ("A learner", "An imputer", "A setting"):
        assert 1 <= len(follow(recipe, root)) <= 2
    return root


@pytest.mark.parametrize(
    "command", ["replicate --datasets ecoli --scenarios 7", "evaluate patients.csv --target outcome --folds 2"]
)
def test_a_new_learner_imputer_and_setting_run(extended, tmp_path, command):
    patients().to_csv(tmp_path / "patients.csv", index=False)
    chosen = ("--methods", "SI,CART_Hom", "--learners", "kNN", "--set", "m=2", "--out", "out")
    mie(*command.split(), *chosen, cwd=tmp_path, PYTHONPATH=str(extended))
    results = pd.read_csv(tmp_path / "out/results.csv")
    controls = [["SI_Bag", "kNN"]] if command.startswith("evaluate") else []
    assert results[["method", "learner"]].values.tolist() == [["SI", "kNN"], ["CART_Hom", "kNN"], *controls]
    assert results.accuracy.between(70, 100).all()
    assert all(name in (tmp_path / "out/report.html").read_text() for name in ("CART_Hom", "kNN"))


def test_a_new_setting_is_listed_and_counts(extended):
    assert "mice.method=pmm" in mie("plan", "--help", PYTHONPATH=str(extended)).stdout
    assert not mie("plan", "--set", "mice.method=cart", PYTHONPATH=str(extended)).stderr


def test_no_class_name_has_two_meanings():
    modules = (ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "mie_replica").rglob("*.py"))
    names = Counter(node.name for module in modules for node in module.body if isinstance(node, ast.ClassDef))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
