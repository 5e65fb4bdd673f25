"""An assignment that is ready to grade with: its frozen cases, and the checks that judge them."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.assignment import reference, suite
from grader.assignment.answers import Answers
from grader.assignment.arguments import Body, body_of
from grader.assignment.authors_code import import_file, importing_from
from grader.assignment.judging import Failure
from grader.assignment.recorded import Recorded
from grader.assignment.suite import Case, Check, Suite
from grader.scripts.chance import Chance
from grader.scripts.steps import Ask


@dataclass
class LoadedAssignment:
    folder: Path
    suite: Suite
    has_reference: bool  # a handout has none
    check_seconds: float  # of CPU, which one check may spend on one student's answers

    def import_checks(self) -> None:
        """Now, and not at their first use. It is slow, and may raise InputError."""
        self.bodies  # noqa: B018

    @cached_property
    def tests(self) -> dict[str, Any]:
        """By check id, as the author decorated them."""
        with ExitStack() as stack:
            if self.has_reference:
                from grader.assignment.drawing import our_settings  # a handout needs no Hypothesis

                stack.enter_context(our_settings())
            stack.enter_context(importing_from(self.folder))
            modules = {}
            for name in dict.fromkeys(check.module for check in self.suite.checks):
                with Chance(suite.IMPORT_SEED):
                    modules[name] = import_file(self.folder, self.folder / f"{name}.py")
        return {check.id: getattr(modules[check.module], check.name) for check in self.suite.checks}

    @cached_property
    def bodies(self) -> dict[str, Body]:
        return {id: body_of(test) for id, test in self.tests.items()}

    @cached_property
    def answers(self) -> Answers:
        return Answers(self.folder, self.suite.config, self.suite.course.data)

    def run(self, check: Check, case: Case, ask: Ask, salt: bytes = b"") -> Failure | None:
        """`salt` gives both sides other random numbers than those that they are graded with."""
        private = (lambda: self.answers) if self.has_reference else None
        recorded = Recorded(self.suite, case, private)
        run = recorded.against(ask, check.options, self.suite.kinds.get, salt)
        return run.run(self.bodies[check.id])


def load_assignment(folder: Path, cases: Path) -> LoadedAssignment:
    """`cases` is a file from the store, or the one that the folder carries."""
    frozen = suite.load(cases)
    check_seconds = max(60, 4 * frozen.config.limits.function_seconds)
    return LoadedAssignment(folder, frozen, reference.has_reference(folder), check_seconds)
