"""The class at a glance, in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.reports.text import out_of
from grader.results import QuestionResult, Results, Status, Submission
from grader.text import one_line, printable, shortened

# One character a question keeps a long assignment within 80 columns.
FULL = Text(".", "green")
PART = Text("o", "yellow")
NOTHING = Text("X", "red")
UNKNOWN = Text("?", "bold magenta")
MISTAKES_SHOWN = 2


def print_class(results: Results) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(Text(one_line(results.title), "bold"))
    console.print(_table(results))
    console.print(
        Text.assemble(
            FULL,
            " right  ",
            PART,
            " partly right  ",
            NOTHING,
            " no points  ",
            UNKNOWN,
            " not graded",
        )
    )
    ungraded = [f"{s.student}: {s.problem}" for s in results.submissions if s.score is None]
    _call_out(console, "Not graded", ungraded)
    _call_out(console, "Files that belong to nobody", results.strays)


def _table(results: Results) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Student", overflow="fold", max_width=28)
    table.add_column("Automatic", justify="right", no_wrap=True)
    table.add_column(_span(results), overflow="fold", max_width=30)
    table.add_column("Named mistakes", overflow="fold")
    for submission in results.submissions:
        table.add_row(
            Text(one_line(submission.student)),
            out_of(submission.score, submission.max_score),
            Text().join(_sign(result) for result in _automatic(submission)),
            Text(_mistakes(submission)),
        )
    return table


def _automatic(submission: Submission) -> list[QuestionResult]:
    return [result for result in submission.questions if result.max_score]


def _span(results: Results) -> Text:
    ids = next((ids for s in results.submissions if (ids := [q.id for q in _automatic(s)])), None)
    return Text(one_line(f"{ids[0]} to {ids[-1]}") if ids and ids[1:] else "Questions")


def _sign(result: QuestionResult) -> Text:
    if result.score is None:
        return UNKNOWN
    if result.status is Status.PASSED:
        return FULL
    return PART if result.score else NOTHING


def _mistakes(submission: Submission) -> str:
    names = list(dict.fromkeys(name for q in submission.questions for name in q.mistakes))
    more = [f"{len(names) - MISTAKES_SHOWN} more"] if names[MISTAKES_SHOWN:] else []
    return one_line(", ".join(names[:MISTAKES_SHOWN] + more))


def _call_out(console: Console, title: str, entries: list[str]) -> None:
    if entries:
        console.print(f"\n{title} ({len(entries)})", style="bold magenta")
    for entry in entries:
        console.print(f"  {shortened(printable(' '.join(entry.split())), 400)}", soft_wrap=True)
