"""The `grader` command. Each subcommand imports what it needs, and only wires that together."""

import io
import sys
import traceback

import typer

from grader.cli import ci
from grader.cli.authoring import bundle, draft, handout, new, verify
from grader.cli.grade import check, grade
from grader.cli.marking import gradebook, mark, report
from grader.cli.returning import return_feedback
from grader.cli.similarity import similarity
from grader.errors import GraderError, InputError
from grader.text import printable

app = typer.Typer(
    help="Grade numerical and machine-learning homework.\n\nExample: grader grade hw2",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    grade,
    mark,
    report,
    similarity,
    gradebook,
    new,
    verify,
    draft,
    handout,
    check,
    bundle,
):
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
app.command("return", short_help="Pack each student's feedback into one zip.")(return_feedback)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every encoding can spell every name
        sys.stdout.reconfigure(errors="backslashreplace")
    ci.guard_log()
    try:
        app()
    except (InputError, GraderError, OSError) as error:
        print(f"grader: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 3)
    except Exception:  # Python's own exit status, 1, would read as a missed threshold
        print(printable(traceback.format_exc()), file=sys.stderr)
        sys.exit(3)
