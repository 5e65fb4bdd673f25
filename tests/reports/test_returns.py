"""`grader return`, from a platform's download to an imitation of its upload."""

import re
import zipfile

import pytest
from gradebook.course import assessed, grader, store, submission
from intake.intake_kit import CODE, zipped
from msgspec import structs

from grader.intake import open_class
from grader.reports import html

MARKS = "student,1.1 mark\n"


@pytest.fixture
def hw(tmp_path):
    return tmp_path / "results" / "hw2"


def marked_download(hw, names):
    """Store what intake makes of these files. Each student's code is the name of their own."""
    download = hw.parent.parent / "submissions.zip"
    download.write_bytes(zipped({name: CODE + f"# <{name}>".encode() for name in names}))
    with open_class(download, "hw2", ["prior"]) as roster:
        found = [(h.origin, b"".join(h.read().values()).decode()) for h in roster.handins]
    store(hw, *(structs.replace(submission(o.student, code=code), origin=o) for o, code in found))
    (hw / "marks.csv").write_text(MARKS + "".join(f"{o.student},5\n" for o, _ in found), "utf-8")


def pages(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def files_shown(page):
    return re.findall(r"# &lt;(.*?)&gt;", page)


def canvas_recipient(name, attachments):
    """The user whom Canvas gives this file to. `attachments` holds each user's file numbers."""
    pieces = [piece for piece in name.split("_") if piece != "LATE"]
    ids = pieces[1:] if pieces[0] == "anon" else list(filter(str.isdigit, pieces))
    fits = ids[1] in attachments.get(ids[0], ()) and not pieces[-1].startswith("link")
    return ids[0] if fits else None


def old_moodle_recipient(name):
    """The participant and the file's name, from five pieces of the whole path."""
    _, number, kind, plugin, file = name.split("_", 4)
    assert (kind, plugin) == ("assignsubmission", "file")
    return int(number), file


def new_moodle_recipient(name):
    """The same, from the first part of the path that has four pieces or more."""
    parts = name.split("/")
    n = next(n for n, part in enumerate(parts) if part.count("_") >= 3)
    _, number, kind, plugin, *rest = parts[n].split("_", 4)
    assert (kind, plugin) == ("assignsubmission", "file")
    return int(number), "/".join(rest + parts[n + 1 :])


def test_canvas_gives_each_page_to_its_own_student(hw):
    files = {
        "1001": ["samplesam_LATE_1001_5001_hw2.py", "samplesam_LATE_1001_5002_helpers.py"],
        "1002": ["samplesam_1002_5003_hw2.py"],
        "1003": ["team_2_1003_5004_hw2.py"],
        "1004": ["linksampleé_1004_5005_link.py"],
        "aB3xZ": ["LATE_anon_aB3xZ_5006_hw2.py"],
    }
    text_entry = "sampletext_1005_text.html"
    marked_download(hw, [text_entry, *(name for names in files.values() for name in names)])
    said = grader("return", hw)

    attachments = {user: re.findall(r"500\d", " ".join(names)) for user, names in files.items()}
    returned = pages(hw / "feedback.zip")
    assert {
        canvas_recipient(name, attachments): sorted(files_shown(page))
        for name, page in returned.items()
    } == files
    assert "samplesam-1002_1002_5003_feedback.html" in returned
    assert "Left out (1)\n  sampletext_1005: Canvas takes no file back for a text or link" in said
    assert "samplesam_1001: Flagged late by the platform" in said
    assert "feedback for 5 students" in said
    assert "change its ending to .html" in said


def test_canvas_results_without_file_numbers_ask_for_a_regrade(hw):
    store(hw, submission("samplesam_1001", platform="canvas", ids={"canvas_id": "1001"}))
    (hw / "marks.csv").write_text(MARKS + "samplesam_1001,5\n")
    assert "so grade the download again" in grader("return", hw, status=2)


def test_moodle_gives_each_page_to_its_own_student(hw):
    files = {
        4001: "Sample Oné_4001_assignsubmission_file/hw2.py",
        4002: "Sample Twin_4002_assignsubmission_file_/hw2.py",
        4003: "Sample Twin_4003_assignsubmission_file_hw2.py",
        4004: "Participant_4004_assignsubmission_file_hw2.py",
        4005: "~Sample Text_4005_assignsubmission_onlinetext/onlinetext.html",
    }
    marked_download(hw, [*files.values(), "Default group_assignsubmission_file/hw2.py"])
    said = grader("return", hw)

    returned = pages(hw / "feedback.zip")
    for recipient in (old_moodle_recipient, new_moodle_recipient):
        assert {recipient(name): files_shown(page) for name, page in returned.items()} == {
            (number, "feedback.html"): [file] for number, file in files.items()
        }
    assert not any(name.startswith((".", "~")) for name in returned)  # Moodle skips those
    assert "Left out (1)\n  Default group: the download gave no participant number" in said
    assert "Upload multiple feedback files in a zip" in said


def test_only_finished_totals_are_returned(hw, tmp_path):
    students = [submission(name) for name in ("final", "excused", "unmarked", "changed")]
    store(hw, *students, submission("refused", first=None))
    (hw / "marks.csv").write_text(
        "student,1.1 mark,total override,hand-in\n"
        "final,4.5,,\nexcused,,excused,\nchanged,6,,bbbbb-bbbbb\nrefused,6,,\nabsent,,10,\n"
    )
    said = grader("return", "hw2", cwd=tmp_path)

    returned, grades = pages(hw / "feedback.zip"), assessed(hw)
    assert returned == {
        f"{name}.html": html.student_page("Homework 2", grades[name], [])
        for name in ("final", "excused")
    }
    assert "18.5 / 20" in returned["final.html"]
    left_out = [
        "unmarked: pending, as a written answer has no mark",
        "changed: recheck, as something changed after it was marked",
        "refused: not graded, as the hand-in was refused, or the grader failed on it",
        "absent: no hand-in",
    ]
    assert (hw / "left-out.txt").read_text().splitlines() == left_out
    assert "\n  ".join(["Left out (4)", *left_out]) in said


def test_a_large_class_is_listed_in_a_file(hw):
    store(hw, *(submission(f"sample-{n:04}") for n in range(4000)))
    said = grader("return", hw, status=2)
    assert len(said.splitlines()) < 30
    assert f"and 3,980 more. {hw / 'left-out.txt'} lists them all." in said
    assert len((hw / "left-out.txt").read_text().splitlines()) == 4000


@pytest.mark.parametrize(("mark", "error"), [("", "Nobody's feedback"), ("7", "marks.csv")])
def test_an_error_leaves_no_earlier_zip(hw, mark, error):
    store(hw, submission("ann"))
    (hw / "left-out.txt").write_text("ann: pending\n")
    (hw / "marks.csv").write_text(MARKS + "ann,5\n")
    grader("return", hw)
    assert list(pages(hw / "feedback.zip")) == ["ann.html"]
    assert not (hw / "left-out.txt").exists()

    (hw / "marks.csv").write_text(MARKS + f"ann,{mark}\n")
    assert error in grader("return", hw, status=2)
    assert not (hw / "feedback.zip").exists()


def test_names_stay_text_and_steer_no_path(hw, tmp_path):
    names = ["../../up", "/root", "a\\b", "Ann", "ann"]
    store(hw, *map(submission, names), submission("[red]\x1b[2J\nx"))
    (hw / "marks.csv").write_text(MARKS + "".join(f"{name},5\n" for name in names))
    said = grader("return", hw, "--out", tmp_path / "new" / "all.zip")

    returned = pages(tmp_path / "new" / "all.zip")
    assert len({name.lower() for name in returned}) == 5
    assert all(re.fullmatch(r"\w[\w-]*\.html", name) for name in returned)
    assert "  [red]\\x1b[2J x: pending" in said


@pytest.mark.parametrize(
    ("out", "error"),
    [
        ("submissions.zip", "did not write it"),
        ("results/hw2/marks.csv", "must end in .zip"),
        ("submissions.zip/all.zip", "cannot be written"),
    ],
)
def test_no_input_is_overwritten(hw, tmp_path, out, error):
    marked_download(hw, ["ann/hw2.py", "bob/hw2.py"])
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert error in grader("return", hw, "--out", tmp_path / out, status=2)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
