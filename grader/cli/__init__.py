"""The `grader` command. Each subcommand is a module here that only wires the engine together."""

import sys

import typer

from grader.errors import GraderError, InputError
from grader.text import printable

app = typer.Typer(
    help="Grade numerical and machine-learning homework.\n\nExample: grader grade hw2",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _group() -> None:
    pass


def main() -> None:
    try:
        app()
    except (InputError, GraderError) as error:
        print(f"grader: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 3)
