"""An assignment that is ready to grade with: its frozen cases, and the checks that judge them."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.assignment import suite
from grader.assignment.answers import SOLUTION, Answers
from grader.assignment.authors_code import import_file, importing_from
from grader.assignment.case_run import Ask, Body, CaseRun, Failure, body_of
from grader.assignment.suite import Call, Case, Check, Suite
from grader.errors import GraderError
from grader.values import wire
from grader.values.compare import Comparison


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
        return Answers(self.folder, self.suite.config)

    def run(self, check: Check, case: Case, ask: Ask) -> Failure | None:
        def truth(call: Call) -> Any:
            index = self.suite.index.get(call)
            if index is None:
                return self._unrecorded(call, case)
            return wire.decode(self.suite.answers[index])

        return CaseRun(check.options, ask, truth).run(self.bodies[check.id], case.values)

    def _unrecorded(self, call: Call, case: Case) -> Any:
        if self.has_reference:
            return self.answers.truth(call)
        # An argument that the check computes may round differently on this machine.
        wanted = Comparison(None, tuple(wire.decode(call[1])), rtol=1e-9, atol=1e-12)
        for index in case.student + case.reference:
            name, recorded = self.suite.calls[index]
            if name == call[0] and wanted.accepts(wire.decode(recorded)):
                return wire.decode(self.suite.answers[index])
        raise GraderError(f"no answer of {call[0]} was recorded for this input")


def load_assignment(folder: Path, cases: Path) -> LoadedAssignment:
    """`cases` is a file from the store, or the one that the folder carries."""
    frozen, has_reference = suite.load(cases), (folder / SOLUTION).exists()
    with ExitStack() as stack:
        if has_reference:
            from grader.assignment.drawing import our_settings  # a handout needs no Hypothesis

            stack.enter_context(our_settings())
        stack.enter_context(importing_from(folder))
        tests = {
            check.id: getattr(import_file(folder, folder / f"{check.module}.py"), check.name)
            for check in frozen.checks
        }
    bodies = {id: body_of(test) for id, test in tests.items()}
    check_seconds = max(60, 4 * frozen.config.limits.function_seconds)
    return LoadedAssignment(folder, frozen, tests, bodies, has_reference, check_seconds)
