"""The pages in Chromium, opened from disk as an instructor opens them."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import chromium
import pytest
from chromium import one
from gradebook.course import report, store, submission
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = [pytest.mark.slow, chromium.needs_chromium]
MARKUP = "</pre></script><img src=x onerror=\"document.title='ran'\">"


@pytest.fixture(scope="module")
def browser():
    with chromium.start() as driver:
        yield driver


@pytest.fixture(scope="module")
def hw(tmp_path_factory):
    students = [submission(f"sample-{n}", n % 5, 7) for n in range(1, 251)]
    marked_up = submission("markup", 4, 10, code=f"x = 1\n{MARKUP}{'y' * 300}\n", name=MARKUP)
    wrong = marked_up.questions[2]
    wrong.feedback, wrong.mistakes, wrong.file, wrong.line = MARKUP, ["posterior-mean"], "hw.py", 2
    students[6].questions[1].mistakes, students[7].origin.late = ["uncorrelated"], True
    students += [marked_up, submission("refused", None, None, name="Sample Réfusé")]
    folder = store(tmp_path_factory.mktemp("pages") / "hw1", *students, strays=[MARKUP])
    report(folder)
    return folder


def listed(browser):
    return browser.execute_script(
        "return [...document.querySelectorAll('tbody a')].map((link) => link.textContent)"
    )


def test_what_is_not_graded_stands_first(browser, hw):
    browser.get((hw / "index.html").as_uri())
    assert one(browser, "main > :first-child").text.splitlines() == [
        "Not graded (1)",
        "refused: The archive is cut short.",
    ]


def test_sorting_searching_and_opening_a_student_by_keyboard(browser, hw):
    browser.get((hw / "index.html").as_uri())
    assert len(listed(browser)) == 200
    one(browser, "#all").send_keys(Keys.ENTER)
    automatic = one(browser, "thead th:nth-child(2) button")
    automatic.send_keys(Keys.ENTER)
    assert listed(browser)[0] == "sample-5"
    assert listed(browser)[-2:] == ["markup", "refused"]
    automatic.send_keys(Keys.SPACE)
    assert (listed(browser)[0], listed(browser)[-1]) == ("markup", "refused")

    search = one(browser, "input")
    search.send_keys("sample REFUSE")
    assert listed(browser) == ["refused"]
    search.clear()
    search.send_keys("posterior")
    webdriver.ActionChains(browser).send_keys(Keys.TAB * 9, Keys.ENTER).perform()
    WebDriverWait(browser, 30).until(lambda _: browser.current_url.endswith("markup.html"))
    one(browser, "article a").send_keys(Keys.ENTER)
    assert one(browser, ":target").text.startswith(MARKUP)


def test_back_finds_the_search_and_the_order_as_they_were(browser, hw):
    browser.get((hw / "index.html").as_uri())
    one(browser, "input").send_keys("late")
    assert listed(browser) == ["sample-8"]
    one(browser, "input").send_keys(Keys.BACKSPACE * 4, "sample-24")
    for _ in range(2):
        one(browser, "thead th:nth-child(2) button").click()
    before = listed(browser)
    one(browser, "tbody a").click()
    browser.back()
    browser.refresh()  # as where the browser has not kept the page in memory
    assert listed(browser) == before
    assert (len(before), before[:3]) == (11, ["sample-24", "sample-244", "sample-249"])


def test_a_link_from_a_mistake_lands_on_its_question(browser, hw):
    browser.get((hw / "index.html").as_uri())
    one(browser, "#mistakes summary").click()
    one(browser, "#mistakes a").click()
    assert one(browser, ":target h3").text.startswith("1.2 function_1.2")


@pytest.mark.parametrize("page", ["index.html", "students/markup.html"])
def test_pages_fit_a_phone_and_show_markup_as_text(browser, hw, page):
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.get((hw / page).as_uri())
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width == 360
    assert MARKUP in one(browser, "main").text
    assert not browser.find_elements("css selector", "img")


@pytest.fixture
def server():
    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as listening:
        listening.requests = []
        threading.Thread(target=listening.serve_forever, args=(0.02,), daemon=True).start()
        yield listening
        listening.shutdown()


@pytest.mark.parametrize("name", ["my #1 proof.html", "plot.svg"])
def test_a_write_up_can_neither_run_nor_fetch(browser, tmp_path, server, name):
    hw = store(tmp_path / "hw1", submission("ann", writeups=[f"writeups/{name}"]))
    (hw / "writeups").mkdir()
    (hw / "writeups" / name).write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><text id="t" y="20">proof</text>'
        f'<image href="http://127.0.0.1:{server.server_port}/seen" width="9" height="9"/>'
        '<script>document.getElementById("t").textContent = "ran"</script></svg>'
    )
    report(hw)
    browser.get((hw / "students/ann.html").as_uri())
    browser.get(one(browser, "header a").get_attribute("href"))
    browser.switch_to.frame(0)
    assert (one(browser, "#t").text, server.requests) == ("proof", [])

    browser.get((hw / "writeups" / name).as_uri())  # opened directly, it does both
    assert (one(browser, "#t").text, server.requests[0]) == ("ran", "/seen")
