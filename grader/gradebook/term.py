"""Several assignments, joined by student."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.errors import InputError
from grader.gradebook import groups
from grader.gradebook.entries import EXCUSED, Column, Kind
from grader.gradebook.grades import Assessment, Grade, State
from grader.gradebook.roster import Directory
from grader.results import Origin


@dataclass
class Score:
    """One student's outcome on one assignment."""

    state: State
    total: float | None
    maximum: float
    grade: Grade | None = None  # None without a hand-in
    shared: bool = False  # it is their group's

    @property
    def percent(self) -> float | None:
        """Missing work counts as nothing. Unfinished marking does not count as anything."""
        if self.state is State.MISSING:
            return 0
        return None if self.total is None else 100 * self.total / self.maximum


@dataclass
class TermGrade:
    person: Origin
    enrolled: bool
    scores: dict[str, Score] = field(default_factory=dict)  # by assignment
    dropped: list[str] = field(default_factory=list)
    percent: float | None = None  # None until every score that could count is final


@dataclass
class Term:
    assessments: list[Assessment]
    directory: Directory
    students: list[TermGrade]  # in the directory's order
    notices: list[str] = field(default_factory=list)


def join(assessments: list[Assessment], roster: Directory | None, drop: int) -> Term:
    names = [assessment.results.assignment for assessment in assessments]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two of the folders hold results for {twice[0]}. Give each only once.")
    directory = roster or Directory()
    term = Term(assessments, directory, [TermGrade(person, True) for person in directory.people])
    for assessment in assessments:
        if not assessment.maximum:
            name = assessment.results.assignment
            raise InputError(f"{name} has no points that count, so it has no percentage.")
        _enter_hand_ins(term, assessment, has_roster=roster is not None)
    for assessment in assessments:
        _enter_absences(term, assessment)
        if strays := assessment.results.strays:
            term.notices.append(
                f"{assessment.results.assignment}: {len(strays)} of its files belong to nobody, "
                "and may be work that shows as missing."
            )
    for student in term.students:
        student.scores = {name: student.scores[name] for name in names}
        _conclude(student, drop)
    return term


def _identity(grade: Grade) -> Origin:
    """Whose grade this is. What the instructor has written outranks what the platform said."""
    origin = grade.submission.origin
    return replace(origin, student=grade.roster_id, name="", ids={}) if grade.roster_id else origin


def _enter_hand_ins(term: Term, assessment: Assessment, *, has_roster: bool) -> None:
    name = assessment.results.assignment
    advice = f"Say who is who in a `{Kind.ROSTER_ID}` column of {name}'s marks sheet."
    hand_ins = {grade.student: _identity(grade) for grade in assessment.grades}
    by_staff = {grade.student for grade in assessment.grades if grade.roster_id}
    shared, own = groups.split(hand_ins, term.directory, by_staff)
    owners = term.directory.assign(own, advice)
    for grade in assessment.grades:
        score = Score(grade.state, grade.total, assessment.maximum, grade, grade.student in shared)
        if score.shared:
            for member in shared[grade.student]:
                term.students[member].scores.setdefault(name, score)  # their own work counts first
            continue
        if (position := owners.get(grade.student)) is None:
            person = replace(hand_ins[grade.student], name=grade.submission.origin.name)
            position = term.directory.add(person)
            term.students.append(TermGrade(person, enrolled=not has_roster))
            if has_roster:
                term.notices.append(f"{name}: {grade.student} is not on the roster.")
        term.directory.learn(position, hand_ins[grade.student])
        term.students[position].scores[name] = score


def _enter_absences(term: Term, assessment: Assessment) -> None:
    """No hand-in is missing work, unless the instructor has given it a total or excused it."""
    name, maximum = assessment.results.assignment, assessment.maximum
    for who, entries in assessment.marks.absent.items():
        if entry := entries.get(Column(Kind.TOTAL)):
            found = term.directory.find(who)
            score = term.students[found[0]].scores.get(name) if found else None
            if len(found) != 1 or (score and not score.shared):
                raise InputError(
                    f'{entry.where}: "{who}" has a total override, but is not known as a '
                    "student who handed in nothing. Correct the id, or give --roster a class "
                    "list that has them. A platform's own sheet will do."
                )
            state, total = State.FINAL, entry.value
            if entry.value == EXCUSED:
                state, total = State.EXCUSED, None
            term.students[found[0]].scores[name] = Score(state, total, maximum)
    for student in term.students:
        student.scores.setdefault(name, Score(State.MISSING, None, maximum))


def _conclude(student: TermGrade, drop: int) -> None:
    counted = {n: s.percent for n, s in student.scores.items() if s.state is not State.EXCUSED}
    known = {name: percent for name, percent in counted.items() if percent is not None}
    if known and len(known) == len(counted):
        student.dropped = sorted(known, key=known.__getitem__)[: min(drop, len(known) - 1)]
        kept = [percent for name, percent in known.items() if name not in student.dropped]
        student.percent = sum(kept) / len(kept)
