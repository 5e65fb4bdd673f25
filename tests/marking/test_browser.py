"""Marking in Chromium, by keyboard."""

import io

import chromium
import pytest
from chromium import one
from gradebook.course import POLICY, assessed, submission, totals
from marking.client import Marker, graded, serving, with_files
from pdfs import pdf
from PIL import Image
from pillow_heif import from_pillow
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = [pytest.mark.slow, chromium.needs_chromium]
RAN = "document.title='ran'"
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" onload="top.{RAN}" width="9" height="9"/>'
PAGE = f'<h2>1.1</h2><p id="comment" onclick="{RAN}">proof</p><img src=x onerror="{RAN}">'


@pytest.fixture(scope="module")
def browser():
    with chromium.start() as driver:
        yield driver


@pytest.fixture
def hw(tmp_path):
    folder, photo = tmp_path / "hw1", io.BytesIO()
    from_pillow(Image.new("RGB", (320, 200), "teal")).save(photo)
    pages = [["Homework"], ["Nothing yet"], ["Some words."] * 9 + ["Question 1.1", "It holds."], []]
    return graded(
        folder,
        with_files(folder, "ann", {"proof.pdf": pdf(pages)}, second=7),
        with_files(folder, "bob", {"IMG_1.HEIC": photo.getvalue()}, second=7),
        with_files(folder, "cy", {"hw.html": f"{PAGE}<script>{RAN}</script>", "plot.svg": SVG}),
        submission("di"),
    )


@pytest.fixture
def server(hw, browser):
    with serving(hw) as process:
        browser.get(f"{process.link}written?question=1.1")
        one(browser, "input").send_keys("Märker 1", Keys.ENTER)
        until(browser, lambda: browser.find_elements("css selector", "#score"))
        yield process
        browser.delete_all_cookies()


def until(browser, holds):
    WebDriverWait(browser, 30, 0.02, [StaleElementReferenceException]).until(lambda _: holds())


def shows(browser, selector, text):
    until(browser, lambda: text in one(browser, selector).text)


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()
    until(browser, lambda: not one(browser, "body").get_attribute("aria-busy"))


def drawn(browser, selector):
    until(browser, lambda: one(browser, selector).get_property("naturalWidth"))
    return one(browser, selector).get_property("naturalWidth")


def written(hw):
    return [grade.written for grade in assessed(hw).values()]


def test_every_kind_of_write_up_shows_in_place_and_runs_nothing(browser, server):
    assert drawn(browser, ".page:has(.here) img") == 1300
    assert one(browser, ".page:has(.here) img").get_attribute("alt") == "Page 3"
    assert 0 < one(browser, ".here").rect["y"] < 150
    press(browser, Keys.RIGHT)
    assert drawn(browser, ".page img") == 320
    press(browser, Keys.RIGHT)
    assert drawn(browser, ".theirs img") == 9
    one(browser, ".theirs p").click()
    assert (one(browser, ".here").text, browser.title) == ("1.1", "Marking 1.1 · hw1")
    assert one(browser, "#comment").tag_name == "textarea"
    browser.back()
    shows(browser, "#answer h2", "bob")


def test_keys_that_come_faster_than_the_server_all_count(browser, hw, server):
    browser.set_network_conditions(latency=60, throughput=10**7)
    keys = ["2", "c", "For ann.", Keys.ENTER, Keys.ENTER, "3", "2", Keys.ENTER]
    keys += ["c", "For cy, 1 u.", Keys.ENTER, "a", "0.5", Keys.ENTER, "Untidy.", Keys.ENTER]
    press(browser, *keys, Keys.ENTER, "p", "1.5", Keys.ENTER)
    browser.delete_network_conditions()
    assert written(hw) == [5, 2.5, 5.5, 1.5]
    assert [g.parts[0].comment for g in assessed(hw).values()] == [
        "For ann.",
        "",
        "For cy, 1 u.",
        "",
    ]
    shows(browser, "#answer", "Every answer to 1.1 is marked")
    shows(browser, "#answer", "Saved by Märker 1")
    press(browser, "u", "u")
    shows(browser, "#answer h2", "cy")
    assert written(hw) == [5, 2.5, None, None]


def test_a_clash_or_a_dead_server_is_shown_and_what_was_typed_stays(browser, hw, server):
    Marker(server, "ta-2").mark("ann", 1)
    press(browser, "c", "Mine.", Keys.ENTER)
    shows(browser, "#said", "ta-2 changed this while you had it open")
    assert one(browser, "#score").text == "6 / 6"
    press(browser, Keys.ENTER)
    shows(browser, "#answer h2", "bob")
    assert assessed(hw)["ann"].parts[0].comment == "Mine."

    server.kill()
    press(browser, "c", "Too late.", Keys.ENTER, Keys.ENTER)
    shows(browser, "#said", "Not saved. The server does not answer.")
    assert one(browser, "#comment").get_property("value") == "Too late."
    press(browser, "c", Keys.ESCAPE)


def test_a_group_an_extension_and_the_history(browser, hw, server):
    (hw / "policy.toml").write_text(POLICY)
    press(browser, "1")
    browser.get(f"{server.link}automatic?question=1.2")
    one(browser, "[name=points]").send_keys("11", Keys.ENTER)
    shows(browser, ".review output", "above the maximum of 10")
    one(browser, "[name=points]").send_keys(Keys.BACKSPACE * 2, "9", Keys.ENTER)
    shows(browser, ".review output", "Saved.")

    browser.get(f"{server.link}students")
    one(browser, "tbody a").click()
    one(browser, "#submitted [name=text]").send_keys("2030-03-10 09:00", Keys.ENTER)
    shows(browser, "#standing", "Late by 15 h 0 min")
    one(browser, "#extension [name=text]").send_keys("1 day", Keys.ENTER)
    shows(browser, "#standing", "You had an extension until 2030-03-10 17:00 EDT.")
    assert totals(hw)["ann"] == 19

    browser.get(f"{server.link}history")
    one(browser, ".steps button").click()
    shows(browser, ".steps", 'undid ann, extension: "1 day"')
    assert totals(hw)["ann"] == 10
