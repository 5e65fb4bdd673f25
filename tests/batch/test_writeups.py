"""The copies of write-ups: they follow the hand-in, and no marker's work is lost."""

import json
import shutil

import pytest
from batch.tiny import CONFIG, code
from gradebook.course import fill, report, rows, totals

from grader import receipts
from grader.batch.writeups import Writeups

pytestmark = pytest.mark.slow
REPORT = "writeups/s1/report.pdf"
BESIDE = "writeups/s1/report-2.pdf"


@pytest.fixture
def marked(course):
    """s1's report is annotated, and their total is final."""
    (course.assignment / "assignment.toml").write_text(f"{CONFIG}manual = 2\n")
    course.hand_in(s1={"tiny.py": code(), "report.pdf": "first"}, s2=code())
    course.grade()
    (course.out / REPORT).write_text("annotated")
    fill(course.out / "marks.csv", "s1", {"1 mark": "2"})
    return course


def copies(out):
    return {path.name: path.read_text() for path in out.glob("writeups/s1/*")}


def regraded(course):
    """s1's links, total and copies, which grading once more must not change."""

    def once():
        return course.grade()["s1"].writeups, totals(course.out)["s1"], copies(course.out)

    first = once()
    assert once() == first
    return first


def as_an_older_folder(out):
    """No hashes in results.json, and a receipt for each write-up alone."""
    (out / ".kept/writeups").mkdir()
    (out / ".kept/writeups/0123").write_text(f"{receipts.read(out)[REPORT]} {REPORT}")
    (out / receipts.FILE).unlink()
    stored = json.loads((out / "results.json").read_text())
    for submission in stored["submissions"]:
        del submission["writeup_hashes"]
    (out / "results.json").write_text(json.dumps(stored))


def test_writeups_follow_the_hand_in(course):
    long = "é" * 125 + ".pdf"
    odd = ["Report.pdf", "old/report.PDF", "x/report.pdf/report-2.pdf", long, f"old/{long}"]
    course.hand_in(
        s1={"tiny.py": code(), "a:b?.pdf": "odd"} | {name: name for name in odd},
        s2={"tiny.py": code(), "report.pdf": "mine", "draft.pdf": "draft"},
    )
    paths = course.grade()["s1"].writeups
    assert len({path.lower() for path in paths}) == 6
    assert set(copies(course.out).values()) == {*odd, "odd"}
    assert course.grade()["s1"].writeups == paths

    folder = course.out / "writeups"
    (folder / "s2/notes.txt").write_text("the marker's own")
    shutil.rmtree(course.handins / "s1")
    (course.handins / "s2/draft.pdf").unlink()
    course.hand_in(s2={"report.pdf": "new"})
    course.grade()
    left = {str(path.relative_to(folder)) for path in folder.rglob("*")}
    assert left == {"s2", "s2/report.pdf", "s2/notes.txt"}
    assert (folder / "s2/report.pdf").read_text() == "new"


def test_no_file_that_was_handed_in_is_unlisted(course):
    shown = ["hw2.html", "scan.HEIF", "solutions.txt", "written.md"]
    others = {"data/a.csv": "1,2", "requirements.txt": "numpy", "film.mp4": "x" * 5_000_000}
    course.hand_in(s1={"tiny.py": code()} | dict.fromkeys(shown, "words") | others, s2=code())
    s1 = course.grade()["s1"]
    assert [path.rpartition("/")[2] for path in s1.writeups] == shown
    kept = {p: h and (course.out / ".files" / h).read_text() for p, h in s1.other_files.items()}
    assert kept == others | {"film.mp4": ""}
    page = (course.out / "students/s1.html").read_text()
    assert all(name in page for name in [*shown, *others])
    (course.handins / "s1/data/a.csv").unlink()
    course.hand_in(s2={"notes.rar": "Rar!\x1a", "proof.pdf": "proof"})
    refused = course.grade()["s2"]
    assert (refused.score, [*refused.other_files]) == (None, ["notes.rar", "proof.pdf", "tiny.py"])
    assert (course.out / ".files" / refused.other_files["proof.pdf"]).read_text() == "proof"
    (course.handins / "s2/notes.rar").unlink()
    course.grade()
    assert [file.read_text() for file in course.out.glob(".files/*")] == ["numpy"]


def test_annotating_or_renaming_changes_no_total(marked):
    assert report(marked.out).grades[0].total == 6
    (marked.handins / "s1/report.pdf").rename(marked.handins / "s1/final.pdf")
    assert regraded(marked) == ([REPORT], 6, {"report.pdf": "annotated"})


