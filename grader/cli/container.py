"""The grader in Docker: the commands that start it from outside, and its start inside."""

import os
import re
import shlex
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from msgspec import json

from grader import cli
from grader.sandbox.file_modes import closed_to_others

IMAGE = "mlgrader-cli"
# All that is mounted lies below a closed folder, since Docker Desktop ignores a mount's own modes.
_HOME = "/root"
_COURSE, _OUTSIDE, _CACHE = f"{_HOME}/course", f"{_HOME}/outside", f"{_HOME}/.cache"


def advice(arguments: Sequence[str], packages: Collection[str]) -> str:
    """How to run the same command in the image."""
    build = ["docker", "build", "--tag", IMAGE]
    if more := [name for name in packages if name.lower() not in ("numpy", "scipy")]:
        build += ["--build-arg", f"PACKAGES={' '.join(more)}"]
    mounts = [(Path.cwd(), _COURSE)]
    inside = [_as_seen_inside(argument, mounts) for argument in arguments]
    run = ["docker", "run", "--rm", "--network", "none", "--volume", f"{IMAGE}:{_CACHE}"]
    run += [word for here, there in mounts for word in ("--volume", f"{here}:{there}")]
    clone = _clone()
    return (
        "Or grade in Docker, confined and with no network"
        f"{' (these lines are for PowerShell)' if sys.platform == 'win32' else ''}.\n"
        f"Build the image once{'' if clone else ', in a clone of mlgrader'}:\n\n"
        f"  {_line([*build, str(clone or '.')])}\n\nThen run:\n\n"
        f"  {_line([*run, IMAGE, *inside])}"
    )


def _as_seen_inside(argument: str, mounts: list[tuple[Path, str]]) -> str:
    """A path outside the current folder is added to `mounts`."""
    option = named[0] if (named := re.match(r"--[\w-]+=", argument)) else ""
    given = Path(argument.removeprefix(option))
    if len(given.parts) < 2 and not given.exists():  # a word, or a new name in this folder
        return argument
    path, here = given.resolve(), Path.cwd()
    if here in path.parents:  # the folder itself has another name inside, and a name can matter
        return option + path.relative_to(here).as_posix()
    # Docker would make a folder in place of a file that is yet to be written.
    mounted = next(place for place in (path, *path.parents) if place.exists())
    mounts.append((mounted, there := f"{_OUTSIDE}/{len(mounts)}/{mounted.name}"))
    return option + "/".join([there, *path.relative_to(mounted).parts])


def _clone() -> Path | None:
    """The folder that pip installed from, if it is still there."""
    source = metadata.distribution("mlgrader").read_text("direct_url.json") or '{"url": ""}'
    folder = Path(url2pathname(urlsplit(json.decode(source)["url"]).path))
    return folder if folder.is_absolute() and (folder / "Dockerfile").is_file() else None


def _line(words: list[str]) -> str:
    if sys.platform != "win32":
        return shlex.join(words)
    plain = re.compile(r"[\w\\/:.=-]+").fullmatch
    return " ".join(w if plain(w) else "'{}'".format(w.replace("'", "''")) for w in words)


def main() -> None:
    """The image's entry point."""
    mounts = [Path(_COURSE), *Path(_OUTSIDE).glob("*/*")]
    roots_before = {path for mount in mounts for path in _owned_by_root(mount)}
    try:
        with closed_to_others(Path(_HOME)):
            cli.main()
    finally:
        # On a Linux host, what root has written would be closed to the user who asked for it.
        for mount in mounts:
            owner = mount.stat()
            for path in set(_owned_by_root(mount)) - roots_before:
                with suppress(OSError):
                    os.lchown(path, owner.st_uid, owner.st_gid)


def _owned_by_root(mount: Path) -> list[Path]:
    """None where the mount itself is root's, as it seems to be in Docker Desktop."""
    paths = mount.rglob("*") if mount.stat().st_uid else ()
    return [path for path in paths if not path.lstat().st_uid]


if __name__ == "__main__":
    main()
