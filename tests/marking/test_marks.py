"""Marks made through `grader mark`, and the totals that every other command then gives."""

import re
import signal
import threading
import time
import tomllib
from contextlib import suppress

import pytest
from gradebook.course import POLICY, assessed, grader, report, rows, submission, totals
from marking.client import Marker, graded, serving, with_files, words

from grader.results import Mend, Rubric, RubricItem


@pytest.fixture
def hw(tmp_path):
    return graded(tmp_path / "hw1")


def written(hw):
    return [grade.written for grade in assessed(hw).values()]


def test_items_add_up_and_reach_the_student_when_the_app_stops(hw, server, marker):
    marker.mark("ann", 1, 2, 3, comment="Nearly <there>.")
    marker.mark("bob", 2, 0)  # "No answer" stands alone
    marker.mark("cy", 2, 2, comment="A comment is no mark.")
    assert totals(hw) == {"ann": 16.5, "bob": 14, "cy": "pending"}
    marker.mark("cy", 3)
    marker.mark("cy", points="4,5")
    assert "above the maximum of 6" in marker.mark("cy", status=400, points="7")["error"]

    server.send_signal(signal.SIGINT)
    assert "3 final" in server.stdout.read()
    assert server.wait() == 0
    assert [row["total"] for row in rows(hw / "grades.csv")] == ["16.5", "14", "18.5"]
    told = (
        "Written part 2.5 / 6 -1 A sign is wrong. -2.5 No reason is given. Comment: Nearly <there>."
    )
    assert told in words((hw / "students/ann.html").read_text())
    assert told in " ".join((hw / "feedback/ann.txt").read_text().split())
    assert "4.5 / 6 No reason is given." in words((hw / "students/cy.html").read_text())


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_no_way_of_stopping_leaves_a_temporary_folder(hw, tmp_path, monkeypatch, name):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    with serving(hw) as server:
        Marker(server).mark("ann", 1)
        assert any(temporary.iterdir())
        server.send_signal(getattr(signal, name))
        server.wait()
    deadline = time.monotonic() + 30
    while any(temporary.iterdir()):  # another process removes it
        assert time.monotonic() < deadline
        time.sleep(0.02)
    if name == "SIGTERM":
        assert rows(hw / "grades.csv")[0]["total"] == "20"


def test_changing_an_item_changes_everyone_who_has_it(hw, marker):
    marker.mark("ann", 2)
    marker.post("item", **marker.look("bob").form, deduct="-5.5", comment='Says "no".')
    marker.mark("bob", 2)
    marker.mark("cy", 1)
    assert written(hw) == [5, 0, 6]
    panel = marker.look("cy")
    marker.post("item", **panel.form, id=panel.ids[1], deduct="0.25", comment="A small slip.")
    assert written(hw) == [5.75, 0.25, 6]
    assert "5.75 / 6" in marker.look("ann").text
    assert [
        (i["deduct"], i["comment"]) for i in tomllib.loads(marker.get("rubric.toml"))["item"]
    ] == [
        (0.25, "A small slip."),
        (2.5, "No reason is given."),
        (5.5, 'Says "no".'),
    ]

    marker.post("item", **marker.look("cy").form, id=panel.ids[1], remove="")
    assert totals(hw) == {"ann": "recheck", "bob": "recheck", "cy": 20}
    assert '1 of 3 marked ann 6 / 6 It had "A small slip." (-0.25)' in marker.look("ann").text
    marker.post("undo", question="1.1")
    assert totals(hw) == {"ann": 19.75, "bob": 14.25, "cy": 20}


def test_a_supplied_rubric_counts_until_marking_begins(hw, marker):
    graded(hw, rubric=Rubric(items=[RubricItem("1.1", 3, "Second thoughts.")]))
    marker.mark("ann", 2)
    assert report(hw).notices == []
    graded(hw, rubric=Rubric(items=[RubricItem("1.1", 4, "Second thoughts.")]))
    assert written(hw)[0] == 3
    assert "rubric.toml has changed for 1.1" in report(hw).notices[0]


