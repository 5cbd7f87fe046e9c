"""The shipped reports, as a reviewer meets them."""

import shlex
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from commands import ROOT, mie

SHIPPED = ROOT / "results"
LAPTOP = {"width": 1366, "height": 768}
NUMBERS = pd.read_csv(SHIPPED / "2020/comparison.csv", dtype={"scenario": str, "published": str})


def opened(browser, study="2020", viewport=LAPTOP, **options):
    page = browser.new_page(viewport=viewport, **options)
    page.goto((SHIPPED / study / "report.html").as_uri())
    return page


def command_of(page, anchor):
    return shlex.split(page.locator(f"#{anchor} code").text_content())


@pytest.mark.parametrize("study", ["2020", "audit", "2017"])
def test_a_report_opens_with_its_answer_needs_no_other_file_and_has_no_dead_link(chromium, study):
    page, requests = chromium.new_page(viewport=LAPTOP), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((SHIPPED / study / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.locator("header").evaluate("header => header.getBoundingClientRect().bottom") < LAPTOP["height"]
    assert 2 <= page.locator("#answer p").count() <= 3
    anchors = set(page.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)"))
    links = [urlsplit(link) for link in page.evaluate("[...document.links].map(link => link.href)")]
    assert [
        link for link in links if not Path(unquote(link.path)).exists() or link.fragment not in {"", *anchors}
    ] == []
    assert sum(link.path.endswith("report.html") and not link.fragment for link in links) == 2


def test_no_stack_is_shown_without_its_caveat(chromium):
    parts = opened(chromium).locator("header, #claims, #numbers, .table, figure, #by-dataset details")
    assert all("_SE" not in part or "test rows and their labels" in part for part in parts.all_text_contents())


def test_without_its_script_the_page_still_leads_to_every_number(chromium):
    page = opened(chromium, java_script_enabled=False)
    assert page.locator(".entry").count() == len(NUMBERS) and page.locator("#finder").is_hidden()
    page.click("#table-02 a[href='#table-2-ecoli-NB']")
    assert page.locator("#table-2-ecoli-NB").is_visible()


def test_print_keeps_the_fold_outs_within_the_paper(chromium):
    page = opened(chromium, viewport={"width": 690, "height": 900})  # The printable width of A4.
    page.emulate_media(media="print")
    assert page.evaluate("[...document.querySelectorAll('details table, .claim p')].every(e => e.checkVisibility())")
    assert page.evaluate("document.documentElement.scrollWidth") <= 690


def test_a_cells_command_gives_that_cell(chromium, tmp_path):
    _, *arguments = command_of(opened(chromium), "table-2-flags-RF")
    printed = mie(*arguments, cwd=tmp_path).stdout
    [row] = NUMBERS.query("dataset == 'flags' and learner == 'RF'").itertuples()
    assert printed.startswith(f"Table 2, Flags, RF: ours {row.replicated:.2f}") and row.verdict in printed


def test_so_does_that_of_a_mean_in_a_run_with_a_file_and_a_setting(chromium, tmp_path):
    (tmp_path / "my data.csv").write_bytes((ROOT / "tests/awkward/no_missing.csv").read_bytes())
    selection = ["--datasets", "ecoli,my data.csv", "--scenarios", "7,8", "--repeats", "2-3", "--methods", "SI,EMB_Hom"]
    mie("replicate", *selection, "--learners", "NB", "--set", "m=3", "--out", "first", cwd=tmp_path)
    page, anchor = chromium.new_page(), "table-11-7-NB-EMB_Hom"
    page.goto((tmp_path / "first/report.html").as_uri())
    mie(*command_of(page, anchor)[1:], cwd=tmp_path)
    first, again = (pd.read_csv(tmp_path / name / "comparison.csv")["replicated"] for name in ("first", anchor))
    assert again.count() == 1 and again.dropna().equals(first[again.notna()])
