"""What every platform gets: the assignment, its frozen cases, the engine and a job's terms."""

import ast
import io
import json
import sys
import zipfile
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.assignment import excerpts, suite
from grader.bundles.engine import engine_wheel
from grader.bundles.platforms import job, pins
from grader.errors import InputError
from grader.freezing import store
from grader.sandbox.launch import REPEATABLE
from grader.text import points

_TEMPLATES = Environment(
    loader=PackageLoader("grader.bundles.platforms"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["quoted"] = partial(json.dumps, ensure_ascii=False)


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
        with zipfile.ZipFile(io.BytesIO(engine_wheel()[1])) as wheel:
            engine = {f"engine/{name}": wheel.read(name) for name in wheel.namelist()}
        return {
            **engine,
            **{f"{job.ASSIGNMENT}/{name}": content for name, content in self._assignment.items()},
            f"{job.ASSIGNMENT}/{suite.FILE}": self._cases.read_bytes(),
            job.TERMS: msgspec.json.encode(self.terms),
        }

    def rendered(self, template: str, **values: object) -> bytes:
        text = _TEMPLATES.get_template(f"{template}.jinja").render(
            name=self.suite.name,
            terms=self.terms,
            python=f"{sys.version_info.major}.{sys.version_info.minor}",
            requirements=self._requirements,
            environment=REPEATABLE,
            **values,
        )
        return text.encode()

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
            if name.endswith(".py") and not name.startswith(("alternatives/", "experiments.py")):
                with suppress(SyntaxError):  # then no check imports it
                    modules |= excerpts.imported(ast.parse(content).body)
        own = {Path(name).parts[0].removesuffix(".py") for name in self._assignment}
        return pins.requirements(modules - own | {*self.suite.config.packages})