def test_undo_goes_back_through_a_markers_own_changes(hw, server, marker):
    marker.mark("ann", 2, 3)
    marker.mark("bob", 1)
    Marker(server, "ta-2").mark("cy", 1)
    for student, left in [("bob", [2.5, None, 6]), ("ann", [5, None, 6]), ("ann", [None, None, 6])]:
        assert marker.post("undo", question="1.1")["student"] == student
        assert written(hw) == left
    assert "nothing to undo" in marker.post("undo", 400, question="1.1")["error"]

    history = marker.get("history")
    assert re.search(r'\d{4}-\d\d-\d\d \d\d:\d\d:\d\d ta-2 cy, 1.1: gave "Right."', words(history))
    marker.post("undo", step=re.search(r'name="step" value="(\d+)"', history)[1])
    assert written(hw) == [5, None, 6]
    Marker(server, "ta-2").mark("ann", 1)
    assert "changed since" in marker.post("undo", 400, step=2)["error"]


def test_undo_leaves_what_others_have_done_since(hw, server, marker):
    other = Marker(server, "ta-2")
    marker.post("item", **marker.look("ann").form, deduct="2", comment="New.")
    marker.mark("cy", 1)
    other.mark("bob", 4)
    other.mark("cy", 2)
    assert "cannot be undone (cy, 1.1" in marker.post("undo", 400, question="1.1")["error"]
    assert "used since stays" in marker.post("undo", step=2)["said"]
    assert totals(hw) == {"ann": "pending", "bob": 18, "cy": 19}


def test_two_markers_get_different_students_and_a_clash_is_shown(hw, server, marker):
    other = Marker(server, "ta-2")
    first, second = marker.look(), other.look()
    assert (first.student, second.student) == ("ann", "cy")
    same = other.look("ann")
    assert "ta-1 may have this answer open too" in same.text
    marker.post("mark", **first.form, points="5")
    refusal = other.post("mark", 409, **same.form, points="2")
    assert "ta-1 changed this while you had it open (ann, 1.1: gave 5)" in refusal["error"]
    other.post("mark", **second.form, points="3")  # another student is no clash
    assert written(hw) == [5, None, 3]
    other.post("mark", **same.form | {"seen": refusal["seen"]}, points="2")
    assert written(hw) == [2, None, 3]


def test_two_servers_that_are_killed_lose_nothing_that_they_confirmed(tmp_path):
    students = [f"s{n:03}" for n in range(200)]
    hw, confirmed = graded(tmp_path / "hw1", *map(submission, students)), []
    enough = threading.Event()

    def work(marker, share):
        with suppress(Exception):  # until its server dies
            for student in share:
                marker.mark(student, 2)
                confirmed.append(student)
                if len(confirmed) >= 30:
                    enough.set()

    with serving(hw) as one, serving(hw) as two:
        shares = [(Marker(one), students[::2]), (Marker(two, "ta-2"), students[1::2])]
        threads = [threading.Thread(target=work, args=share) for share in shares]
        for thread in threads:
            thread.start()
        assert enough.wait(60)
    for thread in threads:
        thread.join()
    found = totals(hw)
    assert {found[student] for student in confirmed} == {19}
    assert {int(student[1:]) % 2 for student in confirmed} == {0, 1}
    assert set(found.values()) == {19, "pending"}


def test_the_browser_counts_over_a_sheet_and_says_so(hw, marker):
    (hw / "marks.csv").write_text("student,1.1 mark,1.1 comment\nann,3,From the sheet.\nbob,6,\n")
    assert marker.look().student == "cy"
    marker.mark("ann", 2, comment="From the browser.")
    marker.mark("bob", 1)
    ann, bob, _ = assessed(hw).values()
    assert (ann.written, ann.parts[0].comment) == (5, "From the sheet.\nFrom the browser.")
    assert re.search(r'1.1 mark is "5", .*ta-1.*"3" does not count .*row 2', ann.attention[0])
    assert bob.attention == []
    marker.mark("ann", 2)
    assert written(hw)[0] == 3

    (hw / "marks.csv").write_text("student,1.1 mark\nann,sixty\n")
    marker.mark("cy", 1)
    assert '"sixty" is not a number' in words(marker.get(""))
    (hw / "marks.csv").unlink()
    assert totals(hw) == {"ann": "pending", "bob": 20, "cy": 20}


