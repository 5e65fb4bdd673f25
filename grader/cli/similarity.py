"""The `similarity` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from grader import results
from grader.cli.marking import ResultsFolder, results_folder
from grader.errors import InputError
from grader.text import counted, one_line

_PRINTED = 10  # pairs


def similarity(
    folder: ResultsFolder,
    earlier: Annotated[
        list[Path] | None, Option(help="An earlier term's results folder. May be repeated.")
    ] = None,
    assignment: Annotated[
        str | None, Option(help="Its folder, for the starter code. Default: by its name.")
    ] = None,
    starter: Annotated[
        list[Path] | None, Option(help="More code that students were given. May be repeated.")
    ] = None,
) -> None:
    """List the pairs of students whose work is alike, for staff to look at. No score changes.

    Example: grader similarity results/hw2 --earlier 2029/results/hw2
    """
    from grader.reports import terminal
    from grader.reports.folder import locked
    from grader.similarity import report, students
    from grader.similarity.pairs import Comparison
    from grader.similarity.starter import given_code

    folder = results_folder(folder)
    stored = results.load(folder)
    if not stored.submissions:
        raise InputError(f"{folder} holds no students.")
    given, notices = given_code(stored.assignment, assignment, starter or [])
    current, past = [students.Student(s, folder) for s in stored.submissions], []
    for term in {path.resolve(): path for path in map(results_folder, earlier or [])}.values():
        if term.samefile(folder):
            raise InputError(f"--earlier {term} is the folder that is being compared.")
        old = results.load(term)
        past += [students.Student(s, term, is_earlier=True) for s in old.submissions]
        if old.assignment != stored.assignment:
            notices.append(f"{term} holds {old.assignment}, and not {stored.assignment}.")
    notices += students.not_compared(current + past)

    comparison = Comparison(current, past, given)
    pairs = comparison.pairs()
    files = {
        report.TABLE: report.table(comparison, pairs),
        report.PAGE: report.page(stored.title, comparison, pairs, notices),
    }
    with locked(folder):
        notices += report.write(folder, files)

    print(
        f"Compared {counted(len(current), 'student')}" + f", and {len(past)} earlier" * bool(past)
    )
    for pair in report.shown(pairs)[:_PRINTED]:
        remarks = filter(None, [f"group {pair.group}" * bool(pair.group), report.note(pair)])
        print(one_line("  ".join([f"  {pair.score:.2f}", pair.a.label, pair.b.label, *remarks])))
    terminal.print_list("To look at", notices)
    print(one_line(f"Wrote {folder / report.TABLE} and {folder / report.PAGE}"))
