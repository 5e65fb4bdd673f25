"""Autolab's bulk import: no header, no byte-order mark, and no late penalty: that is its job."""

from grader.errors import InputError
from grader.gradebook.exports import Export, only_assessment
from grader.gradebook.grades import Grade, State
from grader.gradebook.outline import Question
from grader.gradebook.sheets import as_csv, inert, number
from grader.gradebook.term import Student, Term

NOT_GRADED = "not graded"  # the last problem of a bundled assessment, which is worth nothing


def problems(questions: list[Question]) -> list[str]:
    """Autolab's problems in order: each question's code, then its written part."""
    parts = [p for q in questions for p in ((q.id, q.automatic), (f"{q.id} written", q.written))]
    return [*(name for name, points in parts if points), NOT_GRADED]


def export(term: Term) -> Export:
    assessment = only_assessment(term, "Autolab")
    columns = problems(assessment.questions)
    notices = [f"Autolab's upload page must list these problems, in order: {', '.join(columns)}."]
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
            rows.append([email, *_cells(grade), "", ""])  # NOT_GRADED, and the grade type
    if not rows:
        raise InputError("Nobody can be exported. Autolab needs email addresses: give --roster.")
    return Export(as_csv(rows, bom=False), notices)


def _email(student: Student) -> str:
    """Autolab minds letter case, so its own spelling comes first."""
    origins = [score.grade.submission.origin for score in student.scores.values() if score.grade]
    people = [*(o for o in origins if o.platform == "autolab"), student.person, *origins]
    found = (text for person in people for text in (person.ids.get("email", ""), person.student))
    return next((text for text in found if "@" in text and inert(text) == text), "")


def _cells(grade: Grade) -> list[str]:
    """An empty cell changes nothing in Autolab."""
    return [
        "" if given is None else number(given)
        for part in grade.parts
        for given, most in (
            (part.automatic, part.question.automatic),
            (part.written, part.question.written),
        )
        if most
    ]
