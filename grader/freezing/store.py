"""Where frozen cases are kept, so that each is drawn only once."""

import contextlib
import os
import platform
import subprocess
import time
from collections.abc import Container, Iterable
from pathlib import Path

import platformdirs
from filelock import FileLock

from grader import progress
from grader.assignment import config, data, suite
from grader.assignment.suite import GRADED_SEED
from grader.errors import GraderError, InputError
from grader.files import digest, file_hash, files_in, write_atomically
from grader.languages.python import packages
from grader.sandbox.sandboxes import require_room
from grader.startup import REPEATABLE, python_running

ALWAYS_KEPT = 10  # the files of cases that were used last
OTHERS_KEPT_SECONDS = 24 * 3600
_NOT_FOR_GRADING = {"README.md", "statement.md", "policy.toml", "rubric.toml", "equivalents.toml"}
# Parts of the engine. A test holds that scoring imports none of the first, nor drawing of either.
NOT_FOR_SCORES = {
    *("bundles", "cli", "drafts.py", "gradebook", "intake", "marking", "previews", "receipts.py"),
    *("reports", "selfcheck", "similarity", "student.py", "template", "verify"),
}
NOT_FOR_CASES = NOT_FOR_SCORES | {"batch", "scoring"}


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
    return digest(assignment.name, _hashes(assignment), versions(config.read(assignment).packages))


def versions(allowed: list[str], left_out: Container[str] = NOT_FOR_SCORES) -> dict[str, str]:
    """Of the grader's own code, and of all that computes or draws."""
    engine = sorted(Path(__file__).parents[1].glob("[!.]*"))
    return {
        "mlgrader": _code_version([part for part in engine if part.name not in left_out]),
        "Python": platform.python_version(),
    } | {
        name: packages.version(name) or _code_version(packages.locations(name))
        for name in sorted({"numpy", "scipy", "hypothesis", *allowed})
    }


def assignment_files(assignment: Path) -> dict[str, Path]:
    """Those that grading may depend on, by relative path. They go wherever it is graded."""
    return {n: path for n, path in files_in(assignment).items() if n not in _NOT_FOR_GRADING}


def _hashes(assignment: Path) -> dict[str, str]:
    return {name: file_hash(path) for name, path in assignment_files(assignment).items()}


def _code_version(roots: list[Path]) -> str:
    roots = [root for root in roots if root.name != "__pycache__"]
    trees = [files_in(root) if root.is_dir() else {root.name: root} for root in roots]
    return digest(*({name: file_hash(path) for name, path in t.items()} for t in trees))[:16]


def _frozen(assignment: Path, given: Path | None, seed: str, avoid: Path | None) -> Path:
    """Its name ends in two digests: of all that is outside the assignment, and of its files."""
    settings = config.read(assignment)
    file = data.chosen(assignment, settings, given)
    drawn_with = versions(settings.packages, NOT_FOR_CASES)
    outside = digest(assignment.name, drawn_with, seed, file and (file.name, file_hash(file)))[:16]
    inside = digest(_hashes(assignment), avoid and avoid.name)[:16]
    path = folder() / "cases" / f"{assignment.name}-{outside}-{inside}.frozen"
    with contextlib.suppress(OSError):  # it is not drawn yet, or the cache can only be read
        os.utime(path)
    try:
        if not path.exists():
            others = _by_last_use(path.parent.glob(f"*-{outside}-*.frozen"))
            earlier = "" if avoid or not others else [*others][-1]
            _draw(path, assignment, file or "", seed, avoid or "", earlier)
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


def _by_last_use(paths: Iterable[Path]) -> dict[Path, float]:
    """Each with its time, oldest first."""
    used = {}
    for path in paths:
        with contextlib.suppress(FileNotFoundError):  # another run is tidying
            used[path] = path.stat().st_mtime
    return dict(sorted(used.items(), key=lambda item: item[1]))


def _forget_old(cases: Path) -> None:
    """Also the locks and half-written files that go with nothing that is kept."""
    used = _by_last_use(cases.iterdir())
    frozen = [path for path in used if path.suffix == ".frozen"]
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