def test_a_regrade_keeps_marks_and_asks_about_those_it_may_have_outdated(hw, marker):
    def regrade(text, second=7):
        ann = with_files(hw, "ann", {"proof.txt": text})
        graded(hw, ann, submission("bob", second=second), submission("cy"))

    regrade("draft")
    for student in ("ann", "bob", "cy"):
        marker.mark(student, 2)
    marker.post("override", **marker.look("bob").form | {"question": "1.2"}, points="8")
    before = marker.look("ann")
    regrade("draft")
    assert totals(hw) == {"ann": 19, "bob": 17, "cy": 19}

    regrade("proof", second=10)
    assert totals(hw) == {"ann": "recheck", "bob": "recheck", "cy": 19}
    assert "graded again" in marker.post("mark", 400, **before.form, points="1")["error"]
    assert "A regrade has changed the automatic score" in marker.get("student", student="bob")
    marker.mark("ann", comment="This confirms nothing.")
    panel = marker.look()
    assert (panel.student, "The hand-in has changed since" in panel.text) == ("ann", True)
    marker.post("keep", **panel.form, kind="mark")
    marker.post("override", **marker.look("bob").form | {"question": "1.2"})
    assert totals(hw) == {"ann": 19, "bob": 19, "cy": 19}
    assert assessed(hw)["ann"].parts[0].items[0].comment == "A sign is wrong."


def test_new_code_outdates_what_was_said_of_the_code(hw, marker):
    def regrade(code):
        graded(hw, *(with_files(hw, name, {file: "x"}, code=code) for name, file in files.items()))

    files = {"ann": "collaborators.txt", "bob": "proof.pdf", "cy": "proof.pdf"}
    regrade("first")
    for student in files:
        marker.mark(student, 1)
    marker.post("override", **marker.look("bob").form | {"question": "1.2"}, comment="Slow.")
    regrade("# now with the answer")
    assert totals(hw) == {"ann": "recheck", "bob": "recheck", "cy": 20}
    (hw / "policy.toml").write_text('void = ["1.1"]')
    assert totals(hw)["ann"] == 20
    (hw / "policy.toml").unlink()
    marker.mark("ann", 1)  # the same key gives the same mark, and does not take it off
    assert "Keep the comment as the 1.2 override" in marker.get("student", student="bob")
    marker.post("keep", **marker.look("bob").form | {"question": "1.2"}, kind="override")
    assert totals(hw) == {"ann": 20, "bob": 20, "cy": 20}
    assert assessed(hw)["bob"].parts[1].comment == "Slow."


def test_old_items_go_with_an_old_write_up_but_not_with_another_item(hw, marker):
    graded(hw, with_files(hw, "ann", {"proof.txt": "draft"}), submission("bob"))
    for student in ("ann", "bob"):
        marker.mark(student, 2, 3)
    graded(hw, with_files(hw, "ann", {"proof.txt": "proof"}), submission("bob"))
    panel = marker.look("ann")
    marker.post("item", **panel.form, id=panel.ids[2], remove="")
    marker.post("item", **marker.look("ann").form, deduct="0.5", comment="New.")
    marker.mark("bob", 3)
    assert totals(hw) == {"ann": 19.5, "bob": 18.5}


def test_work_that_was_not_graded_gets_zero_only_when_asked(hw, marker):
    graded(hw, submission("ann", 3, None))
    marker.mark("ann", 1)
    assert totals(hw) == {"ann": "not graded"}
    marker.post("zero", **marker.look("ann").form)
    assert totals(hw) == {"ann": 9}


