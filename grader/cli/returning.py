"""The `return` command."""

from pathlib import Path

from click import command, option

from grader import results
from grader.cli import parameters
from grader.cli.marking import results_folder
from grader.cli.parameters import PATH
from grader.errors import InputError
from grader.files import write_atomically
from grader.text import counted, one_line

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


@command("return", short_help="Pack each student's feedback into one zip.")
@parameters.results
@option("--out", type=PATH, help="Default: feedback.zip in that folder.")
def return_feedback(folder: Path, out: Path | None) -> None:
    """Pack each student's feedback into one zip, which Canvas or Moodle takes back.

    Students whose totals are unfinished are left out, and named.

    Example: grader return results/hw2
    """
    from grader.gradebook import assessing
    from grader.reports import returns, terminal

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
        terminal.print_list("Left out", lines, str(listing))
    if not ready:
        raise InputError("Nobody's feedback is ready to return, so there is no zip.")
    try:
        returns.write(out, assessment.results.title, ready)
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}") from None

    flagged = [f"{grade.student}: {text}" for grade in ready.values() for text in grade.attention]
    terminal.print_list(
        "To look at first", assessment.notices + flagged, f"`grader report {folder}`"
    )
    print(f"\nWrote {one_line(str(out))}, with feedback for {counted(len(ready), 'student')}.")
    platform = assessment.results.submissions[0].origin.platform
    print(_NEXT_STEPS.get(platform, "Send each student their own file from it."))
