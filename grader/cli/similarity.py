"""The `similarity` command."""

from pathlib import Path

from click import command, option

from grader import results
from grader.cli import parameters
from grader.cli.marking import results_folder
from grader.cli.parameters import PATH
from grader.errors import InputError
from grader.text import counted, one_line

_PRINTED = 10  # pairs


@command
@parameters.results
@option("--earlier", type=PATH, multiple=True, help="An earlier term's results. May be repeated.")
@option("--assignment", help="Its folder, for the starter code. Default: by its name.")
@option("--starter", type=PATH, multiple=True, help="More given code to ignore. May be repeated.")
def similarity(
    folder: Path, earlier: tuple[Path, ...], assignment: str | None, starter: tuple[Path, ...]
) -> None:
    """List the pairs of students whose work is alike, for staff to look at. No score changes.

    Example: grader similarity results/hw2 --earlier 2029/results/hw2
    """
    from grader.reports import terminal
    from grader.reports.folder import locked
    from grader.similarity import report, students
    from grader.similarity.pairs import ClassComparison
    from grader.similarity.starter import given_code

    folder = results_folder(folder)
    stored = results.load(folder)
    if not stored.submissions:
        raise InputError(f"{folder} holds no students.")
    given, notices = given_code(stored.assignment, assignment, list(starter))
    current, past = [students.ComparedStudent(s, folder) for s in stored.submissions], []
    for term in {path.resolve(): path for path in map(results_folder, earlier)}.values():
        if term.samefile(folder):
            raise InputError(f"--earlier {term} is the folder that is being compared.")
        old = results.load(term)
        past += [students.ComparedStudent(s, term, is_earlier=True) for s in old.submissions]
        if old.assignment != stored.assignment:
            notices.append(f"{term} holds {old.assignment}, and not {stored.assignment}.")
    notices += students.not_compared(current + past)

    comparison = ClassComparison(current, past, given)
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
