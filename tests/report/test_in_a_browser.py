"""The shipped reports, as a reviewer meets them."""

import re
import shlex
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from commands import ROOT, mie

SHIPPED = ROOT / "results"
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 800}
# Firefox cannot yet emulate these through BiDi.
AS_THE_SYSTEM = dict.fromkeys(["color_scheme", "reduced_motion", "forced_colors", "contrast"], "null")
NUMBERS = pd.read_csv(SHIPPED / "2020/comparison.csv", dtype={"scenario": str, "published": str})


def opened(browser, study="2020", viewport=LAPTOP, **options):
    page = browser.new_page(viewport=viewport, **AS_THE_SYSTEM, **options)
    page.goto((SHIPPED / study / "report.html").as_uri())
    return page


@pytest.fixture(scope="module", params=["chromium laptop", "chromium phone", "firefox laptop", "firefox phone"])
def page(request):
    browser, screen = request.param.split()
    page = opened(request.getfixturevalue(browser), viewport=PHONE if screen == "phone" else LAPTOP)
    yield page
    page.close()


def shown(page):
    return page.evaluate(
        "[...document.querySelectorAll('.entry .name')].filter(n => n.checkVisibility()).map(n => n.textContent)"
    )


def in_view(locator):
    return locator.evaluate(
        "e => { const box = e.getBoundingClientRect();"
        "const across = box.left >= 0 && box.left < innerWidth;"
        "return e.checkVisibility() && across && box.top >= 0 && box.top < innerHeight }"
    )


def command_of(page, anchor):
    return shlex.split(page.locator(f"#{anchor} code").text_content())


def test_nothing_is_wider_than_the_screen_and_figures_stay_legible(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator("#figure-5 img").evaluate("image => image.width") >= 760
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_the_papers_names_are_found_and_the_filters_narrow_them(page):
    page.fill("[name=words]", "j48_emb_se Scenario 1")
    assert sorted(shown(page)) == ["Table 10, scenario 1, J48_EMB_SE", "Table 4, scenario 1, J48_EMB_SE"]
    page.fill("[name=words]", "table 2")
    page.select_option("[name=verdict]", "differs")
    assert len(shown(page)) == len(NUMBERS.query("table == 2 and verdict == 'differs'")) > 0
    page.select_option("[name=basis]", "estimated")
    assert shown(page) == [] and page.inner_text("output") == "0 found"


def test_a_count_leads_to_its_numbers_by_keyboard_whatever_the_filter(page):
    page.fill("[name=words]", "nothing is called this")
    page.focus("#verdicts a[href='#differs-measured']")
    page.keyboard.press("Enter")
    page.wait_for_function("location.hash === '#differs-measured'")
    assert len(shown(page)) == len(NUMBERS.query("verdict == 'differs' and basis == 'measured'"))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    first = page.locator("#differs-measured dl").first
    assert in_view(first) and re.search("Verdict.*Reason.*Recompute", first.inner_text(), re.DOTALL)


def test_a_cell_of_a_table_leads_to_all_that_is_known_of_it(page):
    page.click("#tables .links a:text-is('Table 10')")
    assert in_view(page.locator("#table-10 h3"))
    page.click("#table-10 a[href='#table-10-7-J48-EMB_SE']")
    facts = page.locator("#table-10-7-J48-EMB_SE")
    [row] = NUMBERS.query("table == 10 and scenario == '7' and method == 'EMB_SE'").itertuples()
    assert in_view(facts) and f"{row.interval_low:.2f} to {row.interval_high:.2f}" in facts.inner_text()
    values = re.findall(r" (\d+\.\d)ᵉ?(?:,|$)", facts.locator("dt:text-is('By dataset') + dd").inner_text())
    assert len(values) == 20 and sum(map(float, values)) / 20 == pytest.approx(row.replicated, abs=0.05)


def test_headings_stay_in_view_when_a_table_scrolls(page):
    scroller = page.locator("#table-02 .scroll")
    scroller.evaluate("e => { e.scrollIntoView(); e.scrollTo(1e4, 1e4) }")
    assert scroller.evaluate("e => e.scrollTop") > 0
    assert in_view(scroller.locator("thead th").last) and in_view(scroller.locator("tbody th").last)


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
