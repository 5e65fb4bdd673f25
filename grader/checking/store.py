"""Where frozen cases are kept, so that they are drawn once for each version of an assignment."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs
from filelock import FileLock
from msgspec import json

from grader.assignment import config, data, suite
from grader.errors import GraderError, InputError
from grader.sandbox.launch import python_running

GRADED_SEED = "graded"


def folder() -> Path:
    """As private as the reference: it holds the answers."""
    path = Path(os.environ.get("MLGRADER_CACHE") or platformdirs.user_cache_path("mlgrader"))
    return path.resolve()


def graded(assignment: Path, given: Path | None = None) -> Path:
    """The file of the graded cases, drawn now if need be."""
    if (carried := assignment / suite.FILE).is_file() and given is None:
        return carried
    return _frozen(assignment, given, GRADED_SEED, None)


def public(assignment: Path, given: Path | None = None) -> Path:
    """The file of the public checks' cases: another seed, and none of the graded calls."""
    return _frozen(assignment, given, "public", graded(assignment, given))


@cache
def engine_digest() -> str:
    """Changes with the grader's own code, and with the libraries that compute or draw."""
    root = Path(__file__).parents[1]
    versions = [sys.version, *map(version, ("numpy", "scipy", "hypothesis"))]
    return _digest(root, root.rglob("*.[pm]*"), versions)


def assignment_digest(assignment: Path) -> str:
    """Changes with every file of an assignment that could change a score."""
    paths = [path for path in assignment.rglob("*") if path.suffix != ".md"]
    harmless = {assignment / "policy.toml", assignment / "equivalents.toml"}
    return _digest(assignment, set(paths) - harmless, [assignment.name])


def _digest(root: Path, paths: Iterable[Path], words: list[str]) -> str:
    for path in sorted(paths):
        parts = path.relative_to(root).parts
        if path.is_file() and not any(p.startswith(".") or p == "__pycache__" for p in parts):
            words += [*parts, _file_digest(path)]
    return hashlib.sha256(json.encode(words)).hexdigest()


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _frozen(assignment: Path, given: Path | None, seed: str, avoid: Path | None) -> Path:
    file = data.chosen(assignment, config.read(assignment), given)
    words = [engine_digest(), assignment_digest(assignment), seed]
    key = _digest(assignment, [], [*words, file.name, _file_digest(file)] if file else words)
    cases = folder() / "cases"
    try:
        cases.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{error}. Set MLGRADER_CACHE to a folder that you can write.") from None
    path = cases / f"{assignment.name}-{key[:32]}.frozen"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            order = {"folder": assignment, "data": file, "seed": seed, "out": path, "graded": avoid}
            _freeze(json.encode(order, enc_hook=str).decode())
    return path


def _freeze(order: str) -> None:
    """In a process of its own, since pytest, and the author's code, may change anything."""
    done = subprocess.run(
        [*python_running("grader.checking.freezing"), order],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    if done.returncode == 2:
        raise InputError(done.stdout.strip())
    if done.returncode:
        raise GraderError(f"the cases could not be drawn:\n{done.stderr[-2000:]}")
