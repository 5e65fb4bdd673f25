"""Marks, overrides and voiding, and what regrading does to them."""

import openpyxl
import pytest
from gradebook.course import assessed, fill, question, report, rows, store, submission, totals

from grader.errors import InputError


@pytest.fixture
def hw(tmp_path):
    folder = store(tmp_path / "hw1", submission("ann"), submission("bob", second=7))
    report(folder)
    return folder


def test_unmarked_is_pending_and_zero_is_zero(hw):
    fill(hw / "marks.csv", "ann", {"1.1 mark": "0"})
    assert totals(hw) == {"ann": 14, "bob": "pending"}


def test_overrides_comments_and_excuses_reach_the_student(hw):
    fill(hw / "marks.csv", "ann", {"total override": "Excused"})
    entries = {"1.1 mark": "5", "1.2 override": "9", "1.2 comment": "A slip.", "comment": "Good."}
    fill(hw / "marks.csv", "bob", entries)
    report(hw)
    assert totals(hw) == {"ann": "excused", "bob": 18}
    for path in ("feedback/bob.txt", "students/bob.html"):
        for expected in ("5 / 6", "9 / 10", "A slip.", "Good.", "18 / 20"):
            assert expected in (hw / path).read_text()


def test_bonus_adds_to_the_score_alone(hw):
    store(hw, submission("ann", bonus=5))
    fill(hw / "marks.csv", "ann", {"1.1 mark": "6"})
    assert (assessed(hw)["ann"].total, assessed(hw)["ann"].maximum) == (25, 20)


@pytest.mark.parametrize(
    ("entries", "total"),
    [
        ({"1.1 mark": "6"}, "not graded"),
        ({"1.1 mark": "6", "1.2 override": "2"}, 12),
        ({"total override": "0"}, 0),
    ],
)
def test_only_the_instructor_turns_not_graded_into_a_number(hw, entries, total):
    store(hw, submission("ann", second=None))
    fill(hw / "marks.csv", "ann", entries)
    assert totals(hw) == {"ann": total}


@pytest.mark.parametrize(
    ("void", "expected"),
    [
        ("1.2/large", {"ann": 15, "bob": 15, "cy": 4}),
        ("1.2/small", {"ann": 15, "bob": 12, "cy": 8}),
        ("1.1", {"ann": 20, "bob": 17, "cy": 6 + 4}),
    ],
)
def test_voiding_gives_everyone_the_points_once(hw, void, expected):
    store(hw, submission("ann"), submission("bob", second=7), submission("cy", 0, 0))
    (hw / "marks.csv").write_text("student,1.1 mark\nann,1\nbob,1\ncy,1\n")
    (hw / "policy.toml").write_text(f'void = ["{void}"]')
    assert totals(hw) == expected


def test_a_regrade_adds_a_sheet_and_never_touches_a_used_one(hw):
    fill(hw / "marks.csv", "ann", {"1.1 mark": "6"})
    before = (hw / "marks.csv").read_bytes()
    store(hw, submission("ann"), submission("cy"))
    report(hw)
    store(hw, submission("ann"), submission("cy"), submission("di"))
    report(hw)
    assert (hw / "marks.csv").read_bytes() == before
    assert [row["student"] for row in rows(hw / "marks-2.csv")] == ["cy", "di"]
    fill(hw / "marks-2.csv", "cy", {"1.1 mark": "1"})
    assert totals(hw) == {"ann": 20, "cy": 15, "di": "pending"}


def test_a_sheet_with_only_private_notes_is_kept(hw):
    (hw / "marks.csv").write_text(content := "student,1.1 mark,notes\nann,,ask about it\n")
    assert "marks-2.csv" in report(hw).notices[0]
    assert (hw / "marks.csv").read_text() == content


@pytest.mark.parametrize("change", ["none", "rows", "column", "name"])
def test_a_sheet_without_marks_is_replaced_only_if_untouched(hw, change):
    header, ann, bob = (hw / "marks.csv").read_bytes().splitlines(keepends=True)
    content = {
        "none": header + ann + bob,
        "rows": header + bob + ann,
        "column": header.replace(b"\r", b",marker\r") + ann + bob,
        "name": header + ann.replace(b"ann,", b"ann,Sample One") + bob,
    }[change]
    (hw / "marks.csv").write_bytes(content)
    report(store(hw, submission("ann"), submission("bob", second=7), submission("cy")))
    assert ((hw / "marks.csv").read_bytes() == content) == (change != "none")
    assert rows(hw / ("marks.csv" if change == "none" else "marks-2.csv"))[-1]["student"] == "cy"


def test_a_new_question_after_the_sheet_became_a_workbook(hw):
    book = openpyxl.Workbook()
    for row in [["student", "1.1 mark"], ["ann", 6], ["bob", 2]]:
        book.active.append(row)
    book.save(hw / "marks.xlsx")
    before = (hw / "marks.csv").read_bytes()
    ann = submission("ann")
    ann.questions.append(question("3", 0, 0, manual_points=2))
    report(store(hw, ann))
    assert (hw / "marks.csv").read_bytes() == before
    assert list(rows(hw / "marks-2.csv")[0])[4:] == ["3 mark (max 2)", "3 comment"]
    assert totals(hw) == {"ann": "pending"}
    fill(hw / "marks-2.csv", "ann", {"3 mark": "1"})
    assert totals(hw) == {"ann": 21}


def test_two_sheets_may_agree_but_not_disagree(hw):
    fill(hw / "marks.csv", "ann", {"1.1 mark": "5"})
    (hw / "marks-ta.csv").write_text("student;1.1\nann;5,0\n")
    assert totals(hw)["ann"] == 19
    (hw / "marks-ta.csv").write_text("student;1.1\nann;4\n")
    with pytest.raises(InputError, match=r"marks\.csv, row 2.*disagrees.*marks-ta\.csv, row 2"):
        totals(hw)


def test_entries_that_count_for_nothing_are_reported(hw):
    (hw / "marks-ta.csv").write_text("student,1.1 mark,9.9 mark\nanne,3,\nbob,,2\n")
    notices = " ".join(report(hw).notices)
    assert '"anne" has no hand-in' in notices
    assert '"9.9 mark"' in notices


def test_handing_in_again_holds_only_the_entries_about_what_changed(tmp_path):
    hw = tmp_path / "hw1"
    writeup = hw / "writeups/ann.pdf"
    writeup.parent.mkdir(parents=True)

    def hand_in(code, text):
        writeup.write_text(text)
        return report(store(hw, submission("ann", code=code, writeups=["writeups/ann.pdf"])))

    hand_in("first", "draft")
    hand_in("first", "proof")  # before any marking, which needs no second look
    fill(hw / "marks.csv", "ann", {"1.1 mark": "6"})
    assert hand_in("second", "proof").grades[0].total == 20

    (grade,) = hand_in("second", "another proof").grades
    assert (grade.state, grade.total, grade.written) == ("recheck", None, 6)
    assert grade.hand_in in grade.attention[-1]
    fill(hw / "marks.csv", "ann", {"hand-in": grade.hand_in, "1.2 override": "5"})
    assert totals(hw) == {"ann": 15}
    assert hand_in("third", "another proof").grades[0].state == "recheck"


@pytest.mark.parametrize("entry", [{"total override": "9"}, {"submitted": "2030-03-09 12:00"}])
def test_a_total_or_a_time_is_about_the_code_too(hw, entry):
    fill(hw / "marks.csv", "ann", {"1.1 mark": "6"} | entry)
    assert assessed(hw)["ann"].state == "final"
    assert totals(store(hw, submission("ann", code="new"))) == {"ann": "recheck"}
