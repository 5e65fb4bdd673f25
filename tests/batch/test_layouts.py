"""`grader grade --from`."""

from batch.tiny import TRUST, code
from gradebook.course import grader


def test_the_layout_is_named_and_can_be_chosen(course):
    course.hand_in(ben=code(), cy=code())
    (course.handins / "11-90 - Ada Example - Mar 4, 2030 410 PM - tiny.py").write_text(code())
    command = "grade", course.assignment, course.handins, "--out", course.out, "--jobs", 1, *TRUST
    assert "Add --from brightspace" in grader(*command, status=2)
    said = grader(*command, "--from", "Brightspace")
    assert said.startswith("Read as a Brightspace download, with 1 hand-in.\n")
    assert list(course.scores()) == ["Ada Example"]
