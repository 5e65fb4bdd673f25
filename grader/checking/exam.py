"""An assignment that is ready to grade with: its frozen cases, and the checks that judge them."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.assignment import answers, suite
from grader.assignment.answers import Answers
from grader.assignment.modules import import_file, importing_from
from grader.assignment.suite import Call, Case, Check, Suite
from grader.checking.trial import Answer, Ask, Body, Failure, Trial, body_of
from grader.errors import GraderError, InputError
from grader.values import wire
from grader.values.compare import same


@dataclass
class Exam:
    suite: Suite
    tests: dict[str, Any]  # by check id, as the author decorated them
    bodies: dict[str, Body]
    answers: Answers | None  # None in a handout

    def run(
        self, check: Check, case: Case, ask: Ask, reference: Answer | None = None
    ) -> Failure | None:
        def truth(call: Call) -> Any:
            index = self.suite.index.get(call)
            if index is None:
                return self._unrecorded(call, case)
            return wire.decode(self.suite.answers[index])

        return Trial(check.options, ask, truth).run(self.bodies[check.id], case.values, reference)

    def _unrecorded(self, call: Call, case: Case) -> Any:
        name, arguments = call[0], wire.decode(call[1])
        if self.answers:
            return wire.decode(wire.encode(self.answers.function(name)(*arguments)))
        # An argument that the check computes may round differently on this machine.
        for index in case.student + case.reference:
            other, recorded = self.suite.calls[index]
            if other == name and same(
                arguments, tuple(wire.decode(recorded)), rtol=1e-9, atol=1e-12
            ):
                return wire.decode(self.suite.answers[index])
        raise GraderError(f"no answer of {name} was recorded for this input")


def open_exam(folder: Path, cases: Path) -> Exam:
    """`cases` is a file from the store, or the one that the folder carries."""
    try:
        frozen = suite.load(cases)
    except (OSError, ValueError) as error:
        raise InputError(f"{cases} cannot be read ({error}). Delete or replace it.") from None
    private, settings = None, contextlib.ExitStack()
    if (folder / answers.SOLUTION).exists():
        from grader.checking.drawing import our_settings  # a handout needs no Hypothesis

        private = answers.load(folder, frozen.config)
        settings.enter_context(our_settings())
    with settings, importing_from(folder):
        tests = {
            check.id: getattr(import_file(folder, folder / f"{check.module}.py"), check.name)
            for check in frozen.checks
        }
    return Exam(frozen, tests, {id: body_of(test) for id, test in tests.items()}, private)
