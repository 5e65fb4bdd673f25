"""The results folder that a command's argument names."""

from pathlib import Path

from grader.errors import InputError

ROOT = Path("results")


def find(given: Path) -> Path:
    """By its path or, as with assignments, by its name."""
    for folder in (given, ROOT / given):
        if (folder / "results.json").is_file():
            return folder
    known = ", ".join(sorted(path.parent.name for path in ROOT.glob("*/results.json")))
    advice = f"The results here are {known}." if known else "Run `grader grade` first."
    raise InputError(f"{given} is not a folder that holds results.json. {advice}")
