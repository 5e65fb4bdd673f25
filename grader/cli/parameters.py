"""The arguments and options that several commands share."""

from pathlib import Path

import click
from click import argument, option

# The commands say in their own words what is wrong with a path.
PATH = click.Path(readable=False, path_type=Path)
FILE = click.Path(readable=False, dir_okay=False, path_type=Path)
FOLDER = click.Path(readable=False, file_okay=False, path_type=Path)

assignment = argument("assignment", help="A name under reference/, or a folder.")
results = argument("folder", type=PATH, help="A name under results/, or a results folder.")
data = option("--data", type=PATH, help="The data file to draw cases from.")
jobs = option("--jobs", type=click.IntRange(1), metavar="N", help="Default: every core.")
unconfined = option("--unconfined", is_flag=True, help="No sandbox: for trusted code only.")


def percent(text: str) -> float:
    if not 0 <= (number := float(text)) <= 100:  # Click's own range lets NaN through
        raise ValueError(f"{text} is not from 0 to 100.")
    return number


def one_of(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)
