"""The uploads for Autolab and Gradescope. They hold the answers, so they are for staff."""

import ast
import re
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.assignment import excerpts, suite
from grader.assignment.config import Config
from grader.bundles import engine, job
from grader.bundles.rendering import render
from grader.errors import InputError
from grader.files import tar_of
from grader.freezing import store
from grader.gradebook import autolab_problems
from grader.languages.python import packages
from grader.reports.platforms import autolab_line, gradescope_failure
from grader.startup import REPEATABLE
from grader.text import points


class Bundle:
    def __init__(self, folder: Path, data: Path | None, terms: job.Terms) -> None:
        self._folder, self.terms = folder, terms
        self._cases = store.graded(folder, data)
        self.suite = suite.load(self._cases)
        if terms.last_call(self.suite.config.limits) <= 0:
            raise InputError(
                f"a job of {terms.seconds} s leaves no time to grade, since one call may take "
                f"{self.suite.config.limits.call_seconds:g} s. Raise --timeout."
            )

    def files(self) -> dict[str, bytes]:
        """The engine is unpacked, so that running it takes no install and no new image."""
        return {
            **{f"engine/{name}": content for name, content in engine.compiled().items()},
            **{f"{job.ASSIGNMENT}/{name}": content for name, content in self._assignment.items()},
            f"{job.ASSIGNMENT}/{suite.FILE}": self._cases.read_bytes(),
            job.TERMS: msgspec.json.encode(self.terms),
        }

    def rendered(self, template: str, **values: object) -> bytes:
        return render(
            template,
            name=self.suite.name,
            terms=self.terms,
            python=f"{sys.version_info.major}.{sys.version_info.minor}",
            requirements=self._requirements,
            environment=REPEATABLE,
            **values,
        )

    def advice(self) -> str:
        """What the instructor has to know, and to set on the platform."""
        terms, config = self.terms, self.suite.config
        memory = f" and {terms.memory_mb} MB" if terms.memory_mb else ""
        lines = [
            "Keep this from students: it holds the solution"
            + (f", and cases drawn from {self.suite.data}." if self.suite.data else "."),
            f"The automatic points are {points(config.max_score)}, without any bonus.",
            f"Give each job at least {terms.seconds} s{memory} on the platform.",
        ]
        if (room := terms.fitted(config.limits).memory_mb) < config.limits.memory_mb:
            lines.append(
                f"That leaves student code {room} MB, not the assignment's "
                f"{config.limits.memory_mb}. For all of it, give jobs "
                f"{config.limits.memory_mb + job.RESERVED_MB} MB or more, and say so with --memory."
            )
        return "\n".join(lines)

    @cached_property
    def _assignment(self) -> dict[str, bytes]:
        files = store.assignment_files(self._folder)
        return {name: path.read_bytes() for name, path in files.items()}

    @cached_property
    def _requirements(self) -> list[str]:
        modules = set[str]()
        for name, content in self._assignment.items():
            if name.endswith(".py") and not name.startswith(
                ("alternatives/", "starter/", "experiments.py")
            ):
                with suppress(SyntaxError):  # then no check imports it
                    modules |= excerpts.imported(ast.parse(content).body)
        own = {part.removesuffix(".py") for name in self._assignment for part in Path(name).parts}
        allowed = [
            module for name in self.suite.config.packages for module in packages.modules(name)
        ]
        return engine.requirements(modules - own | {*allowed})


class Problem(NamedTuple):
    name: str
    description: str
    max_score: float
    optional: bool


def _for_autolab(bundle: Bundle) -> dict[str, bytes]:
    name, config = bundle.suite.name, bundle.suite.config
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII) or name == "autograde":
        raise InputError(
            f"Autolab cannot have an assessment called {name}. Rename the folder: a letter, "
            "then letters, digits, _ or -."
        )
    problems = sorted(_problems(config), key=lambda each: autolab_problems.by_name(each.name))
    for problem, count in Counter(problem.name.lower() for problem in problems).items():
        if count > 1:
            raise InputError(f"two of Autolab's problems would be called {problem}. Change an id.")
    blank = shlex.quote(autolab_line({}))
    job = {
        "autograde-Makefile": bundle.rendered("Makefile", blank=blank),
        "autograde.tar": tar_of(bundle.files()),
    }
    settings = bundle.rendered("assessment.yml", title=config.title or name, problems=problems)
    folder = {"": b"", f"{name}.yml": settings, **job}  # Autolab wants the folder's own entry first
    assessment = tar_of({f"{name}/{path}": content for path, content in folder.items()})
    return job | {f"{name}-autolab.tar": assessment, "Dockerfile": bundle.rendered("Dockerfile")}


def spare_dockerfile(path: Path) -> None:
    """Of the uploads, only this one has a name that a course's own file may have."""
    if path.exists() and not path.read_bytes().startswith(b"# Tango's image for "):
        raise InputError(f"{path} exists and is not from a bundle. Choose another --out.")


def _problems(config: Config) -> Iterator[Problem]:
    """Autolab lets a score pass its maximum."""
    for q in config.questions:
        for name, worth in [(q.id, q.points), (autolab_problems.written(q.id), q.manual)]:
            if worth and q.bonus:
                yield Problem(name, f"{q.title} (bonus, up to {points(worth)})", 0, optional=True)
            elif worth:
                yield Problem(name, q.title, worth, optional=False)
    yield Problem(autolab_problems.FEEDBACK, "Worth nothing. Open it to read the feedback", 0, True)


def _for_gradescope(bundle: Bundle) -> dict[str, bytes]:
    unscored = gradescope_failure("The grader failed, or ran out of time. Tell the course staff.")
    scripts = {
        "setup.sh": bundle.rendered("setup.sh"),
        "run_autograder": bundle.rendered("run_autograder", unscored=shlex.quote(unscored)),
    }
    files = scripts | {"requirements.txt": bundle.rendered("requirements.txt")} | bundle.files()
    return {f"{bundle.suite.name}-gradescope.zip": engine.zip_of(files, executable=scripts)}


class Platform(NamedTuple):
    uploads: Callable[[Bundle], dict[str, bytes]]
    seconds: int  # for a job, unless its settings say otherwise
    most_seconds: int
    memory_mb: int | None


PLATFORMS = {
    "autolab": Platform(_for_autolab, 180, 900, None),
    "gradescope": Platform(_for_gradescope, 600, 2400, 768),
}
