"""The code that students were given. None of it is run, and no cases are drawn."""

import ast
from pathlib import Path

from grader.assignment import config, excerpts, reference
from grader.errors import InputError
from grader.files import files_in
from grader.languages import reading


def given_code(name: str, chosen: str | None, more: list[Path]) -> tuple[dict[str, str], list[str]]:
    """By path, with any notice. The assignment is found by its `name`, unless one is `chosen`."""
    code: dict[str, str] = {}
    for place in more:
        if not (found := code_in(place)):
            raise InputError(f"--starter {place} is no Python or Octave file, and holds none.")
        code |= found
    try:
        folder = config.find(chosen or name)
    except InputError:
        if chosen:
            raise
        return code, [
            f"The assignment {name} was not found, so its starter code may count as shared. "
            "Name its folder with --assignment."
        ]
    return code | _of_assignment(folder), []


def _of_assignment(folder: Path) -> dict[str, str]:
    """Its starter and its provided functions. A stub has nothing that is compared."""
    code = code_in(folder / reference.STARTER) | code_in(folder / "provided")
    questions = config.read(folder).questions
    provided = [name for question in questions if question.provided for name in question.names]
    for path in reference.own_files(folder).values():
        if provided and path.suffix == ".py":
            try:
                body = ast.parse(path.read_bytes()).body
            except (SyntaxError, ValueError) as error:
                raise InputError(f"{path} cannot be read: {error}") from None
            code[str(path)] = excerpts.text_of(excerpts.needed(body, provided))
    return code


def code_in(place: Path) -> dict[str, str]:
    """Of a file, or of all those in a folder. Of a notebook, the code cells."""
    code = {}
    for path in [place] if place.is_file() else files_in(place).values():
        if (source := reading.read(path.name, path.read_bytes())) and not source.misnamed:
            code[str(path)] = source.text
    return code