def test_one_decision_gives_a_group_its_credit_and_comment(hw, marker):
    scores = {
        "a1": 3,
        "a2": 3,
        "a3": 3,
        "a4": 7,
        "e1": 0,
        "e2": 0,
        "p1": 0,
        "p2": 0,
        "x": 0,
        "y": 0,
    }
    students = [submission(name, second=score) for name, score in scores.items()]
    for student in students:
        result, kind = student.questions[1], student.student[0]
        result.mistakes = ["a-slip"] * (kind == "a")
        result.mend = Mend("f", "x + 1", "x", "tag") if kind == "e" else None
        result.pattern = {"e": student.student, "p": "same"}.get(kind, "")
    graded(hw, *students, submission("right"))

    def groups():
        forms = marker.get("automatic", question="1.2").split("<form id=")[1:]
        return [re.findall(r'name="shown" value="([^"]*)" checked', form) for form in forms]

    def decide(shown, **fields):
        marker.post(
            "override", question="1.2", seen=marker.look().form["seen"], shown=shown, **fields
        )

    names = [" ".join(value.partition(":")[2] for value in group) for group in groups()]
    assert names == ["a1 a2 a3", "e1 e2", "p1 p2", "a4", "x", "y"]
    decide(groups()[0][2:], points="1")  # a decision of their own
    assert [len(group) for group in groups()[:2]] == [2, 1]
    decide(groups()[0], points="6", comment="Close.")
    parts = [grade.parts[1] for grade in assessed(hw).values()][:4]
    assert [(p.automatic, p.comment) for p in parts] == [(6, "Close.")] * 2 + [(1, ""), (7, "")]
    marker.post("undo", step=2)
    assert [grade.parts[1].automatic for grade in assessed(hw).values()][:3] == [3, 3, 1]


def test_extensions_and_excusals_with_and_without_a_hand_in(hw, marker, tmp_path):
    (hw / "policy.toml").write_text(POLICY)
    for student in ("ann", "bob", "cy"):
        marker.mark(student, 1)
        marker.enter(student, "submitted", "2030-03-10 09:00")
    assert "needs a unit" in marker.enter("ann", "extension", "2", status=400)["error"]
    marker.enter("ann", "extension", "2 days")
    marker.enter("cy", "total override", "Excused")
    assert totals(hw) == {"ann": 20, "bob": 10, "cy": "excused"}

    marker.post("absent", name="DI", kind="total override", text="0")
    marker.post("absent", name="ed", kind="total override", text="10")
    seen = marker.look().form["seen"]
    marker.post("absent", name="Ed", kind="total override", text="excused", seen=seen)
    (hw / "marks.csv").write_text("student,total override\ned,4\n")
    assert (
        "has a hand-in" in marker.post("absent", 400, name="Ann", kind="comment", text="x")["error"]
    )
    assert "ed, total override: excused" in words(marker.get("students"))
    (tmp_path / "roster.csv").write_text("student\nann\nbob\ncy\ndi\ned\n")
    assert '"4" does not count' in grader("gradebook", hw, "--roster", "roster.csv", cwd=tmp_path)
    found = [row["hw1 (max 20)"] for row in rows(tmp_path / "gradebook.csv")]
    assert found == ["20", "10", "excused", "0", "excused"]

    graded(hw, *map(submission, ["ann", "bob", "cy", "di"]))
    assert totals(hw)["di"] == "recheck"
    marker.enter("di", "total override", "")
    assert totals(hw)["di"] == "pending"


def test_a_journal_that_is_damaged_or_gone_gives_no_total(hw, marker):
    marker.mark("ann", 1)
    assert (hw / "marks.db").stat().st_mode & 0o077 == 0
    panel = marker.look("bob")
    (hw / "marks.db").unlink()
    assert "was moved or replaced" in marker.post("mark", 400, **panel.form, points="1")["error"]
    (hw / "marks.db").write_text("not a database, though it is long enough to be read as one" * 9)
    for command in ("report", "mark"):
        assert "marks.db cannot be used" in grader(command, hw, status=2)
    assert {row["total"] for row in rows(hw / "grades.csv")} == {"withheld"}
