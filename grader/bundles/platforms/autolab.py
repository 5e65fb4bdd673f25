"""Autolab's uploads: the job's two files, an assessment to import, and the image's Dockerfile."""

import io
import re
import shlex
import tarfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.assignment.config import Config
from grader.bundles.platforms.bundle import Bundle
from grader.errors import InputError
from grader.files import tar_of
from grader.reports.autolab import NOT_GRADED, result_line
from grader.text import points

SECONDS, MOST_SECONDS, MEMORY_MB = 180, 900, None


class Problem(NamedTuple):
    name: str
    description: str
    max_score: float
    optional: bool


def uploads(bundle: Bundle) -> dict[str, bytes]:
    name, config = bundle.suite.name, bundle.suite.config
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII) or name == "autograde":
        raise InputError(
            f"Autolab cannot have an assessment called {name}. Rename the folder: a letter, "
            "then letters, digits, _ or -."
        )
    problems = list(_problems(config))
    for problem, count in Counter(problem.name.lower() for problem in problems).items():
        if count > 1:
            raise InputError(f"two of Autolab's problems would be called {problem}. Change an id.")
    blank = shlex.quote(result_line({NOT_GRADED: 0}))
    job = {
        "autograde-Makefile": bundle.rendered("Makefile", blank=blank),
        "autograde.tar": tar_of(bundle.files()),
    }
    settings = bundle.rendered("assessment.yml", title=config.title or name, problems=problems)
    return {
        **job,
        f"{name}-autolab.tar": _assessment(name, {f"{name}.yml": settings, **job}),
        "Dockerfile": bundle.rendered("Dockerfile"),
    }


def spare_dockerfile(path: Path) -> None:
    """Of the uploads, only this one has a name that a course's own file may have."""
    if path.exists() and not path.read_bytes().startswith(b"# Tango's image for "):
        raise InputError(f"{path} exists and is not from a bundle. Choose another --out.")


def _problems(config: Config) -> Iterator[Problem]:
    """In the order of the gradebook's bulk import. Autolab lets a score pass its maximum."""
    for q in config.questions:
        for name, worth in [(q.id, q.points), (f"{q.id} written", q.manual)]:
            if worth and q.bonus:
                yield Problem(name, f"{q.title} (bonus, up to {points(worth)})", 0, optional=True)
            elif worth:
                yield Problem(name, q.title, worth, optional=False)
    yield Problem(NOT_GRADED, "A 0 here means that blank problems were not graded", 0, True)


def _assessment(name: str, files: dict[str, bytes]) -> bytes:
    """Autolab wants the folder's own entry, and wants it first."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        folder = tarfile.TarInfo(name)
        folder.type, folder.mode = tarfile.DIRTYPE, 0o755
        archive.addfile(folder)
        for path, content in files.items():
            member = tarfile.TarInfo(f"{name}/{path}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()
