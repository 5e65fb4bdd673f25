"""The engine and the packages that it needs, for machines that reach no copy of the course."""

import base64
import hashlib
import io
import py_compile
import re
import sys
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Mapping
from importlib import metadata
from itertools import filterfalse
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from grader.errors import GraderError

_WHEEL = "Wheel-Version: 1.0\nGenerator: mlgrader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The template of `grader new` holds a solution, which a course may have kept as its own.
_LEFT_OUT = re.compile(r"/\.|/__pycache__/|^grader/template/")
_ENGINE = "mlgrader"
_IN_NO_EXTRA = re.compile(r"Requires-Dist: (?!.*\bextra ==)")
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def wheel() -> tuple[str, bytes]:
    """Its file name and content. Not by the `wheel` library, which stamps the time of day."""
    return f"mlgrader-{metadata.version(_ENGINE)}-py3-none-any.whl", zip_of(files())


def zip_of(contents: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """An archive that depends on nothing but its arguments."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode is ignored
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def files() -> dict[str, bytes]:
    """Those of a student's wheel of the running code, however that was installed."""
    distribution, root = metadata.distribution(_ENGINE), Path(__file__).parents[1]
    paths = {path.relative_to(root.parent).as_posix(): path for path in sorted(root.rglob("*"))}
    found = {n: p.read_bytes() for n, p in paths.items() if p.is_file() and not _LEFT_OUT.search(n)}
    info = f"mlgrader-{distribution.version}.dist-info"
    # Only the headers: the rest is the course's own README.
    lines = (distribution.read_text("METADATA") or "").partition("\n\n")[0].splitlines()
    lines = [*filterfalse(_IN_NO_EXTRA.match, lines), f"Requires-Dist: {_ENGINE}[student]"]
    headers = "\n".join(lines)
    found[f"{info}/METADATA"], found[f"{info}/WHEEL"] = f"{headers}\n".encode(), _WHEEL.encode()
    found[f"{info}/entry_points.txt"] = (distribution.read_text("entry_points.txt") or "").encode()
    rows = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in found.items()]
    return found | {f"{info}/RECORD": "\n".join([*rows, f"{info}/RECORD,,\n"]).encode()}


def compiled() -> dict[str, bytes]:
    """`files`, with their bytecode. A platform has our Python, and keeps nothing between jobs."""
    found, root = files(), Path(__file__).parents[2]
    by_hash = py_compile.PycInvalidationMode.CHECKED_HASH  # an archive keeps no times
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "made.pyc")
        for path in [PurePosixPath(name) for name in found if name.endswith(".py")]:
            py_compile.compile(str(root / path), str(made), str(path), True, 0, by_hash)
            cached = f"{path.parent}/__pycache__/{path.stem}.{sys.implementation.cache_tag}.pyc"
            found[cached] = made.read_bytes()
    return found


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def needs(extra: str) -> list[Requirement]:
    """One of the lists in pyproject.toml, as it holds on Linux."""
    listed = map(Requirement, metadata.requires(_ENGINE) or [])
    found = [n for n in listed if n.marker and n.marker.evaluate(_LINUX | {"extra": extra})]
    if not found:
        raise GraderError("mlgrader has changed since it was installed. Install it again.")
    return found


def requirements(modules: Iterable[str]) -> list[str]:
    """For a platform's job and these top-level modules, with all that they need on Linux."""
    known = metadata.packages_distributions()
    named = {name for module in modules for name in known.get(module, [])} - {_ENGINE}
    waiting = [*needs("student"), *needs("platform"), *map(Requirement, named)]
    pins: dict[str, str] = {}
    while waiting:
        need = waiting.pop()
        if (name := canonicalize_name(need.name)) in pins:
            continue
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:  # only Linux needs it, and this is not Linux
            pins[name] = f"{name}{need.specifier}"
            continue
        pins[name] = f"{name}=={Version(distribution.version).public}"
        listed = map(Requirement, distribution.requires or [])
        waiting += [n for n in listed if not n.marker or n.marker.evaluate(_LINUX | {"extra": ""})]
    return [pins[name] for name in sorted(pins)]
