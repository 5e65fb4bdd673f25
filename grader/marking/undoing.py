"""Taking a step back. It is a step itself, and never takes back what somebody has done since."""

from grader.errors import InputError
from grader.gradebook import rubric
from grader.gradebook.assessing import Assessor
from grader.gradebook.entries import Kind
from grader.gradebook.journal import Cell, Content, Step


def latest(assessor: Assessor, marker: str, question: str) -> Step:
    """The marker's last step on a written question."""
    for step in reversed(assessor.journal.steps):
        cell = next(iter(step.changes))
        is_here = cell.question == question and cell.kind in (Kind.MARK, rubric.ITEM)
        is_theirs = step.who == marker and not (step.undoes or step.undone)
        if is_here and is_theirs:
            return step
    raise InputError("You have nothing to undo here.")


def undo(assessor: Assessor, marker: str, step: Step) -> str:
    """Gives a sentence for the marker."""
    if not (before := _earlier_contents(assessor, step)):
        raise InputError(
            f"That has been changed since, so it cannot be undone ({step.what}). "
            "History can undo any other change."
        )
    done = step.what.removeprefix("undid ")
    what = f"undid {done}" if done == step.what else done
    assessor.journal.save(marker, what, before, len(assessor.journal.steps), undoes=step.id)
    rest = " What has been changed or used since stays." * (len(before) < len(step.changes))
    return f"You {what}.{rest}"


def _earlier_contents(assessor: Assessor, step: Step) -> dict[Cell, Content]:
    journal, students = assessor.journal, {cell.student for cell in step.changes}
    before = {}
    for cell, content in step.changes.items():
        earlier = journal.content(cell, before=step)
        is_new_item = cell.item and not earlier.text
        others = assessor.submissions.keys() - students if is_new_item else ()
        if journal.content(cell) == content and not any(
            assessor.has(s, {cell.item}) for s in others
        ):
            before[cell] = earlier
    return before
