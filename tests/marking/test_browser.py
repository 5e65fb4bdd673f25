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


def comments(hw):
    return [grade.parts[0].comment for grade in assessed(hw).values()]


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
    assert comments(hw) == ["For ann.", "", "For cy, 1 u.", ""]
    shows(browser, "#answer", "Every answer to 1.1 is marked")
    shows(browser, "#answer", "Saved by Märker 1")
    press(browser, "u", "u")
    shows(browser, "#answer h2", "cy")
    assert written(hw) == [5, 2.5, None, None]


def test_a_comment_that_is_typed_ahead_is_for_the_student_to_come(browser, hw, server):
    Marker(server, "ta-2").mark("bob", comment="Theirs.")
    browser.set_network_conditions(latency=150, throughput=10**7)
    ActionChains(browser).send_keys("c", "For ann.", Keys.ENTER, Keys.RIGHT, "c").pause(
        0.35
    ).perform()
    press(browser, "For", Keys.ENTER, "c", " bob.", Keys.ENTER, "p", "1", Keys.ENTER)
    press(browser, "2", "p", "1", Keys.ENTER)  # the same points again, after an item
    browser.delete_network_conditions()
    assert (comments(hw), written(hw)[1]) == (["For ann.", "Theirs.\nFor bob.", "", ""], 1)


def test_a_slow_click_that_ends_a_comment_counts_too(browser, hw, server):
    item = one(browser, "[data-key='2']")
    ActionChains(browser).send_keys("c", "Typed.").click_and_hold(item).pause(
        0.3
    ).release().perform()
    shows(browser, "#score", "5 / 6")
    assert comments(hw)[0] == "Typed."


def test_a_refusal_stops_every_key_and_gives_back_what_was_typed(browser, hw, server):
    Marker(server, "ta-2").mark("ann", 1, comment="Theirs.")
    browser.set_network_conditions(latency=100, throughput=10**7)
    press(browser, "c", "Mine.", Keys.ENTER, "2", Keys.ENTER, "3")
    browser.delete_network_conditions()
    shows(browser, "#cause", "ta-2 changed this while you had it open")
    assert (written(hw), comments(hw)[0]) == ([6, None, None, None], "Theirs.")
    one(browser, "#unsaved button").click()
    press(browser, Keys.ENTER)
    assert comments(hw)[0].startswith("Theirs.\nMine.")

    press(browser, "a", "7", Keys.ENTER, "Too much.", Keys.ENTER)
    shows(browser, "#cause", "above the maximum of 6")
    press(browser, Keys.ESCAPE, Keys.END, Keys.BACKSPACE, "2", Keys.ENTER)
    assert written(hw)[0] == 4

    server.kill()
    press(browser, "1")
    shows(browser, "#cause", "Not saved. The server does not answer.")


def test_a_new_version_is_shown_when_its_mark_comes_back(browser, hw, server):
    drawn(browser, ".page:has(.here) img")
    press(browser, "1", Keys.RIGHT)
    photo = io.BytesIO()
    Image.new("RGB", (222, 99)).save(photo, "PNG")
    graded(hw, with_files(hw, "ann", {"proof.pdf": photo.getvalue()}), submission("bob"))
    press(browser, Keys.LEFT)
    assert drawn(browser, ".page img") == 222
    assert totals(hw)["ann"] == "recheck"
    press(browser, "k")
    assert totals(hw)["ann"] == 20


def test_a_group_an_extension_and_the_history(browser, hw, server):
    (hw / "policy.toml").write_text(POLICY)
    students = [submission(name, second=7) for name in ("ann", "bob")]
    for student in students:
        student.questions[1].mistakes = ["a-slip"]
    graded(hw, *students)
    Marker(server).mark("ann", 1)
    browser.get(f"{server.link}automatic?question=1.2")
    one(browser, "[name=points]").send_keys("11", Keys.ENTER)
    shows(browser, ".review output", "above the maximum of 10")
    other = Marker(server, "ta-2")
    other.post("override", **other.look("bob").form | {"question": "1.2"}, points="1")
    one(browser, "[name=points]").send_keys(Keys.BACKSPACE * 2, "9", Keys.ENTER)
    shows(browser, ".review output", "Load the page again")
    browser.refresh()
    one(browser, "[name=points]").send_keys("9", Keys.ENTER)
    shows(browser, ".review h2", "7 / 10, set to 9")

    browser.get(f"{server.link}students")
    one(browser, "tbody a").click()
    one(browser, "#submitted [name=text]").send_keys("2030-03-10 09:00", Keys.ENTER)
    shows(browser, "#standing", "Late by 15 h 0 min")
    one(browser, "#extension [name=text]").send_keys("1 day", Keys.ENTER)
    shows(browser, "#standing", "You had an extension until 2030-03-10 17:00 EDT.")
    assert (totals(hw)["ann"], assessed(hw)["bob"].parts[1].automatic) == (19, 1)

    browser.get(f"{server.link}history")
    one(browser, ".steps button").click()
    shows(browser, ".steps", 'undid ann, extension: "1 day"')
    assert totals(hw)["ann"] == 10
