"""An assignment's grades: stored raw scores, with the marks and the policy applied."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from msgspec import structs

from grader import credit, receipts
from grader.feedback import Role
from grader.files import content_hash, file_hash
from grader.gradebook import marks, policy
from grader.gradebook.marks import Column, Entries, Kind, Marks, QuestionPoints, SheetEntry, maximum
from grader.gradebook.policy import Lateness, Policy
from grader.results import QuestionResult, Results, Submission
from grader.text import listed

# Consonants only, so that no spreadsheet takes a tag for a number or a date.
_TAG_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")


class State(StrEnum):
    FINAL = "final"
    PENDING = "pending"  # a written answer has no mark yet
    RECHECK = "recheck"  # the hand-in changed after it was marked
    NOT_GRADED = "not graded"
    EXCUSED = "excused"
    MISSING = "missing"  # no hand-in; known only to a term
    WITHHELD = "withheld"  # the sheets or the policy have an error


@dataclass
class Part:
    """One student's points on one question."""

    question: QuestionPoints
    result: QuestionResult
    automatic: float | None  # None: not graded
    written: float | None  # None: pending
    adjusted: str = ""  # why the points are not the raw ones, for the student
    comment: str = ""


@dataclass
class Grade:
    submission: Submission
    parts: list[Part]
    maximum: float
    hand_in: str  # its tag
    state: State = State.FINAL
    lateness: Lateness | None = None
    late_untimed: bool = False  # the platform says that it is late, and not by how much
    set_total: float | None = None  # the instructor's last word
    comment: str = ""
    roster_id: str = ""
    attention: list[str] = field(default_factory=list)  # for the instructor alone

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def automatic(self) -> float | None:
        return _sum([part.automatic for part in self.parts]) if self.parts else None

    @property
    def written(self) -> float | None:
        return _sum([part.written for part in self.parts])

    @property
    def earned(self) -> float:
        """The points given so far, before any late penalty."""
        return round(sum((p.automatic or 0) + (p.written or 0) for p in self.parts), 6)

    @property
    def penalty(self) -> float:
        if self.lateness is None or self.set_total is not None:
            return 0
        return self.earned - self.lateness.tier.apply(self.earned, self.maximum)

    @property
    def total(self) -> float | None:
        """Only a final grade has one, so that nothing unfinished is exported as a low score."""
        if self.state is not State.FINAL:
            return None
        return self.earned - self.penalty if self.set_total is None else self.set_total


@dataclass
class Assessment:
    results: Results
    questions: list[QuestionPoints]
    grades: list[Grade]
    policy: Policy
    marks: Marks
    notices: list[str]  # about the whole class, for the instructor
    error: str = ""  # why every total is withheld

    @property
    def maximum(self) -> float:
        return maximum(self.questions)


def assess(folder: Path, results: Results) -> Assessment:
    rules = policy.load(folder, results)
    return _assess(folder, results, rules, marks.read(folder, results, rules))


def withheld(folder: Path, results: Results, error: str) -> Assessment:
    """The raw scores and no totals, for when the sheets or the policy cannot be read."""
    assessment = _assess(folder, results, Policy(), Marks())
    assessment.error, assessment.notices = error, []
    for grade in assessment.grades:
        grade.attention = []
        if grade.state is not State.NOT_GRADED:
            grade.state = State.WITHHELD
    return assessment


def _assess(folder: Path, results: Results, rules: Policy, entered: Marks) -> Assessment:
    originals = receipts.read(folder)
    grades = [
        _grade(s, entered.entries.get(s.student, {}), rules, _tags(s, folder, originals))
        for s in results.submissions
    ]
    notices = list(entered.notices)
    timed = any(submission.origin.submitted_at for submission in results.submissions) or any(
        column.kind in (Kind.SUBMITTED, Kind.EXTENSION)
        for entries in entered.entries.values()
        for column in entries
    )
    if timed and not rules.due:
        notices.append(f"Nobody is counted late, because {folder / 'policy.toml'} sets no `due`.")
    elif rules.due and grades and not timed:
        notices.append("Nobody is counted late, because no hand-in has a time.")
    elif rules.due and grades and all(grade.lateness for grade in grades):
        notices.append(f"Everybody is late. Is the due time, {rules.due:%Y-%m-%d %H:%M}, right?")
    return Assessment(results, marks.questions_of(results), grades, rules, entered, notices)


