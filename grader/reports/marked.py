"""Grades as text: a student's feedback with marks and penalties, and grades.csv."""

import textwrap

from grader.gradebook import policy
from grader.gradebook.grades import Assessment, Grade, State, sum_of
from grader.gradebook.parts import Part
from grader.gradebook.sheets import as_csv
from grader.reports import text
from grader.results import Status
from grader.text import points

_WIDTH = text.WIDTH - len(text.INDENT)
_STANDING = {
    State.PENDING: "Some written answers are not marked yet.",
    State.RECHECK: "Your work has still to be looked at again.",
    State.WITHHELD: "The total is not ready, and these scores may change.",
    State.EXCUSED: "You are excused, so this assignment does not count towards your grade.",
}


def feedback(grade: Grade) -> str:
    *subtotals, last = summary(grade)
    totals = "\n".join(text.line(name, value) for name, value in subtotals)
    total = text.block(*last, remarks(grade))
    blocks = map(_block, shown_parts(grade))
    return text.paragraphs([*text.preamble(grade.submission), *blocks, f"{totals}\n{total}"])


def _block(part: Part) -> str:
    marking = [
        textwrap.fill(f"{deducted:>5}  {comment}", _WIDTH, subsequent_indent=" " * 7)
        for deducted, comment in items(part)
    ]
    if has_both(part):
        marking.insert(0, text.line("Written part", written(part), indent=len(text.INDENT)))
    comment = part.comment and f"Comment: {part.comment}"
    details = [
        text.prose(part.adjusted),
        text.explanation(part.result),
        "\n".join(marking),
        comment,
    ]
    return text.block(text.heading(part.result), verdict(part), details)


def shown_parts(grade: Grade) -> list[Part]:
    """A refused hand-in is explained once, and not under every question."""
    return [
        part
        for part in grade.parts
        if part.result.status is not Status.NOT_GRADED
        or any([part.written, part.items, part.adjusted, part.comment])
    ]


def has_both(part: Part) -> bool:
    """Then its written points have a line of their own."""
    return bool(part.question.automatic and part.question.written)


def verdict(part: Part) -> str:
    if part.question.automatic:
        return text.out_of(part.automatic, part.question.automatic)
    return f"written {written(part)}" if part.question.written else text.verdict(part.result)


def written(part: Part) -> str:
    if part.written is None:
        return f"(not marked) / {points(part.question.written)}"
    return text.out_of(part.written, part.question.written)


def items(part: Part) -> list[tuple[str, str]]:
    """What each of its rubric items takes off, and says."""
    return [
        (f"-{points(item.deduct)}" if item.deduct and part.items_add_up else "", item.comment)
        for item in part.items
    ]


def outcome(part: Part) -> str:
    """One of lost, open and full."""
    question = part.question
    halves = [(part.automatic, question.automatic), (part.written, question.written)]
    if not (question.automatic or question.written):
        return "full" if part.result.status is Status.PASSED else "open"
    if any(given is not None and given < most for given, most in halves):
        return "lost"
    return "open" if None in (part.automatic, part.written) else "full"


def summary(grade: Grade) -> list[tuple[str, str]]:
    """The lines that lead to the total, which comes last."""
    required = [part.question for part in grade.parts if not part.question.bonus]
    lines = [("Automatic", text.out_of(grade.automatic, sum(q.automatic for q in required)))]
    if most := sum(question.written for question in required):
        given = State.PENDING if grade.written is None else text.out_of(grade.written, most)
        lines += [("Written", given)] if grade.needs_marks or grade.written is not None else []
    if most := sum(
        p.question.automatic + p.question.written for p in grade.parts if p.question.bonus
    ):
        lines.append(("Bonus", text.out_of(grade.bonus, most)))
    if grade.penalty and grade.state is State.FINAL:
        lines.append(("Late penalty", f"-{points(grade.penalty)}"))
    total = grade.state if grade.total is None else text.out_of(grade.total, grade.maximum)
    return [*lines, ("Total", total)]


def remarks(grade: Grade) -> list[str]:
    is_sum = grade.needs_marks
    found = [
        _STANDING.get(grade.state, ""),
        "Bonus points add to your score, and not to the maximum." if grade.bonus and is_sum else "",
        "" if grade.set_total is None else "The instructor set this total.",
        f"You had an extension until {policy.shown(grade.extended_to)}."
        if grade.extended_to
        else "",
        str(grade.lateness) if grade.lateness and is_sum and grade.state != State.WITHHELD else "",
        grade.comment and f"Comment: {grade.comment}",
    ]
    return [remark for remark in found if remark]


def grades_csv(assessment: Assessment) -> bytes:
    header = ["student", "name", "automatic", "written", "late penalty", "total", "max"]
    for question in assessment.questions:
        header += [f"{question.id} automatic"] if question.automatic else []
        header += [f"{question.id} written"] if question.written else []
    return as_csv([header, *map(_row, assessment.grades)])


def _row(grade: Grade) -> list[str]:
    """Here the sums include the bonus, so that the columns add up to the total."""

    def cell(value: float | None, otherwise: State) -> str:
        return otherwise if value is None else points(value)

    settled = grade.state is State.FINAL or (not grade.lateness and grade.state != State.WITHHELD)
    marks = [grade.written, *(part.written or 0 for part in grade.parts if part.question.bonus)]
    row = [
        grade.student,
        grade.submission.origin.name,
        cell(sum_of([part.automatic for part in grade.parts] or [None]), State.NOT_GRADED),
        cell(sum_of(marks), State.PENDING),
        cell(grade.penalty if settled else None, grade.state),
        cell(grade.total, grade.state),
        points(grade.maximum),
    ]
    for part in grade.parts:
        row += [cell(part.automatic, State.NOT_GRADED)] if part.question.automatic else []
        row += [cell(part.written, State.PENDING)] if part.question.written else []
    return row
