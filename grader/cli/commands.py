"""The subcommands. Each imports what it needs, and only wires that together."""

import sys

import click

from grader.cli.authoring import bundle, draft, handout, new, verify
from grader.cli.grade import check, grade
from grader.cli.marking import gradebook, mark, report
from grader.cli.returning import return_feedback
from grader.cli.similarity import similarity


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


app = _InOrder(
    help="Grade numerical and machine-learning homework.\n\nExample: grader grade hw2",
    context_settings={"show_default": True},
)
_FOR_INSTRUCTORS = grade, mark, report, similarity, return_feedback, gradebook
for command in (*_FOR_INSTRUCTORS, new, verify, draft, handout, bundle, check):
    command.short_help = command.short_help or (command.help or "").partition("\n")[0]
    app.add_command(command)


def run() -> None:
    try:
        app.main(prog_name="grader", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort as error:  # Click would exit with 1, which reads as a missed threshold
        raise error.__cause__ or error from None
