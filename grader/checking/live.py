"""The checks under plain pytest, where Hypothesis draws and shrinks as it goes."""

import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import structs

from grader import intake
from grader.assignment import answers, checks, config, data
from grader.assignment.suite import Call
from grader.authoring import AnyFunction
from grader.checking import store
from grader.checking.grading import confined
from grader.checking.student import Sandboxed, Student
from grader.checking.trial import Functions, Trial
from grader.languages.adapter import Reply, Rules
from grader.languages.file_selection import select_files
from grader.languages.known import LANGUAGES
from grader.sandbox.sandboxes import Unconfined
from grader.values import wire


class Live:
    def __init__(
        self, folder: Path, given: Path | None, submission: Path | None, unconfined: bool
    ) -> None:
        self._folder, self._given = folder, given
        self._config = config.read(folder)
        self._answers = answers.load(folder, self._config)
        self._functions = answers.functions(self._answers, self._config)
        self._stack = ExitStack()
        self._student = self._open(submission, unconfined) if submission else None

    def student(self, test: AnyFunction, path: Path) -> Functions:
        options, question = checks.options(test, path, self._config)
        ask = self._student.ask if self._student else lambda call: Reply(self._truth(call))

        def student(call: Call) -> Any:
            __tracebackhide__ = True
            checks.require_own(question, call[0], self._config)
            return Trial(options, ask, self._truth).student(call)

        return Functions(student)

    def reference(self) -> Functions:
        return Functions(self._truth)

    @cached_property
    def data_file(self) -> Path:
        scratch = self._stack.enter_context(tempfile.TemporaryDirectory())
        return data.provide(self._folder, self._config, self._given, Path(scratch))

    def close(self) -> None:
        self._stack.close()

    def _truth(self, call: Call) -> Any:
        name = call[0]
        value = wire.decode(wire.encode(self._answers.function(name)(*wire.decode(call[1]))))
        if isinstance(value, tuple) and name in self._functions:  # Octave must ask for each part
            self._functions[name] = structs.replace(self._functions[name], outputs=len(value))
        return value

    def _open(self, submission: Path, unconfined: bool) -> Student:
        functions = self._functions
        files = intake.one(submission).read()
        program = select_files(
            files, self._folder.name, [*functions.values()], [*LANGUAGES.values()]
        )
        packages = self._config.packages
        sandbox = Unconfined() if unconfined else confined(packages, [self._folder, store.folder()])
        self._stack.enter_context(sandbox)
        rules = Rules(functions, packages, self._config.limits)
        return self._stack.enter_context(Sandboxed(program, rules, sandbox))
