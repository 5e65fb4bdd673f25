"""The class at a glance, in a terminal."""

from collections import Counter

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.gradebook.entries import questions_of
from grader.gradebook.grades import Assessment, State
from grader.reports import insights
from grader.reports.text import feedback, out_of
from grader.results import QuestionResult, Results, Status, Submission
from grader.text import listed, one_line, points, printable, shortened

# One character a question keeps a long assignment within 80 columns.
FULL = Text(".", "green")
PART = Text("o", "yellow")
NOTHING = Text("X", "red")
UNKNOWN = Text("?", "bold magenta")
_STRAYS = "Files that belong to nobody"
_ENTRIES_SHOWN = 20
SIGNS_ON_A_LINE = 32
WHOLE_NAMES = 45  # characters of a name and its signs. Up to this, only the mistakes are folded


def print_results(results: Results) -> None:
    """One student's feedback, or a table of several."""
    if len(results.submissions) == 1:
        print(feedback(results.submissions[0]))
        print_list(_STRAYS, results.strays)
        return
    console = _console()
    console.print(Text(one_line(results.title), "bold"))
    console.print(_table(results))
    legend = Text.assemble(FULL, " right  ", PART, " partly  ", NOTHING, " no points  ")
    console.print(Text.assemble(legend, UNKNOWN, " not graded"))
    ungraded = [f"{s.student}: {s.problem}" for s in results.submissions if s.score is None]
    print_list("Not graded", ungraded)
    notices = insights.notices(results).items()
    told = [f"{shortened(listed(students), 200)}: {notice}" for notice, students in notices]
    print_list("Notes on files and names", told)
    print_list(_STRAYS, results.strays)


def print_standing(assessment: Assessment) -> None:
    """How far the marking has got, and what needs the instructor."""
    console = _console()
    states = Counter(grade.state for grade in assessment.grades)
    counts = [f"{states[state]} {state}" for state in State if states[state]]
    if late := sum(bool(grade.lateness) for grade in assessment.grades):
        counts[-1] += f"; {late} late"
    name = one_line(assessment.results.assignment)
    console.print(f"\nTotals for {name}: {', '.join(counts) or 'no students'}.")
    if states[State.PENDING]:
        console.print("Pending totals wait for written marks, from `grader mark` or marks.csv.")
    flagged = [
        f"{grade.student}: {text}" for grade in assessment.grades for text in grade.attention
    ]
    print_list("To look at", [*assessment.notices, *flagged])


def print_list(title: str, entries: list[str], where_all_are: str = "") -> None:
    """A long list is cut short only if `where_all_are` names a place that has all of it."""
    console = _console()
    if entries:
        console.print(f"\n{one_line(title)} ({len(entries):,})", style="bold magenta")
    lines = entries[:_ENTRIES_SHOWN] if where_all_are else entries
    if rest := len(entries) - len(lines):
        lines = [*lines, f"... and {rest:,} more. {where_all_are} lists them all."]
    for line in lines:
        console.print(f"  {shortened(printable(' '.join(line.split())), 600)}", soft_wrap=True)


def _console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def _table(results: Results) -> Table:
    ids = [question.id for question in questions_of(results) if question.automatic]
    span = f"{ids[0]} to {ids[-1]}" if ids[1:] else "Question"
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    longest = max((len(submission.student) for submission in results.submissions), default=0)
    table.add_column("Student", overflow="fold", no_wrap=longest + len(ids) <= WHOLE_NAMES)
    table.add_column("Automatic", justify="right", no_wrap=True)
    if bonus := sum(question.automatic for question in questions_of(results) if question.bonus):
        table.add_column("Bonus", justify="right", no_wrap=True)
    table.add_column(Text(one_line(span)), overflow="fold", no_wrap=len(ids) <= SIGNS_ON_A_LINE)
    table.add_column("Named mistakes", overflow="fold")
    for submission in results.submissions:
        table.add_row(
            Text(one_line(submission.student)),
            out_of(submission.automatic, submission.max_score),
            *["" if submission.bonus is None else points(submission.bonus)] * bool(bonus),
            Text().join(_sign(result) for result in submission.questions if result.max_score),
            Text(_mistakes(submission)),
        )
    return table


def _sign(result: QuestionResult) -> Text:
    if result.score is None:
        return UNKNOWN
    if result.status is Status.PASSED:
        return FULL
    return PART if result.score else NOTHING


def _mistakes(submission: Submission) -> str:
    names = list(dict.fromkeys(name for q in submission.questions for name in q.mistakes))
    return one_line(f"{names[0]} +{len(names) - 1}" if names[1:] else "".join(names))
