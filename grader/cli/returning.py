"""The `return` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from grader import results
from grader.cli.marking import ResultsFolder, results_folder
from grader.errors import InputError
from grader.files import write_atomically
from grader.text import counted, one_line, shortened

_LINES_SHOWN = 20
_NEXT_STEPS = {
    "canvas": (
        'Upload it with "Re-Upload Submissions" on the assignment\'s page in Canvas.\n'
        "Canvas names each page after a file that the student handed in, such as hw2.py.\n"
        "Tell the class to download it and change its ending to .html."
    ),
    "moodle": (
        'Upload it with "Upload multiple feedback files in a zip" in Moodle.\n'
        "For group work, read Moodle's list of who gets each file before you confirm it:\n"
        "some releases take a group's number for a student's."
    ),
}


def return_feedback(
    folder: ResultsFolder,
    out: Annotated[Path | None, Option(help="Default: feedback.zip in that folder.")] = None,
) -> None:
    """Pack each student's feedback into one zip, which Canvas or Moodle takes back.

    Students whose totals are unfinished are left out, and named.

    Example: grader return results/hw2
    """
    from grader.gradebook import assessing
    from grader.reports import returns

    folder = results_folder(folder)
    out, listing = out or folder / "feedback.zip", folder / "left-out.txt"
    if out.suffix.lower() != ".zip":
        raise InputError(f"{out} would hold a zip, so its name must end in .zip.")
    if out.exists() and not returns.is_ours(out):
        raise InputError(
            f"{out} exists, and `grader return` did not write it. Choose another --out."
        )
    # First of all, so that no error leaves an old zip to be uploaded as the new one.
    for earlier in filter(Path.exists, (out, listing)):
        earlier.unlink()

    assessment = assessing.assess(folder, results.load(folder))
    ready, left_out = returns.select(assessment)
    if left_out:
        lines = [f"{student}: {reason}" for student, reason in left_out.items()]
        write_atomically(listing, "".join(f"{one_line(line)}\n" for line in lines))
        _print_list("Left out", lines, f"{listing} lists them all.")
    if not ready:
        raise InputError("Nobody's feedback is ready to return, so there is no zip.")
    try:
        returns.write(out, assessment.results.title, ready)
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}") from None

    flagged = [f"{grade.student}: {text}" for grade in ready.values() for text in grade.attention]
    if notices := assessment.notices + flagged:
        _print_list("To look at first", notices, f"`grader report {folder}` lists them all.")
    print(f"Wrote {one_line(str(out))}, with feedback for {counted(len(ready), 'student')}.")
    platform = assessment.results.submissions[0].origin.platform
    print(_NEXT_STEPS.get(platform, "Send each student their own file from it."))


def _print_list(title: str, lines: list[str], where_the_rest_is: str) -> None:
    print(f"{title} ({len(lines):,})")
    for line in lines[:_LINES_SHOWN]:
        print(f"  {shortened(one_line(line), 600)}")
    if rest := len(lines[_LINES_SHOWN:]):
        print(f"  ... and {rest:,} more. {one_line(where_the_rest_is)}")
    print(flush=True)  # an error may follow, on the other stream
