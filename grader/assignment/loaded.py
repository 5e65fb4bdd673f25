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
    tests: dict[str, Any]  # by check id, as the author decorated them
    bodies: dict[str, Body]
    has_reference: bool  # a handout has none
    check_seconds: float  # of CPU, which one check may spend on one student's answers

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
    frozen, has_reference = suite.load(cases), reference.has_reference(folder)
    with ExitStack() as stack:
        if has_reference:
            from grader.assignment.drawing import our_settings  # a handout needs no Hypothesis

            stack.enter_context(our_settings())
        stack.enter_context(importing_from(folder))
        modules = {}
        for name in dict.fromkeys(check.module for check in frozen.checks):
            with Chance(suite.IMPORT_SEED):
                modules[name] = import_file(folder, folder / f"{name}.py")
    tests = {check.id: getattr(modules[check.module], check.name) for check in frozen.checks}
    bodies = {id: body_of(test) for id, test in tests.items()}
    check_seconds = max(60, 4 * frozen.config.limits.function_seconds)
    return LoadedAssignment(folder, frozen, tests, bodies, has_reference, check_seconds)
