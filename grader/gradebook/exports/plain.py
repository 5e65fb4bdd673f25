"""The term as one table."""

from grader.gradebook.exports import Export
from grader.gradebook.grades import State
from grader.gradebook.sheets import as_csv, number
from grader.gradebook.term import Student, Term


def export(term: Term) -> Export:
    header = ["student", "name", "email"]
    for assessment in term.assessments:
        name = assessment.results.assignment
        header += [f"{name} (max {number(assessment.maximum)})", f"{name} percent"]
    return Export(as_csv([[*header, "dropped", "term percent", "note"], *map(_row, term.students)]))


def _row(student: Student) -> list[str]:
    person = student.person
    row = [person.student, person.name, person.ids.get("email", "")]
    for score in student.scores.values():
        row.append(score.state if score.total is None else number(score.total))
        row.append(score.state if score.percent is None else number(score.percent))
    excused = all(score.state is State.EXCUSED for score in student.scores.values())
    unknown = State.EXCUSED if excused else State.PENDING
    return [
        *row,
        " ".join(student.dropped),
        unknown if student.percent is None else number(student.percent),
        "" if student.enrolled else "not on the roster",
    ]
