import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from rich.console import Console
from synthetic_results import TWENTY, fail, scores, write_folder

from mie_replica.errors import InputError
from mie_replica.studies.catalogue import write_report

ODD_NAMES = ["<script>", "a_b%", "[bold]$x^{#\\", "=1+1"]


def report(folder, frame, **record):
    console = Console(width=80, color_system=None)
    with console.capture() as printed:
        console.print(write_report(write_folder(folder, frame, **record)))
    return printed.get()


def words(folder):
    return re.sub(r"base64,[^\"]*", "", (folder / "report.html").read_text(encoding="utf-8"))


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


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


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def test_the_full_grid_gives_every_table_and_figure(full):
    folder, _ = full
    expected = [f"tables/table-{number:02}.{kind}" for number in range(1, 15) for kind in ("csv", "tex")]
    expected += [f"figures/figure-{number}.{kind}" for number in range(3, 10) for kind in ("svg", "pdf")]
    assert [name for name in expected if not (folder / name).stat().st_size] == []
    ranks = pd.read_csv(folder / "tables/table-04.csv", index_col=0)
    assert list(ranks.index) == [*map(str, range(1, 13)), "Avg rank"]
    assert ranks.sum(axis=1).between(27.95, 28.05).all()


def test_the_terminal_shows_table_2_whole_in_80_columns(full):
    lines = full[1].splitlines()
    assert any(re.fullmatch(r"PostOperativePatient( \d\d\.\d\d[=~!]\d\d\.\d\d){5}", line) for line in lines)
    assert full[1].isascii()


def test_the_first_screen_holds_the_headline_and_the_page_needs_no_other_file(full, browser):
    folder, printed = full
    page, requests = browser.new_page(viewport={"width": 1366, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((folder / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 7
    assert page.locator("header").evaluate("header => header.getBoundingClientRect().bottom") < 700
    for verdict, count in pd.read_csv(folder / "comparison.csv")["verdict"].value_counts().items():
        assert re.search(rf"{count} . {verdict}", page.inner_text("#verdicts"))
        assert f"{count} {verdict}" in " ".join(printed.split())
    for part in page.locator("header, #evidence, .table, figure, details").all_text_contents():
        assert "_SE" not in part or "test rows and their labels" in part
    page.set_viewport_size({"width": 690, "height": 900})  # The printable width of A4.
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 690


def test_names_stay_text_on_the_page(odd, browser):
    page = browser.new_page()
    page.goto((odd[0] / "report.html").as_uri())
    assert page.locator("script, img[src=x]").count() == 0
    assert all(name in page.inner_text("#table-01") for name in ODD_NAMES)
    assert "<b>ranger</b>" in page.inner_text("header") and "<img src=x>" in page.inner_text("header")


def test_names_stay_text_in_the_terminal_and_a_spreadsheet(odd):
    folder, printed = odd
    assert all(text in printed for text in [*ODD_NAMES, "[/red]"])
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


def test_one_repeat_on_all_tables_gives_its_distance_in_the_headline(tmp_path):
    printed = report(tmp_path, scores(scenarios=[1, 2], repeats=1, methods=["MD", "SI"], learners=["NB"]))
    gaps = pd.read_csv(tmp_path / "comparison.csv").query("table == 11")["difference"].abs()
    assert f"verdict: 4. They lie {gaps.mean():.2f} points" in " ".join(printed.split())


def test_the_sound_protocol_is_not_said_to_see_test_labels(tmp_path):
    printed = report(tmp_path, SHAPES["no complete data"], protocol="sound")
    assert "EMB_SE" in words(tmp_path) and not re.search("labels|†", words(tmp_path) + printed)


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
