"""Finding, filtering and the keyboard, in two browsers. Selenium drives these: Playwright needs its own Firefox."""

import os
import re
import shutil

import pandas as pd
import pytest
from commands import ROOT, program
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

SHIPPED = ROOT / "results/2020"
SCREENS = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 800}}
NUMBERS = pd.read_csv(SHIPPED / "comparison.csv", dtype={"scenario": str})


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program("chromium"), True
    options.add_argument("--headless")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = shutil.which("firefox-esr") or program("firefox"), True
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as browser:
        yield browser


@pytest.fixture(scope="module", params=["chromium laptop", "chromium phone", "firefox laptop", "firefox phone"])
def page(request):
    name, screen = request.param.split()
    browser = request.getfixturevalue(name)
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=SCREENS[screen])
    browser.get((SHIPPED / "report.html").as_uri())
    assert value(browser, "innerWidth") == SCREENS[screen]["width"]
    return browser


def value(page, expression, *arguments):
    return page.execute_script(f"return {expression}", *arguments)


def find(within, selector):
    return within.find_element(By.CSS_SELECTOR, selector)


def follow(page, selector):
    link = find(page, selector)
    value(page, "arguments[0].scrollIntoView({block: 'center', inline: 'center'})", link)
    link.click()


def search(page, words):
    box = find(page, "[name=words]")
    box.clear()
    box.send_keys(words)


def press(page, *keys):
    webdriver.ActionChains(page, duration=0).send_keys(*keys).perform()


def shown(page):
    names = "[...document.querySelectorAll('.entry .name')]"
    return value(page, f"{names}.filter(name => name.checkVisibility()).map(name => name.textContent)")


def in_view(page, element):
    box = value(page, "arguments[0].checkVisibility() && arguments[0].getBoundingClientRect().toJSON()", element)
    return box and 0 <= box["left"] < value(page, "innerWidth") and 0 <= box["top"] < value(page, "innerHeight")


def test_nothing_is_wider_than_the_screen_and_figures_stay_legible(page):
    assert value(page, "document.documentElement.scrollWidth <= innerWidth")
    assert find(page, "#figure-5 img").size["width"] >= 760
    assert value(page, "[...document.images].every(image => image.naturalWidth > 0)")


def test_the_papers_names_are_found_and_the_filters_narrow_them(page):
    search(page, "j48_emb_se Scenario 1")
    assert sorted(shown(page)) == ["Table 10, scenario 1, J48_EMB_SE", "Table 4, scenario 1, J48_EMB_SE"]
    search(page, "table 2")
    find(page, "[name=verdict]").send_keys("differs")
    assert len(shown(page)) == len(NUMBERS.query("table == 2 and verdict == 'differs'")) > 0
    find(page, "[name=basis]").send_keys("estimated")
    assert shown(page) == [] and find(page, "output").text == "0 found"


def test_a_count_leads_to_its_numbers_by_keyboard_whatever_the_filter(page):
    search(page, "xyz")
    find(page, "#verdicts a[href='#differs-measured']").send_keys(Keys.ENTER)
    WebDriverWait(page, 10).until(lambda _: value(page, "document.activeElement.id") == "differs-measured")
    assert len(shown(page)) == len(NUMBERS.query("verdict == 'differs' and basis == 'measured'"))
    press(page, Keys.TAB, Keys.ENTER)
    first = find(page, "#differs-measured dl")
    assert in_view(page, first) and re.search("Verdict.*Reason.*Recompute", first.text, re.DOTALL)


def test_a_cell_of_a_table_leads_to_all_that_is_known_of_it(page):
    follow(page, "#tables .links a[href='#table-10']")
    assert in_view(page, find(page, "#table-10 h3"))
    follow(page, "#table-10 a[href='#table-10-7-J48-EMB_SE']")
    facts = find(page, "#table-10-7-J48-EMB_SE")
    WebDriverWait(page, 10).until(lambda _: in_view(page, facts))
    [row] = NUMBERS.query("table == 10 and scenario == '7' and method == 'EMB_SE'").itertuples()
    assert f"{row.interval_low:.2f} to {row.interval_high:.2f}" in facts.text
    by_dataset = facts.find_element(By.XPATH, "dt[.='By dataset']/following-sibling::dd").text
    values = re.findall(r" (\d+\.\d)ᵉ?(?:,|$)", by_dataset)
    assert len(values) == 20 and sum(map(float, values)) / 20 == pytest.approx(row.replicated, abs=0.05)


def test_headings_stay_in_view_when_a_table_scrolls(page):
    scroller = find(page, "#table-02 .scroll")
    page.execute_script("arguments[0].scrollIntoView(); arguments[0].scrollTo(1e4, 1e4)", scroller)
    assert scroller.get_property("scrollTop") > 0
    assert in_view(page, find(scroller, "thead th:last-child"))
    assert in_view(page, find(scroller, "tbody tr:last-child th"))
