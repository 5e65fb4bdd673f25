"""`grader mark` as a real process, and a marker who sends what its pages would."""

import html
import http.client
import json
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace
from urllib.parse import unquote, urlencode, urlsplit

from gradebook.course import store, submission

from grader.files import content_hash, write_atomically
from grader.results import Rubric, RubricItem

RUBRIC = Rubric(
    items=[RubricItem("1.1", 1, "A sign is wrong."), RubricItem("1.1", 2.5, "No reason is given.")]
)


def graded(folder, *submissions, rubric=RUBRIC):
    """The invented course of gradebook/course.py. Its written question is 1.1, out of 6."""
    return store(folder, *(submissions or map(submission, ["ann", "bob", "cy"])), rubric=rubric)


def with_files(folder, student, files, **fields):
    paths = [f"writeups/{student}/{name}" for name in files]
    for path, content in zip(paths, files.values(), strict=True):
        write_atomically(folder / path, content)
    found = submission(student, writeups=paths, **fields)
    found.writeup_hashes = [content_hash((folder / path).read_bytes()) for path in paths]
    return found


@contextmanager
def serving(folder):
    with subprocess.Popen(
        [sys.executable, "-m", "grader", "mark", folder],
        stdout=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its deafness to Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            process.link = next(line.strip() for line in process.stdout if "http://" in line)
            yield process
        finally:
            process.kill()


class Marker:
    def __init__(self, server, name="ta-1"):
        self.address, self.name = urlsplit(server.link), name

    def request(self, method, path, body=None, **headers):
        origin = {"Origin": f"http://{self.address.netloc}"} if method == "POST" else {}
        usual = {
            "Cookie": f"mlgrader-marker={self.name}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        headers = {name: value for name, value in (usual | origin | headers).items() if value}
        path = path if path.startswith("/") else self.address.path + path
        with closing(http.client.HTTPConnection(self.address.netloc)) as connection:
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            return SimpleNamespace(status=reply.status, headers=reply.headers, body=reply.read())

    def get(self, path, **query):
        reply = self.request("GET", f"{path}?{urlencode(query)}")
        assert reply.status == 200, reply.body
        return reply.body.decode()

    def post(self, path, status=200, **fields):
        reply = self.request("POST", path, urlencode(fields, doseq=True))
        assert reply.status == status, reply.body
        return json.loads(reply.body)

    def look(self, student=None, **query):
        """The panel of question 1.1, with `form` for what its keys would send."""
        page = self.get(
            "answer", question="1.1", **({"student": student} if student else {}), **query
        )
        data = dict(re.findall(r'data-(seen|shown|student)="(.*?)"', page))
        return SimpleNamespace(
            student=unquote(data.pop("student")),
            form=data | {"question": "1.1"},
            ids=re.findall(r'data-item="(.*?)"', page),
            text=words(page),
        )

    def mark(self, student, *keys, **fields):
        """Press the digits of rubric items, or else send a field."""
        for key in keys:
            panel = self.look(student)
            self.post("mark", **panel.form, item=panel.ids[key - 1])
        return fields and self.post("mark", **self.look(student).form, **fields)

    def enter(self, student, kind, text, status=200):
        return self.post("entry", status, **self.look(student).form, kind=kind, text=text)


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
