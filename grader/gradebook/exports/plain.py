"""The term as one table."""

from grader.errors import InputError
from grader.gradebook.exports.common import Export
from grader.gradebook.grades import State
from grader.gradebook.sheets import as_csv
from grader.gradebook.term import Term, TermGrade
from grader.text import points


def export(term: Term) -> Export:
    header = ["student", "name", "email"]
    for assessment in term.assessments:
        name = assessment.results.assignment
        _require_enrolled(term, name)
        header += [f"{name} (max {points(assessment.maximum)})", f"{name} percent"]
    header += ["dropped", "term percent", "note"]
    return Export(as_csv([header, *map(_row, term.students)]))


def _require_enrolled(term: Term, name: str) -> None:
    """With other ids in the roster, or without its groups, every student would get nothing."""
    graded = [(s.enrolled, grade) for s in term.students if (grade := s.scores[name].grade)]
    if graded and not any(enrolled for enrolled, _ in graded):
        raise InputError(
            f"Nobody on the roster fits a hand-in of {name}. The roster has ids like "
            f'"{term.students[0].person.student}", and the hand-ins like "{graded[0][1].student}". '
            "If it is the right roster, give it a `student` column with the hand-ins' ids or, for "
            "group work, a `Group` column."
        )


def _row(student: TermGrade) -> list[str]:
    person = student.person
    row = [person.student, person.name, person.ids.get("email", "")]
    for score in student.scores.values():
        row.append(score.state if score.total is None else points(score.total))
        row.append(score.state if score.percent is None else points(score.percent))
    excused = all(score.state is State.EXCUSED for score in student.scores.values())
    unknown = State.EXCUSED if excused else State.PENDING
    return [
        *row,
        " ".join(student.dropped),
        unknown if student.percent is None else points(student.percent),
        "" if student.enrolled else "not on the roster",
    ]
