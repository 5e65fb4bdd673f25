"""Who the app answers, and that nothing of a student's is served as a page."""

import re

import psutil
import pytest
from gradebook.course import grader, submission
from marking.client import graded, serving, with_files, words
from pdfs import pdf

MARKUP = '"><img src=x onerror=alert(1)>\x1b'
SCRIPT = "<p>proof</p><script>alert(1)</script>"


@pytest.fixture(scope="module")
def hw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guards") / "hw1"
    statement = {"statement.pdf": pdf([["Prove it."]])}
    ann = with_files(folder, "ann", statement | {"z.html": SCRIPT, "slides.pptx": b"PK\0\0"})
    ann.other_files = {"data/<b>.csv": "0123", "film.mp4": ""}
    (folder / ".files").mkdir()
    (folder / ".files/0123").write_text("a,b")
    pages = {f"page-{n}.txt": f"Page {n}" for n in range(1, 23)}
    bob, cy = with_files(folder, "bob", statement | pages), with_files(folder, "cy", statement)
    return graded(folder, ann, bob, cy, submission(MARKUP, 0, name=MARKUP, code=MARKUP))


@pytest.fixture(scope="module")
def server(hw):
    """One will do, since no test here changes anything."""
    with serving(hw) as process:
        yield process


def test_it_listens_on_loopback_only(hw, server, marker):
    listening = [c.laddr for c in psutil.Process(server.pid).net_connections() if not c.raddr]
    assert listening == [("127.0.0.1", marker.address.port)]
    assert "cannot be used" in grader("mark", hw, "--port", marker.address.port, status=2)


@pytest.mark.parametrize("path", ["/", "/students", "/wrong/students", "/static/app.css"])
def test_nothing_is_served_without_the_secret(marker, path):
    reply = marker.request("GET", path)
    assert (reply.status, b"ann" in reply.body) == (403, False)


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {"Host": "localhost:9"}, 200),  # the near end of an SSH tunnel
        ("GET", {"Host": "elsewhere.example"}, 400),
        ("GET", {"Host": "localhost.example"}, 400),
        ("GET", {"Origin": "http://elsewhere.example"}, 403),
        ("POST", {"Origin": "http://127.0.0.1:9"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("POST", {"Origin": ""}, 403),
        ("POST", {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"}, 400),
        ("POST", {"Cookie": ""}, 400),
    ],
)
def test_other_hosts_and_origins_are_refused(hw, marker, method, headers, status):
    path = "students" if method == "GET" else "absent"
    reply = marker.request(method, path, "name=zed&kind=comment&text=x", **headers)
    assert (reply.status, b">ann<" in reply.body) == (status, status == 200)
    assert not (hw / "marks.db").exists()


@pytest.mark.parametrize(
    "path", ["", "students", "student", "answer", "automatic", "writeups", "feedback"]
)
def test_a_students_text_stays_text(marker, path):
    page = marker.get(path, student=MARKUP, question="1.1")
    assert "<img src=x" not in page and "\x1b" not in page
    assert not path or "&lt;img src=x" in page


def test_every_file_is_shown_or_can_be_downloaded(marker):
    page = marker.get("writeups", student="ann")
    assert "<p>proof</p>" in page and "<script" not in page
    for told in (
        "slides.pptx Download This kind of file cannot be shown here",
        "statement.pdf Download (the same for most of the class)",
        "data/<b>.csv Download film.mp4 was not read",
    ):
        assert told in words(page)
    for query, content in [("file=1", SCRIPT), ("other=0", "a,b")]:
        reply = marker.request("GET", f"download?student=ann&{query}")
        assert reply.body.decode() == content
        assert reply.headers["Content-Type"] == "application/octet-stream"
        assert reply.headers["Content-Disposition"].startswith("attachment")
    for query in ("file=3", "other=1", "other=2"):
        assert marker.request("GET", f"download?student=ann&{query}").status == 400


def test_many_files_come_in_order_and_the_last_when_asked_for(marker):
    page = marker.get("writeups", student="bob")
    assert re.findall(r"Page (\d+)", page) == [str(n) for n in range(1, 21)]
    folded = re.findall(r'data-content="(.*?)"', page)
    assert "Page 22" in marker.request("GET", folded[-1].replace("&amp;", "&")).body.decode()


def test_text_past_the_limit_is_refused(marker):
    assert "limit of 10,000" in marker.mark("ann", status=400, comment="x" * 10_001)["error"]
