"""The commands that work on stored results: `mark`, `report` and `gradebook`."""

import signal
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from grader import results
from grader.errors import InputError
from grader.files import write_atomically
from grader.text import one_line

_ROOT = Path("results")
ResultsFolder = Annotated[Path, Argument(help="A name under results/, or a results folder.")]
Format = Literal["csv", "autolab", "canvas", "moodle"]


def mark(
    folder: ResultsFolder,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 0,
) -> None:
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
    report(folder)


def report(folder: ResultsFolder) -> None:
    """Apply the marks and policy.toml, and write the reports again. No code is run.

    Example: grader report results/hw2
    """
    from grader.reports import terminal
    from grader.reports.folder import locked, write

    folder = results_folder(folder)
    with locked(folder):
        assessment = write(folder, results.load(folder))
    terminal.print_standing(assessment)
    print(f"\nThe report is {one_line(str(folder / 'index.html'))}")


def gradebook(
    folders: Annotated[list[Path], Argument(help="Names under results/, or folders.")],
    roster: Annotated[Path | None, Option(help="The class list, to show missing work.")] = None,
    drop: Annotated[int, Option(min=0, help="How many lowest percentages to drop.")] = 1,
    format: Annotated[Format, Option(case_sensitive=False, help="What to write.")] = "csv",
    sheet: Annotated[Path | None, Option(help="The platform's own sheet of grades.")] = None,
    column: Annotated[list[str] | None, Option(help="Each folder's heading in the sheet.")] = None,
    scale: Annotated[bool, Option("--scale", help="Scale to the platform's maximum.")] = False,
    out: Annotated[Path | None, Option(help="Default: gradebook.csv or FORMAT-upload.csv.")] = None,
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

    folders = [results_folder(folder) for folder in folders]
    assessments = [assessing.assess(folder, results.load(folder)) for folder in folders]
    joined = term.join(assessments, read_roster(roster) if roster else None, drop)
    if format == "autolab":
        export = autolab.export(joined, sheet)
    elif sheet:
        platform = canvas if format == "canvas" else moodle
        export = platform.export(joined, sheet, column or [], scale=scale)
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
