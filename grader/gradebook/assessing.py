"""From stored results to grades, by the policy, the sheets and what was entered in the browser."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from grader import receipts
from grader.errors import InputError
from grader.gradebook import decisions, marks, parts, policy, rubric, unread
from grader.gradebook.decisions import Decision
from grader.gradebook.entries import Column, Entries, Kind, Parser, questions_of
from grader.gradebook.grades import Assessment, Grade, State
from grader.gradebook.journal import Cell, Content, Journal, Step
from grader.gradebook.parts import Part, entered
from grader.gradebook.policy import Policy
from grader.gradebook.roster import Directory, loose
from grader.gradebook.tags import Tag
from grader.results import Results, Submission
from grader.text import counted, listed, shortened

ERRORS_SHOWN = 20
CHANGED = "The hand-in has changed since."


def assess(folder: Path, results: Results) -> Assessment:
    """Raises InputError with every faulty row at once."""
    assessment = Assessor(folder, results).assessment()
    if assessment.error:
        raise InputError(assessment.error)
    assessment.notices += unread.edited_grades(folder)
    return assessment


class Assessor:
    """It goes on past an error in the sheets or the policy, with every total withheld.

    A grade is worked out when it is asked for, and kept until the journal changes it.
    """

    def __init__(self, folder: Path, results: Results) -> None:
        self.folder, self.results, self.questions = folder, results, questions_of(results)
        self.submissions = {submission.student: submission for submission in results.submissions}
        self.directory = Directory(submission.origin for submission in results.submissions)
        self.journal = Journal(folder)
        self._originals = receipts.read(folder)
        self._errors: list[str] = []
        self._readable: Policy | None = None
        try:
            self._readable = policy.load(folder, results)
        except InputError as error:
            self._errors.append(str(error))
        self.policy = self._readable or Policy()
        self.parser = Parser(self.questions, self.policy)
        self.sheets = marks.read(folder, self.directory, self.parser)
        unread.check(folder, self.directory, self.parser, self.sheets)
        self._errors = self._errors or self.sheets.errors  # a sheet's dates depend on the policy
        self._grades: dict[str, Grade] = {}
        self._names: defaultdict[str | None, set[str]] = defaultdict(set)  # in the journal
        self._steps_read = 0
        self._read_rubric()
        try:
            self.refresh()
        except InputError as error:
            self._errors.append(str(error))

    @property
    def error(self) -> str:
        rest = len(self._errors[ERRORS_SHOWN:])
        return "\n".join([*self._errors[:ERRORS_SHOWN], *[f"... and {rest} more."] * bool(rest)])

    def refresh(self) -> None:
        """Take in the journal's new steps."""
        self.journal.refresh()
        changed = {cell for step in self.journal.steps[self._steps_read :] for cell in step.changes}
        self._steps_read = len(self.journal.steps)
        for name in {cell.student for cell in changed} - {""}:
            self._names[student := self.student_named(name)].add(name)
            self._grades.pop(student or "", None)
        if ids := {cell.item for cell in changed if cell.kind == rubric.ITEM}:
            self._read_rubric()
            self._grades = {s: grade for s, grade in self._grades.items() if not self.has(s, ids)}

    def student_named(self, name: str) -> str | None:
        """An entry may be older than the hand-in, and name its student as a sheet would."""
        if name in self.submissions:
            return name
        found = [] if self.directory.doubtful([name]) else self.directory.find(name)
        return self.directory.people[found[0]].student if len(found) == 1 else None

    def cells(self, student: str) -> dict[Cell, Step]:
        """The journal's, under any name of theirs. Their exact name counts over another."""
        names = [*sorted(self._names[student] - {student}), student]
        found = {c[1:]: (c, step) for name in names for c, step in self.journal.of(name).items()}
        return dict(found.values())

    def content(self, student: str, column: Column) -> Content:
        """What the journal has for them in one column."""
        found = (step.changes[c] for c, step in self.cells(student).items() if c[1:3] == column)
        return next(found, Content())

    def decision(self, student: str, column: Column) -> Decision:
        return Decision.of(self.content(student, column))

    def has(self, student: str, items: set[str]) -> bool:
        """Whether they have any of these rubric items, by id."""
        found = (step.changes[c] for c, step in self.cells(student).items() if c.kind == Kind.MARK)
        return any(items.intersection(Decision.of(mark).items) for mark in found)

    def grade(self, student: str) -> Grade:
        if student not in self._grades:
            self._grades[student] = self._grade(self.submissions[student])
        return self._grades[student]

    def without_hand_in(self) -> dict[str, Entries]:
        """What was entered in the browser for them, by the name that was typed."""
        found = {n: self._reader.entries(self.journal.of(n), None) for n in self._names[None]}
        return {name: entries for name, entries in sorted(found.items()) if entries}

    def assessment(self) -> Assessment:
        grades = [self.grade(student) for student in self.submissions]
        absent, notices = self.sheets.absent.copy(), list(self.sheets.notices)
        for name, entries in self.without_hand_in().items():
            absent[loose(name)], remarks = _joined(absent[loose(name)], entries)
            notices += [f"{name}: {remark}" for remark in remarks]
            notices.append(f'"{name}" has entries from `grader mark`, and no hand-in here.')
        notices += [*self._about_times(grades), *_about_bonuses(grades)]
        if questions := self.rubric.passed_over():
            notices.append(
                f"The assignment's {rubric.FILE} has changed for {listed(questions)} since marking "
                "began. That does not count: make the change in `grader mark`."
            )
        sheets, notices = replace(self.sheets, absent=absent), [] if self._errors else notices
        return Assessment(
            self.results, self.questions, grades, self._readable, sheets, notices, self.error
        )

    def _read_rubric(self) -> None:
        self.rubric = rubric.CurrentRubric(self.results.rubric, self.journal)
        self._reader = decisions.JournalReader(self.parser, self.rubric)

    def _grade(self, submission: Submission) -> Grade:
        in_sheets = self.sheets.entries.get(submission.student, {})
        in_browser = self._reader.entries(self.cells(submission.student), submission)
        entries, attention = _joined(in_sheets, in_browser)
        tag = Tag(submission, self.folder, self._originals)
        causes = {c: e.doubt if tag.fits(c, e) else CHANGED for c, e in entries.items()}
        outdated = {
            c: why for c, why in causes.items() if why and c.question not in self.policy.void
        }
        found = [parts.part(result, entries, self.policy) for result in submission.questions]
        grade = Grade(submission, found, tag.text, entries, outdated)
        self._time(grade)
        grade.state = self._state(grade)
        if grade.late_untimed:
            attention.append(
                "Flagged late by the platform, which gave no time, so there is no penalty. "
                "Enter the time on their page in `grader mark`, or under `submitted` in a sheet."
            )
        grade.attention = [*attention, *_repeated_mistakes(found), *_to_recheck(grade)]
        return grade

    def _time(self, grade: Grade) -> None:
        if grade.is_excused:
            return
        origin, extension = grade.submission.origin, entered(grade.entries, Kind.EXTENSION)
        submitted = entered(grade.entries, Kind.SUBMITTED) or origin.submitted_at
        grade.lateness = self.policy.lateness(submitted, extension)
        grade.late_untimed = origin.late and submitted is None and grade.needs_marks
        due = self.policy.due_with(extension)
        grade.extended_to = due if due != self.policy.due else None

    def _state(self, grade: Grade) -> State:
        if grade.needs_marks and (not grade.parts or None in (grade.automatic, grade.bonus)):
            return State.NOT_GRADED
        if self._errors:
            return State.WITHHELD
        if grade.is_excused:
            return State.EXCUSED
        if grade.outdated:
            return State.RECHECK
        return State.PENDING if grade.awaits_marks else State.FINAL

    def _about_times(self, grades: list[Grade]) -> list[str]:
        due, times = self.policy.due, {Column(Kind.SUBMITTED), Column(Kind.EXTENSION)}
        timed = any(g.submission.origin.submitted_at or times & g.entries.keys() for g in grades)
        if timed and not due:
            return [f"Nobody is counted late, because {self.folder / policy.FILE} sets no `due`."]
        if due and grades and not timed:
            return ["Nobody is counted late, because no hand-in has a time."]
        if due and grades and all(grade.lateness for grade in grades):
            return [f"Everybody is late. Is the due time, {due:%Y-%m-%d %H:%M}, right?"]
        return []