@pytest.mark.parametrize("away", ["absent", "refused", "withdrawn", "replaced"])
def test_an_annotated_copy_waits_for_its_student(marked, away):
    theirs = marked.handins / "s1"
    shutil.copytree(theirs, marked.folder / "saved")
    if away == "refused":
        (theirs / "link").symlink_to("nowhere")
    elif away == "withdrawn":
        (theirs / "report.pdf").unlink()
    else:
        shutil.rmtree(theirs)
    graded = marked.grade(replace=away == "replaced")
    assert not any(submission.writeups for submission in graded.values())

    shutil.rmtree(theirs, ignore_errors=True)
    (marked.folder / "saved").rename(theirs)
    assert regraded(marked) == ([REPORT], 6, {"report.pdf": "annotated"})


def test_a_new_version_goes_beside_an_annotated_one(marked):
    for version in ("second", "third"):
        marked.hand_in(s1={"report.pdf": version})
        both = {"report.pdf": "annotated", "report-2.pdf": version}
        assert regraded(marked) == ([BESIDE], "recheck", both)
    assert BESIDE in (marked.out / "students/s1.html").read_text()
    marked.hand_in(s1={"report.pdf": "first"})
    assert regraded(marked) == ([REPORT], 6, {"report.pdf": "annotated"})


def test_a_copy_that_was_moved_away_still_counts_as_handed_in(marked):
    fill(marked.out / "marks.csv", "s2", {"1 mark": "0"})
    marked.hand_in(s2={"late.pdf": "late"})
    (marked.out / marked.grade()["s2"].writeups[0]).unlink()
    (marked.out / REPORT).unlink()
    assert totals(marked.out) == {"s1": 6, "s2": "recheck"}


def test_without_receipts_nothing_is_ours_to_replace(marked):
    shutil.rmtree(marked.out / ".kept")
    assert regraded(marked) == ([REPORT], 6, {"report.pdf": "annotated"})
    (marked.out / receipts.FILE).unlink()
    assert regraded(marked) == ([BESIDE], 6, {"report.pdf": "annotated", "report-2.pdf": "first"})


@pytest.mark.parametrize("older", [False, True])
def test_tags_in_existing_sheets_stay_valid(marked, older):
    assert rows(marked.out / "marks.csv")[0]["hand-in"] == "kvmrp-gqnvp"
    if older:
        as_an_older_folder(marked.out)
    assert totals(marked.out)["s1"] == report(marked.out).grades[0].total == 6
    assert regraded(marked) == ([REPORT], 6, {"report.pdf": "annotated"})


def test_an_older_sheet_may_hold_the_tag_of_the_annotated_copy(marked):
    as_an_older_folder(marked.out)
    fill(marked.out / "marks.csv", "s1", {"hand-in": "kvmrp-sjfbq"})
    assert totals(marked.out)["s1"] == regraded(marked)[1] == 6
    marked.hand_in(s1={"report.pdf": "second"})
    assert regraded(marked)[1] == "recheck"


@pytest.mark.parametrize("content", ["the student's", "the marker's"])
def test_a_markers_own_file_stays_when_a_students_has_its_name(tmp_path, content):
    (tmp_path / REPORT).parent.mkdir(parents=True)
    (tmp_path / REPORT).write_text("the marker's")
    (path,) = Writeups(tmp_path).copy("s1", {"report.pdf": content.encode()})
    assert (tmp_path / path).read_text() == content
    Writeups(tmp_path).remove_withdrawn()
    assert copies(tmp_path) == {"report.pdf": "the marker's"}


@pytest.mark.parametrize("written", [0, 30, 70])
@pytest.mark.parametrize("annotated", [False, True])
def test_a_crash_between_a_copy_and_its_receipt(tmp_path, written, annotated):
    Writeups(tmp_path).copy("s1", {"report.pdf": b"first"})
    before = (tmp_path / receipts.FILE).stat().st_size
    Writeups(tmp_path).copy("s1", {"report.pdf": b"second"})
    with (tmp_path / receipts.FILE).open("r+b") as file:
        file.truncate(before + written)
    if annotated:
        (tmp_path / REPORT).write_text("annotated")
    for _ in range(2):
        (path,) = Writeups(tmp_path).copy("s1", {"report.pdf": b"second"})
        assert (tmp_path / path).read_text() == "second"
        assert sorted(copies(tmp_path).values()) == ["annotated"] * annotated + ["second"]
