"""How long a marker waits, in Chromium, in a class of any size.

    python benchmarks/marking.py results/hw2 --students 4000

The class repeats those students of a graded folder who have a PDF. Each copy of a file differs
in its last bytes, so that no page comes from the cache. Every other question is marked already.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace
from selenium import webdriver
from selenium.webdriver import Keys

from grader import results
from grader.files import content_hash, write_atomically
from grader.gradebook.decisions import Decision
from grader.gradebook.entries import Kind, questions_of
from grader.gradebook.journal import Cell, Journal

ANSWERS, READING_SECONDS = 50, 1
# Presses a key, and waits until it is saved and the pictures on the screen are there.
PRESS = """
const [key, done] = arguments, start = performance.now();
document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const onScreen = (box) => box.bottom > 0 && box.top < innerHeight;
const isDrawn = (picture) => picture.complete || !onScreen(picture.getBoundingClientRect());
(function look() {
  const pane = document.querySelector("#writeups");
  const isThere = pane.firstChild && [...pane.querySelectorAll("img")].every(isDrawn);
  const finish = () => done(performance.now() - start);
  requestAnimationFrame(isThere && !document.body.ariaBusy ? finish : look);
})();
"""


def make_class(source: Path, folder: Path, students: int) -> str:
    """Gives the question that is left to mark."""
    graded = results.load(source)
    with_pdf = [s for s in graded.submissions if any(p.endswith(".pdf") for p in s.writeups)]
    first, *others = [question.id for question in questions_of(graded) if question.written]
    graded.submissions = []
    for n, model in enumerate(islice(cycle(with_pdf), students)):
        student, pdf = f"sample-{n:05}", next(p for p in model.writeups if p.endswith(".pdf"))
        content = (source / pdf).read_bytes() + f"\n%{n}\n".encode()
        write_atomically(folder / (path := f"writeups/{student}/writeup.pdf"), content)
        copy = replace(model, student=student, origin=results.Origin(student=student))
        copy.writeups, copy.writeup_hashes = [path], [content_hash(content)]
        graded.submissions.append(copy)
    results.save(graded, folder)
    right, journal = Decision(items=("right",)).content(""), Journal(folder)
    for submission in graded.submissions:
        cells = [Cell(submission.student, Kind.MARK, id) for id in others]
        journal.save("benchmark", "marked", dict.fromkeys(cells, right), seen=0)
    return first


def measure(link: str, question: str) -> dict[str, list[float]]:
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--window-size=1400,1000"):
        options.add_argument(flag)
    waits: dict[str, list[float]] = {"1": [], "Enter": []}
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"))
    ) as browser:
        browser.get(link)
        browser.find_element("name", "name").send_keys("benchmark", Keys.ENTER)
        time.sleep(5)
        browser.get(f"{link}written?question={question}")
        for _ in range(ANSWERS):
            time.sleep(READING_SECONDS)
            for key, times in waits.items():
                times.append(browser.execute_async_script(PRESS, key))
        print(browser.find_element("id", "progress").text)
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--students", type=int, default=4000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        question = make_class(arguments.results, Path(folder), arguments.students)
        command, start = [sys.executable, "-m", "grader", "mark", folder], time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                link = next(line.strip() for line in server.stdout or [] if "http://" in line)
                print(f"The link came after {time.monotonic() - start:.1f} s.")
                waits = measure(link, question)
            finally:
                server.kill()
    for name, times in zip(("Saving a mark", "The next student"), waits.values(), strict=True):
        print(f"{name}: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
