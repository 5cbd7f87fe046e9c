import re
import subprocess
import sys

import pandas as pd
import pytest
from commands import flowing, program
from rich.console import Console
from synthetic_results import GAINS, TWENTY, fail, results_of, scores, write_folder

from mie_replica.errors import InputError
from mie_replica.studies.catalogue import write_report
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.answer import answer, main_gain

ODD_NAMES = ["<script>", "a_b%", "[bold]$x^{#\\", "=1+1"]


def report(folder, frame, **record):
    console = Console(width=80, color_system=None)
    with console.capture() as printed:
        console.print(write_report(write_folder(folder, frame, **record)))
    return printed.get()


def words(folder):
    return re.sub(r"base64,[^\"]*", "", (folder / "report.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    return folder, report(folder, scores())


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("odd"), scores(ODD_NAMES, [0, 7], 1, learners=["NB"])
    frame = fail(frame, "method == 'RFI' and dataset == 'a_b%'", "<img src=x> [/red]")
    return folder, report(
        folder, frame.assign(settings=frame["settings"].mask(frame["method"] == "MD", "<b>ranger</b>"))
    )


def test_the_full_grid_gives_every_table_and_figure(full):
    folder, _ = full
    expected = [f"tables/table-{number:02}.{kind}" for number in range(1, 15) for kind in ("csv", "tex")]
    expected += [f"figures/figure-{number}.{kind}" for number in range(3, 10) for kind in ("svg", "pdf")]
    assert [name for name in expected if not (folder / name).stat().st_size] == []
    ranks = pd.read_csv(folder / "tables/table-04.csv", index_col=0)
    assert list(ranks.index) == [*map(str, range(1, 13)), "Avg rank"]
    assert ranks.sum(axis=1).between(27.95, 28.05).all()


def test_the_answer_follows_from_the_results(full, tmp_path):
    gain = pd.read_csv(full[0] / "main_gain.csv").iloc[0]
    assert gain["interval_low"] < (GAINS["MICE_SE"] + GAINS["EMB_SE"]) / 2 < gain["interval_high"]
    assert (
        f"main conclusion reproduces: a stack of learners on multiple imputations gains {gain['replicated']:.1f} "
        in flowing(full[1])
    )
    frame = scores(scenarios=range(1, 13), repeats=3, methods=["SI", "MICE_SE", "EMB_SE"])
    for accuracy, verb in (
        (100 - frame["accuracy"], "fails"),
        (frame["accuracy"] - frame["method"].map(GAINS), "is too close"),
    ):
        analysis = Analysis2020(results_of(frame.assign(accuracy=accuracy)))
        assert answer(analysis, {}, main_gain(analysis))[0].startswith(f"The paper's main conclusion {verb}")


def test_a_small_run_says_that_it_is_a_sample_and_what_the_shipped_results_show(tmp_path):
    printed = report(tmp_path, scores(TWENTY[:10], [0, 1, 7, 12], 1))
    assert len(printed.splitlines()) < 15 and printed.isascii()
    assert flowing(printed).startswith(
        "This run is a sample: 10 of 20 datasets, 3 of 12 scenarios and 1 of 5 repeats. In our shipped results, the "
        "paper's main conclusion"
    )


def test_gains_by_dataset_are_over_single_imputation(full):
    gains = pd.read_csv(full[0] / "tables/table-gains-J48.csv", index_col=0)
    assert gains["EMB_SE†"][:-1].astype(float).mean() == pytest.approx(GAINS["EMB_SE"], abs=0.15)
    assert gains.at["Datasets won", "EMB_SE†"] == "20 of 20"


def test_names_stay_text_on_the_page(odd, chromium):
    page = chromium.new_page()
    page.goto((odd[0] / "report.html").as_uri())
    assert (page.locator("script").count(), page.locator("img[src=x]").count()) == (1, 0)
    assert all(name in page.inner_text("#table-01") for name in ODD_NAMES)
    assert "<b>ranger</b>" in page.inner_text("header") and "<img src=x>" in page.inner_text("header")


def test_names_stay_text_in_the_terminal_and_a_spreadsheet(odd):
    folder, printed = odd
    assert "<img src=x> [/red]" in flowing(printed)
    assert list(pd.read_csv(folder / "tables/table-01.csv")["Dataset"]) == [*ODD_NAMES[:3], "'=1+1"]


@pytest.mark.parametrize("run", ["odd", "full"])
def test_every_table_compiles_in_latex_and_fits(run, request, tmp_path):
    pdflatex, tables = program("pdflatex"), sorted((request.getfixturevalue(run)[0] / "tables").glob("*.tex"))
    body = "\\clearpage\n".join(table.read_text(encoding="utf-8") for table in tables)
    source = r"\documentclass{article}\setlength{\textwidth}{16cm}\begin{document}" + body + r"\end{document}"
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    done = subprocess.run(
        [pdflatex, "-interaction=nonstopmode", "all.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout
    assert (r"a\_b\%" in body) == (run == "odd")


SMALL = scores(TWENTY[:4], [0, 1, 12], 2, learners=["NB", "SMO", "RF"])
SHAPES = {
    "no complete data": SMALL.query("scenario > 0 and learner == 'NB'"),
    "complete data alone": SMALL.query("scenario == 0"),
    "one result": SMALL.query("method == 'MD'")[:1],
    "everything failed": fail(SMALL, "repeat > 0"),
    "one method failed": fail(SMALL, "method == 'SI'").query("learner == 'RF'"),
    "all tie": SMALL.assign(accuracy=100.0).query("scenario == 0 or learner == 'NB'"),
    "no method shared": SMALL.query("(dataset == 'ecoli') == (method == 'MD') and learner == 'NB'"),
    "a scenario for each table": SMALL.query("(dataset == 'ecoli') == (scenario == 1) and learner == 'NB'"),
    "more repeats": scores(TWENTY[:2], [1], 7, learners=["NB"]),
    "nothing": SMALL[:0],
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("shape", SHAPES)
def test_any_shape_of_run_gives_a_page_without_nan(shape, tmp_path):
    printed = report(tmp_path, SHAPES[shape])
    assert not re.search(r"\b(nan|None)\b", words(tmp_path) + printed + (tmp_path / "comparison.csv").read_text())
    assert len(pd.read_csv(tmp_path / "comparison.csv")) == 1035
    assert ("timed out" in printed) == ("timed out" in words(tmp_path)) == ("failed" in shape)


def test_a_few_numbers_are_spelled_out(tmp_path):
    printed = report(tmp_path, scores(scenarios=[1], repeats=3, methods=["MD"], learners=["NB"]))
    [row] = pd.read_csv(tmp_path / "comparison.csv").dropna(subset="replicated").itertuples()
    assert flowing(printed).startswith(
        f"Table 11, scenario 1, NB_MD: ours {row.replicated:.2f} ({row.interval_low:.2f} to {row.interval_high:.2f}), "
        f"the paper's 69.91; {row.verdict}."
    )


def test_the_sound_protocol_is_not_said_to_see_test_labels(tmp_path):
    printed = report(tmp_path, SHAPES["no complete data"], protocol="sound")
    assert "EMB_SE" in words(tmp_path) and not re.search("their labels|†", words(tmp_path) + printed)


def test_a_report_is_repeatable_and_replaces_only_its_own_files(tmp_path):
    def contents():
        return {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.*")}

    report(tmp_path, SHAPES["one result"])
    (tmp_path / "tables/mine.csv").write_text("kept")
    before = contents()
    write_report(tmp_path)
    assert contents() == before and "figures/figure-6.pdf" in before
    report(tmp_path, SHAPES["nothing"])
    assert "tables/mine.csv" in contents() and not {"figures/figure-6.pdf", "tables/table-11.tex"} & contents().keys()


def test_an_unknown_study_is_refused(tmp_path):
    record = write_folder(tmp_path, SHAPES["nothing"]) / "record.json"
    record.write_text(record.read_text().replace('"2020"', '"1999"'))
    with pytest.raises(InputError, match="1999"):
        write_report(tmp_path)


def test_importing_is_cheap_and_a_report_needs_neither_r_nor_java(tmp_path):
    code = (
        "import pathlib, sys, mie_replica.studies.catalogue as studies; assert 'matplotlib' not in sys.modules;"
        "studies.write_report(pathlib.Path(sys.argv[1])); assert not {'rpy2', 'jpype'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, write_folder(tmp_path, SHAPES["nothing"])]).returncode == 0