def _joined(in_sheets: Entries, in_browser: Entries) -> tuple[Entries, list[str]]:
    """An entry from the browser counts over a sheet's. Gives a remark on each that differs."""
    entries, remarks = dict(in_sheets), []
    for column, entry in in_browser.items():
        if column.kind is Kind.COMMENT and column.question:
            decisions.add_comment(entries, column.question, entry)
            continue
        other = entries.get(column)
        # A comment alone sets no points aside.
        if other and column.question and entry.value is None:
            continue
        if other and other.value != entry.value:
            counts, ignored = (shortened(each.text, 40) for each in (entry, other))
            remarks.append(
                f'{column} is "{counts}", from `grader mark` ({entry.where}), so "{ignored}" does '
                f"not count ({other.where})."
            )
        entries[column] = entry
    return entries, remarks


def _to_recheck(grade: Grade) -> list[str]:
    by_cause = defaultdict(list)
    for column, cause in grade.outdated.items():
        by_cause[cause].append(str(column))
    remarks = [f"Look again at {listed(names)}. {cause}" for cause, names in by_cause.items()]
    entries = [grade.entries[column] for column in grade.outdated]
    if rows := dict.fromkeys(entry.where for entry in entries if not entry.in_browser):
        remarks.append(
            f"Confirm it in `grader mark`, or put {grade.hand_in} under `{marks.HAND_IN}` "
            f"({'; '.join(rows)})."
        )
    return remarks


def _repeated_mistakes(parts: list[Part]) -> list[str]:
    """Until the instructor has decided on one of its questions."""
    open_ids = [part.question.id for part in parts if not part.adjusted]
    found = {}
    for result in (part.result for part in parts):
        if result.suspect and result.mend and result.mend.shared_with:
            ids = {result.id, *result.mend.shared_with}
            if len(lost := [id for id in open_ids if id in ids]) == len(ids):
                found[result.suspect] = lost
    return [
        f"One mistake, at line {suspect.line} of {suspect.file}, costs points in {listed(ids)}. "
        "To count it once, override the others."
        for suspect, ids in found.items()
    ]


def _about_bonuses(grades: list[Grade]) -> list[str]:
    """Nothing tells a bonus that the student skipped from one that the marker did."""
    unmarked = Counter(
        part.question.id
        for grade in grades
        if grade.state is State.FINAL and grade.needs_marks and grade.submission.writeups
        for part in grade.parts
        if part.written is None
    )
    return [
        f"The bonus question {id} has no mark in {counted(count, 'final total')}, where it gives "
        "nothing. If you have not read those answers, mark them before you return the work."
        for id, count in unmarked.items()
    ]
