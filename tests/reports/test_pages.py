"""What the pages say of lateness, excusals, voiding and bonus questions."""

import pytest
from gradebook.course import POLICY, question, report, store, submission, totals
from marking.client import with_files, words

from grader.errors import InputError
from grader.feedback import FeedbackPart, Role, failed_checks
from grader.reports import insights
from grader.results import CheckResult, Status

SHEET = """student,1.1 mark,submitted,extension,total override
ann,6,2030-03-10 09:30,2 days,
bob,6,2030-03-10 09:30,,
cy,,2030-04-01 09:30,,excused
di,,2030-03-09 18:00,,
"""


@pytest.fixture
def hw(tmp_path):
    folder = store(tmp_path / "hw1", *map(submission, ["ann", "bob", "cy", "di"]))
    (folder / "policy.toml").write_text(POLICY)
    (folder / "marks.csv").write_text(SHEET)
    return folder


def page(hw, name="index"):
    text = (hw / f"{name}.html").read_text()
    return words(text[text.index("<body") :].partition("<script")[0])


def test_the_due_time_extensions_and_penalties_are_shown(hw):
    report(hw)
    for shown in (
        "Waiting for written marks 1 Late 2 Due 2030-03-09 17:00 EST",
        "ann 14 6 0 20 2 extension until 2030-03-11 17:00 EDT",
        "bob 14 6 0 15 h 30 min 10 10 2 late: at most 50% of the maximum",
        "cy 14 not marked 0 excused",
    ):
        assert shown in page(hw)
    assert "You had an extension until 2030-03-11 17:00 EDT." in page(hw, "students/ann")
    excused = page(hw, "students/cy")
    assert "You are excused" in excused
    assert not any(word in excused for word in ("no credit", "Late", "pending"))


def test_a_typo_leaves_the_counts_as_they_were(hw):
    (hw / "marks.csv").write_text(SHEET.replace("ann,6", "ann,6o"))
    with pytest.raises(InputError):
        report(hw)
    assert "Waiting for written marks 2 Late 2" in page(hw)
    assert "Late by" not in page(hw, "students/bob")  # the typo might have been his extension
    (hw / "policy.toml").write_text("due = tomorrow")
    with pytest.raises(InputError):
        report(hw)
    assert "Waiting for written marks 2 Late unknown" in page(hw)


def test_a_voided_check_is_named_and_no_longer_listed_as_failed(tmp_path):
    ann = submission("ann", second=0)
    result = ann.questions[1]
    result.checks[0].points = 5
    result.checks.append(CheckResult("ties", "Ties", 2, passed=False))
    result.parts = [
        FeedbackPart(Role.TEXT, "It is off."),
        *failed_checks(["Small inputs", "Ties"], 1, 3),
    ]
    hw = store(tmp_path / "hw1", ann)

    def told(*void):
        (hw / "policy.toml").write_text(f"void = {[f'1.2/{check}' for check in void]}")
        report(hw)
        return page(hw, "students/ann").partition("function_1.2 ")[2].partition(" 2 function_2")[0]

    assert told("ties") == (
        '2 / 10 1 check was voided, and counts as passed: "Ties". It is off. '
        "Failed 2 of 3 checks: Small inputs A hidden check"
    )
    assert told("ties", "small", "large") == (
        "10 / 10 3 checks were voided, and count as passed: "
        '"Small inputs", a hidden check and "Ties".'
    )


def test_the_histogram_follows_voids_and_overrides(tmp_path):
    hw = store(tmp_path / "hw1", *(submission(name, 0, 7, bonus=5) for name in ("a", "b", "c")))
    (hw / "policy.toml").write_text('void = ["1.2/large"]')
    (hw / "marks.csv").write_text("student,1.1 override,total override\na,4,\nc,,excused\n")
    assert insights.scores(report(hw)) == ("automatic score", [100, 100 * 10 / 14])


def test_an_unmarked_bonus_keeps_no_total_pending_but_is_pointed_out(tmp_path):
    hw = tmp_path / "hw1"
    students = [with_files(hw, name, {"proof.txt": name}) for name in ("ann", "bob")]
    for student in students:
        student.questions.append(
            question("3", 0, 0, manual_points=2, bonus=True, status=Status.MANUAL)
        )
    store(hw, *students)
    (hw / "marks.csv").write_text("student,1.1 mark,3 mark\nann,6,\nbob,6,1.5\n")
    assert totals(hw) == {"ann": 20, "bob": 21.5}
    assert "bonus question 3 has no mark in 1 final total" in report(hw).notices[0]
    assert "Written 6 / 6 Bonus 1.5 / 7 Total 21.5 / 20" in page(hw, "students/bob")


def test_only_what_a_browser_could_run_or_would_not_show_gets_a_viewer(tmp_path):
    hw = tmp_path / "hw1"
    names = ["a.HEIC", "b.webp", "c.pptx", "d.md", "e.html"]
    report(store(hw, with_files(hw, "ann", dict.fromkeys(names, "x"))))
    links = (hw / "students/ann.html").read_text()
    assert [name for name in names if f'href="../writeups/ann/{name}"' in links] == names[:3]
    assert len(list(hw.glob("writeup-viewers/*"))) == 2
