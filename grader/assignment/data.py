"""The data file that an assignment's cases are drawn from."""

import tempfile
from pathlib import Path

from grader.assignment.authors_code import AUTHORS_ERRORS, blame, import_file, importing_from
from grader.assignment.config import FILE, Config
from grader.errors import InputError


def chosen(folder: Path, config: Config, given: Path | None) -> Path | None:
    """The file to use, or None where there is no data or it has to be made."""
    if given is None:
        own = folder / config.data
        if own.is_symlink() and not own.exists():  # made-up data must not stand in for it unseen
            raise InputError(f"{own} is a link that leads nowhere. Give the file with --data.")
        return own if config.data and own.is_file() else None
    if not config.data:
        raise InputError(f"{folder / FILE} names no data file, so --data has no use.")
    if not given.is_file():
        problem = "is a folder" if given.is_dir() else "does not exist"
        raise InputError(f"the data file {given} {problem}.")
    return given.resolve()


def provide(folder: Path, config: Config, given: Path | None, scratch: Path) -> Path:
    """The path of the data, made in `scratch` by the author's data.py if need be."""
    if not config.data:
        raise InputError(f'{folder / FILE} names no data file. Add data = "NAME".')
    if path := chosen(folder, config, given):
        return path
    maker, path = folder / "data.py", scratch / config.data
    if not maker.is_file():
        raise InputError(f"{folder} has neither {config.data} nor a data.py that writes it.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with importing_from(folder):
        module = import_file(folder, maker)
        try:
            module.write(path)
        except AUTHORS_ERRORS as error:
            raise InputError(blame(error, folder, maker)) from None
    if not path.is_file():
        raise InputError(f"{maker}: write(path) must write the file at `path`, and did not.")
    return path


def beside_the_code(folder: Path, config: Config, given: Path | None) -> dict[str, bytes]:
    """Only a script that leaves variables reads the data itself. A function is given its inputs."""
    if not (config.data and config.variables):
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        return {config.data: provide(folder, config, given, Path(scratch)).read_bytes()}
