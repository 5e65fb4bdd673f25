"""The commands that work on stored results: `mark`, `report` and `gradebook`."""

import signal
from pathlib import Path

from click import IntRange, argument, command, option

from grader import results
from grader.cli import parameters
from grader.cli.parameters import PATH, one_of
from grader.errors import InputError
from grader.files import write_atomically
from grader.text import one_line

_ROOT = Path("results")
_FORMATS = one_of("csv", "autolab", "canvas", "moodle")


@command
@parameters.results
@option("--port", type=IntRange(0, 65535), default=0, metavar="N", help="0 takes any free one.")
def mark(folder: Path, port: int) -> None:
    """Mark written answers and review automatic ones, in the browser.

    Every change is saved at once. Ctrl+C stops it, and writes the reports again.

    Example: grader mark results/hw2
    """
    from grader.batch import scratch
    from grader.marking import server
    from grader.marking.open_folder import OpenFolder

    def announce(link: str) -> None:
        print(f"Open this link to mark {one_line(str(folder))}:\n\n  {link}\n")
        print("Anyone on this machine who has it can change marks. Ctrl+C stops.", flush=True)

    folder = results_folder(folder)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl+C, to write the reports
    with scratch.for_everything():
        server.serve(OpenFolder(folder), port, announce)
    print("\nEvery change is saved. Writing the reports.")
    _write_reports(folder)


@command
@parameters.results
def report(folder: Path) -> None:
    """Apply the marks and policy.toml, and write the reports again. No code is run.

    Example: grader report results/hw2
    """
    _write_reports(results_folder(folder))


def _write_reports(folder: Path) -> None:
    from grader.reports import terminal
    from grader.reports.folder import locked, write

    with locked(folder):
        assessment = write(folder, results.load(folder))
    terminal.print_standing(assessment)
    print(f"\nThe report is {one_line(str(folder / 'index.html'))}")


@command
@argument("folders", type=PATH, nargs=-1, required=True, help="Names under results/, or folders.")
@option("--roster", type=PATH, help="The class list, to show missing work.")
@option(
    "--drop", type=IntRange(0), default=1, metavar="N", help="How many lowest percentages to drop."
)
@option("--format", type=_FORMATS, default="csv", help="What to write.")
@option("--sheet", type=PATH, help="The platform's own sheet of grades.")
@option("--column", multiple=True, help="Each folder's heading in the sheet.")
@option("--scale", is_flag=True, help="Scale to the platform's maximum.")
@option("--out", type=PATH, help="Default: gradebook.csv or FORMAT-upload.csv.")
def gradebook(
    folders: tuple[Path, ...],
    roster: Path | None,
    drop: int,
    format: str,
    sheet: Path | None,
    column: tuple[str, ...],
    scale: bool,
    out: Path | None,
) -> None:
    """Join assignments into a term's grades, or fill in a platform's sheet.

    Example: grader gradebook results/hw1 results/hw2 --roster roster.csv

    Example: grader gradebook results/hw2 --format canvas --sheet canvas-export.csv
    """
    from grader.gradebook import assessing, marks, term
    from grader.gradebook.exports import autolab, canvas, moodle, plain
    from grader.gradebook.roster import read as read_roster
    from grader.reports import terminal

    fills_in = format in ("canvas", "moodle")
    if fills_in and sheet is None:
        raise InputError(f"--format {format} needs --sheet, the file that the platform gave you.")
    if not fills_in and (column or scale):
        raise InputError("--column and --scale go with --format canvas or moodle.")
    if sheet and format == "csv":
        raise InputError("--sheet goes with --format autolab, canvas or moodle.")
    out = out or Path("gradebook.csv" if format == "csv" else f"{format}-upload.csv")
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out} would hold CSV, so its name must end in .csv.")
    is_input = out.exists() and any(p and p.exists() and out.samefile(p) for p in (roster, sheet))
    if is_input or (marks.is_sheet(out) and (out.parent / "results.json").exists()):
        raise InputError(f"{out} is a sheet that the grader reads. Choose another --out.")

    folders = tuple(map(results_folder, folders))
    assessments = [assessing.assess(folder, results.load(folder)) for folder in folders]
    joined = term.join(assessments, read_roster(roster) if roster else None, drop)
    if format == "autolab":
        export = autolab.export(joined, sheet)
    elif sheet:
        platform = canvas if format == "canvas" else moodle
        export = platform.export(joined, sheet, list(column), scale=scale)
    else:
        export = plain.export(joined)
    try:
        write_atomically(out, export.content)
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}") from None

    for assessment in assessments:
        terminal.print_standing(assessment)
    terminal.print_list(f"To look at in {out}", joined.notices + export.notices)
    if format == "csv" and any(student.dropped for student in joined.students):
        print("\nTerm grades leave out the work in the `dropped` column. --drop 0 keeps it all.")
    print(f"\nWrote {one_line(str(out))}")


def results_folder(given: Path) -> Path:
    """By its path or, as with assignments, by its name."""
    for folder in (given, _ROOT / given):
        if (folder / "results.json").is_file():
            return folder
    known = ", ".join(sorted(path.parent.name for path in _ROOT.glob("*/results.json")))
    advice = f"The results here are {known}." if known else "Run `grader grade` first."
    raise InputError(f"{given} is not a folder that holds results.json. {advice}")
