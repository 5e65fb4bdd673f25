"""Where frozen cases are kept, so that they are drawn once for each version of an assignment."""

import contextlib
import os
import platform
import subprocess
import time
from pathlib import Path

import platformdirs
from filelock import FileLock
from msgspec import msgpack

from grader import progress
from grader.assignment import config, data, suite
from grader.assignment.suite import GRADED_SEED
from grader.errors import GraderError, InputError
from grader.files import content_hash, file_hash, files_in, write_atomically
from grader.languages.python import packages
from grader.sandbox.launch import REPEATABLE, python_running
from grader.sandbox.sandboxes import require_room

ALWAYS_KEPT = 10  # the files of cases that were used last
OTHERS_KEPT_SECONDS = 24 * 3600
_NOT_FOR_GRADING = {"README.md", "statement.md", "policy.toml", "rubric.toml", "equivalents.toml"}


def folder() -> Path:
    """As private as the reference: it holds the answers."""
    try:
        path = Path(os.environ.get("MLGRADER_CACHE") or platformdirs.user_cache_path("mlgrader"))
    except RuntimeError:
        raise GraderError("this user has no home folder. Set MLGRADER_CACHE.") from None
    return path.resolve()


def graded(assignment: Path, given: Path | None = None) -> Path:
    """The file of the graded cases, drawn now if need be."""
    if (carried := assignment / suite.FILE).is_file() and given is None:
        return carried
    return _frozen(assignment, given, GRADED_SEED, None)


def public(assignment: Path, given: Path | None = None) -> Path:
    """The file of the public checks' cases: another seed, and none of the graded calls."""
    return _frozen(assignment, given, "public", graded(assignment, given))


def edition(assignment: Path) -> str:
    """Changes with everything in an assignment, or in the engine, that could change a score."""
    files = {name: file_hash(path) for name, path in assignment_files(assignment).items()}
    return digest(assignment.name, files, versions(config.read(assignment).packages))


def versions(allowed: list[str]) -> dict[str, str]:
    """Of the grader's own code, and of all that computes or draws."""
    return {
        "mlgrader": _code_version([Path(__file__).parents[1]]),
        "Python": platform.python_version(),
    } | {
        name: packages.version(name) or _code_version(packages.locations(name))
        for name in sorted({"numpy", "scipy", "hypothesis", *allowed})
    }


def assignment_files(assignment: Path) -> dict[str, Path]:
    """Those that grading may depend on, by relative path. They go wherever it is graded."""
    return {n: path for n, path in files_in(assignment).items() if n not in _NOT_FOR_GRADING}


def digest(*values: object) -> str:
    return content_hash(msgpack.encode(values, order="deterministic"))


def _code_version(roots: list[Path]) -> str:
    trees = [files_in(root) if root.is_dir() else {root.name: root} for root in roots]
    return digest(*({name: file_hash(path) for name, path in t.items()} for t in trees))[:16]


def _frozen(assignment: Path, given: Path | None, seed: str, avoid: Path | None) -> Path:
    file = data.chosen(assignment, config.read(assignment), given)
    key = digest(edition(assignment), seed, file and (file.name, file_hash(file)))
    path = folder() / "cases" / f"{assignment.name}-{key[:32]}.frozen"
    with contextlib.suppress(OSError):  # it is not drawn yet, or the cache can only be read
        os.utime(path)
    try:
        if not path.exists():
            _draw(path, assignment, file or "", seed, avoid or "")
    except OSError as error:
        raise GraderError(
            f"the cases cannot be kept in {folder()}: {error.strerror}. Mend that, or set "
            "MLGRADER_CACHE to another folder."
        ) from None
    return path


def _draw(path: Path, *arguments: str | Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if path.exists():  # another run drew them while this one waited
            return
        _forget_old(path.parent)
        require_room()  # or an author's data.py would be blamed
        with progress.waiting("Drawing the cases"):
            write_atomically(path, _freeze(*arguments))


def _forget_old(cases: Path) -> None:
    """Also the locks and half-written files that go with nothing that is kept."""
    used = {}
    for path in cases.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another run is tidying too
            used[path] = path.stat().st_mtime
    frozen = sorted((path for path in used if path.suffix == ".frozen"), key=used.__getitem__)
    kept = {path.stem for path in frozen[-ALWAYS_KEPT:]}
    kept |= {path.stem for path in used if used[path] > time.time() - OTHERS_KEPT_SECONDS}
    for path in used:
        if path.stem not in kept:
            path.unlink(missing_ok=True)


def _freeze(*arguments: str | Path) -> bytes:
    """In a process of its own, since pytest, and the author's code, may change anything."""
    done = subprocess.run(
        [*python_running("grader.freezing.process"), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | REPEATABLE,
    )
    for error in (InputError, GraderError):
        if done.returncode == error.status and done.stdout:
            raise error(done.stdout.decode())
    if done.returncode:
        said = done.stderr[-2000:].decode(errors="replace")
        raise GraderError(f"the cases could not be drawn:\n{said}")
    return done.stdout
