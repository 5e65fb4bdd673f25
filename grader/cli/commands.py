"""The subcommands. Each imports what it needs, and only wires that together."""

import typer

from grader.cli.authoring import bundle, draft, handout, new, verify
from grader.cli.grade import check, grade
from grader.cli.marking import gradebook, mark, report
from grader.cli.returning import return_feedback
from grader.cli.similarity import similarity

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