def _grade(submission: Submission, entries: Entries, rules: Policy, tags: list[str]) -> Grade:
    parts = [_part(result, entries, rules) for result in submission.questions]
    grade = Grade(submission, parts, maximum([part.question for part in parts]), hand_in=tags[0])
    grade.comment = _entered(entries, Kind.COMMENT) or ""
    grade.roster_id = _entered(entries, Kind.ROSTER_ID) or ""

    submitted = _entered(entries, Kind.SUBMITTED) or submission.origin.submitted_at
    grade.lateness = rules.lateness(submitted, _entered(entries, Kind.EXTENSION))
    total = _entered(entries, Kind.TOTAL)
    grade.late_untimed = submission.origin.late and submitted is None and total is None
    if grade.late_untimed:
        grade.attention.append(
            "Flagged late by the platform, which gave no time, so there is no penalty. "
            "Enter the time under `submitted` in the marks sheet."
        )

    grade.attention += _repeated_mistakes(parts)

    outdated = {c: e for c, e in entries.items() if not any(_fits(c, e, tag) for tag in tags)}
    if outdated:
        rows = list(dict.fromkeys(entry.where for entry in outdated.values()))
        grade.attention.append(
            f"The hand-in has changed since its row was written. Look again at "
            f"{listed([str(column) for column in outdated])}, then put {tags[0]} under "
            f"`{marks.HAND_IN}` ({'; '.join(rows)})."
        )

    grade.set_total = None if total == marks.EXCUSED else total
    if total == marks.EXCUSED:
        grade.state = State.EXCUSED
    elif total is None and grade.automatic is None:
        grade.state = State.NOT_GRADED
    elif outdated:
        grade.state = State.RECHECK
    elif total is None and grade.written is None:
        grade.state = State.PENDING
    return grade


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


def _tags(submission: Submission, folder: Path, originals: dict[str, str]) -> list[str]:
    """The hand-in's tag, CODE-WRITEUP, which follows content alone and not names.

    Then the tag of the copies as they are now, which is what older sheets may hold.
    """
    code = [content_hash(t.encode(errors="replace")) for t in submission.code.values()]
    now = {path: file_hash(folder / path) for path in submission.writeups}
    handed_in = submission.writeup_hashes or [originals.get(path, now[path]) for path in now]
    versions = [handed_in, now.values()] if all(now.values()) else [handed_in]
    return [f"{_digest(code)}-{_digest(hashes)}" for hashes in versions]


def _digest(hashes: Iterable[str]) -> str:
    joined = bytes.fromhex("".join(sorted(hashes)))
    return content_hash(joined)[:5].translate(_TAG_LETTERS)


def _fits(column: Column, entry: SheetEntry, tag: str) -> bool:
    """A mark is about the write-up, an override about the code, a total or a time about both."""
    code, _, writeup = entry.hand_in.partition("-")
    fits = {
        Kind.MARK: tag.endswith(f"-{writeup}"),
        Kind.OVERRIDE: tag.startswith(f"{code}-"),
        Kind.TOTAL: tag == entry.hand_in,
        Kind.SUBMITTED: tag == entry.hand_in,
    }
    return not entry.hand_in or fits.get(column.kind, True)


def _part(result: QuestionResult, entries: Entries, rules: Policy) -> Part:
    question = marks.points_of(result)
    part = Part(
        question,
        result,
        automatic=result.score if question.automatic else 0,
        written=_entered(entries, Kind.MARK, question.id) if question.written else 0,
        comment=_entered(entries, Kind.COMMENT, question.id) or "",
    )
    voided = [c.id for c in result.checks if not c.passed and f"{question.id}/{c.id}" in rules.void]
    keeps = result.keeps | rules.keeps
    if question.id in rules.void:
        part.automatic, part.written = question.automatic, question.written
        part.adjusted = "This question was voided, and everyone has its points."
    elif (override := _entered(entries, Kind.OVERRIDE, question.id)) is not None:
        part.automatic = override
        part.adjusted = "The instructor set this score, in place of the automatic one."
    elif voided and part.automatic is not None:
        part.automatic = credit.earned(result, keeps, voided)
        part.adjusted = "A check that you failed was voided, and you have its points."
    elif rules.keeps.keys() & result.mistakes and part.automatic is not None:
        part.automatic = credit.earned(result, keeps)
    if part.automatic != result.score and result.parts:
        parts = [piece for piece in result.parts if piece.role is not Role.CREDIT]
        parts += [] if part.adjusted else credit.explanation(result, keeps)
        part.result = structs.replace(result, parts=parts)
    return part


def _entered(entries: Entries, kind: Kind, question: str = "") -> Any:
    entry = entries.get(Column(kind, question))
    return entry and entry.value


def _sum(values: list[float | None]) -> float | None:
    return None if None in values else round(sum(value or 0 for value in values), 6)
