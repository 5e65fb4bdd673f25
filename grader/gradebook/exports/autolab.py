"""Autolab's bulk import."""

from collections.abc import Iterator
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import autolab_problems
from grader.gradebook.exports.common import Export, only_assessment
from grader.gradebook.grades import Grade, State
from grader.gradebook.sheets import for_upload, inert
from grader.gradebook.term import Term, TermGrade
from grader.text import points


def export(term: Term, path: Path | None) -> Export:
    """It has no header, no byte-order mark, and no late penalty, which is its job."""
    questions = only_assessment(term, "Autolab").questions
    ours = [q.id for q in questions if q.automatic]
    ours += [autolab_problems.written(q.id) for q in questions if q.written]
    notices = []
    if path:
        columns = autolab_problems.as_exported(ours, path)
    else:
        columns = autolab_problems.as_bundled(ours)
        notices.append(
            f"Autolab's upload page must list these problems, in order: {', '.join(columns)}. "
            "If it does not, give its bulk export as --sheet."
        )
    rows = []
    for student in term.students:
        (score,) = student.scores.values()
        who, grade, email = student.person.student, score.grade, _email(student)
        if score.state is State.MISSING:
            continue
        if not email or not student.enrolled:  # one unknown address blocks the whole upload
            notices.append(f"{who} has no known email address, so was left out.")
        elif score.state is State.EXCUSED:
            rows.append([email, *[""] * len(columns), "excused"])
        elif grade is None or grade.set_total is not None:
            notices.append(f"{who} has a total override, which must be entered in Autolab by hand.")
        elif score.state is not State.RECHECK:
            known = {name: points(n) for name, n in _scores(grade) if n is not None}
            # An empty cell changes nothing in Autolab. The last one is the grade's type.
            rows.append([email, *(known.get(name, "") for name in columns), ""])
    if not rows:
        raise InputError("Nobody can be exported. Autolab needs email addresses: give --roster.")
    return Export(for_upload(rows, "utf-8"), notices)


def _email(student: TermGrade) -> str:
    """Autolab minds letter case, so its own spelling comes first."""
    origins = [score.grade.submission.origin for score in student.scores.values() if score.grade]
    people = [*(o for o in origins if o.platform == "autolab"), student.person, *origins]
    found = (text for person in people for text in (person.ids.get("email", ""), person.student))
    return next((text for text in found if "@" in text and inert(text) == text), "")


def _scores(grade: Grade) -> Iterator[tuple[str, float | None]]:
    for part in grade.parts:
        if part.question.automatic:
            yield part.question.id, part.automatic
        if part.question.written:
            yield autolab_problems.written(part.question.id), part.written
