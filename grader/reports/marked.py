"""Grades as text: a student's feedback with marks and penalties, and grades.csv."""

from grader.gradebook.grades import Assessment, Grade, Part, State
from grader.gradebook.sheets import as_csv
from grader.reports import text
from grader.results import Status
from grader.text import points

_UNFINISHED = {
    State.PENDING: "Some written answers are not marked yet.",
    State.RECHECK: "Your latest hand-in has still to be looked at.",
    State.WITHHELD: "Written marks and the late policy are not applied yet.",
}


def feedback(grade: Grade) -> str:
    blocks = [
        text.block(text.heading(part.result), verdict(part), details(part))
        for part in shown_parts(grade)
    ]
    totals = "\n".join(text.line(name, value) for name, value in summary(grade)[:-1])
    total = text.block(*summary(grade)[-1], remarks(grade))
    return text.paragraphs([*text.preamble(grade.submission), *blocks, f"{totals}\n{total}"])


def shown_parts(grade: Grade) -> list[Part]:
    """A refused hand-in is explained once, and not under every question."""
    return [
        part
        for part in grade.parts
        if part.result.status is not Status.NOT_GRADED or part.written or details(part)
    ]


def verdict(part: Part) -> str:
    question, halves = part.question, []
    if question.automatic:
        halves.append(text.out_of(part.automatic, question.automatic))
    if part.written is None:
        halves.append(f"{points(question.written)} written pending")
    elif question.written:
        halves.append(f"written {text.out_of(part.written, question.written)}")
    return ", ".join(halves) or text.verdict(part.result)


def outcome(part: Part) -> str:
    """One of lost, open and full."""
    question = part.question
    halves = [(part.automatic, question.automatic), (part.written, question.written)]
    if not (question.automatic or question.written):
        return "full" if part.result.status is Status.PASSED else "open"
    if any(given is not None and given < most for given, most in halves):
        return "lost"
    return "open" if None in (part.automatic, part.written) else "full"


def details(part: Part) -> list[str]:
    comment = part.comment and f"Comment: {part.comment}"
    return [*filter(None, [part.adjusted, text.explanation(part.result), comment])]


def summary(grade: Grade) -> list[tuple[str, str]]:
    """The lines that lead to the total, which comes last."""
    counted = [part.question for part in grade.parts if not part.question.bonus]
    lines = [("Automatic", text.out_of(grade.automatic, sum(q.automatic for q in counted)))]
    if any(part.question.written for part in grade.parts):
        most = sum(question.written for question in counted)
        given = "pending" if grade.written is None else text.out_of(grade.written, most)
        lines.append(("Written", given))
    if grade.penalty and grade.state is State.FINAL:
        lines.append(("Late penalty", f"-{points(grade.penalty)}"))
    total = grade.state if grade.total is None else text.out_of(grade.total, grade.maximum)
    return [*lines, ("Total", total)]


def remarks(grade: Grade) -> list[str]:
    bonus = any(p.question.bonus and (p.automatic or p.written) for p in grade.parts)
    found = [
        _UNFINISHED.get(grade.state, ""),
        "Bonus points add to your score, and not to the maximum." if bonus else "",
        "" if grade.set_total is None else "The instructor set this total.",
        str(grade.lateness) if grade.lateness and grade.set_total is None else "",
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
    def cell(value: float | None, otherwise: State) -> str:
        return otherwise if value is None else points(value)

    settled = grade.state is State.FINAL or (not grade.lateness and grade.state != State.WITHHELD)
    row = [
        grade.student,
        grade.submission.origin.name,
        cell(grade.automatic, State.NOT_GRADED),
        cell(grade.written, State.PENDING),
        cell(grade.penalty if settled else None, grade.state),
        cell(grade.total, grade.state),
        points(grade.maximum),
    ]
    for part in grade.parts:
        row += [cell(part.automatic, State.NOT_GRADED)] if part.question.automatic else []
        row += [cell(part.written, State.PENDING)] if part.question.written else []
    return row
