"""Drawing an assignment's cases: one pytest session, in which the reference plays the student."""

import contextlib
import inspect
import io
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from hypothesis.errors import Unsatisfiable
from msgspec import Struct, json, structs

from grader.assignment import answers, config, data, suite
from grader.assignment.modules import blame
from grader.assignment.suite import Call, Case, Check, KnownMistake, Suite, Variant
from grader.authoring import AnyFunction, Options, options_of
from grader.checking.drawing import draw
from grader.checking.student import Trusted
from grader.checking.trial import Body, Functions, Trial, body_of
from grader.errors import InputError
from grader.languages.adapter import Reply
from grader.values import wire

CHECK_SECONDS = 120  # to draw one check's cases


class Order(Struct):
    folder: str
    data: str | None
    seed: str
    out: str
    graded: str | None = None  # a frozen suite: draw the public checks, and none of its cases


def main() -> None:
    order = json.decode(sys.argv[1], type=Order)
    try:
        with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
            suite.save(Freezer(order).freeze(), Path(order.out))
    except InputError as error:
        print(error)
        sys.exit(2)


class Freezer:
    """A pytest plugin that records each check's cases where pytest would just run them."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._folder = Path(order.folder)
        self._config = config.read(self._folder)
        self._answers = answers.load(self._folder, self._config)
        self._questions = {question.id: question for question in self._config.questions}
        self._graded = suite.load(Path(order.graded)) if order.graded else None
        self._index: dict[Call, int] = {}
        self._recorded: dict[Call, bytes] = {}
        self._checks: dict[str, Check] = {}
        self._bodies: dict[str, Body] = {}
        self._errors: list[str] = []

    def freeze(self) -> Suite:
        self._run_pytest()
        checks = [check for check in self._checks.values() if check.cases]
        for check in checks:
            check.cases.sort(key=lambda case: len(case.values))
        if not self._graded:
            self._require_checks(checks)
        mistakes = [
            KnownMistake(
                m.id, m.function, m.hint, [self._observe(m.function, v) for v in m.variants]
            )
            for m in self._answers.mistakes
        ]
        functions = answers.functions(self._answers, self._config)
        for name, answer in {name: answer for (name, _), answer in self._recorded.items()}.items():
            if name in functions and isinstance(value := wire.decode(answer), tuple):
                functions[name] = structs.replace(functions[name], outputs=len(value))
        given = Path(self._order.data) if self._order.data else None
        return Suite(
            name=self._folder.name,
            config=self._config,
            data=data.description(self._folder, self._config, given),
            functions=functions,
            builds_on=answers.builds_on(self._folder, self._config),
            calls=list(self._index),
            answers=self._kept_answers(checks),
            checks=checks,
            mistakes=mistakes,
        )

    def _run_pytest(self) -> None:
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        os.environ.pop("PYTEST_ADDOPTS", None)
        folder = str(self._folder)
        options = [folder, "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
        options += ["--assert=plain", "--ignore", f"{folder}/alternatives", "--tb=short"]
        options += ["-p", "no:cacheprovider", "-p", "grader.pytest_plugin", "-p", "pytest_timeout"]
        options += [f"--timeout={CHECK_SECONDS}"]
        options += [f"--data={self._order.data}"] if self._order.data else []
        pytest.main(options, plugins=[self])
        if self._errors:
            raise InputError("\n".join(dict.fromkeys(self._errors)))

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        error = call.excinfo.value
        if isinstance(error, pytest.Collector.CollectError):
            error = error.__cause__ or error
        where = f"{node.path}: {getattr(node, 'originalname', node.name)}"
        if isinstance(error, Unsatisfiable):
            message = f"{where}: its strategy yields no case, or `assume` rejects them all."
        elif isinstance(error, pytest.FixtureLookupError):
            message = f"{where}: nothing gives it `{error.argname}`: no strategy, no fixture."
        elif isinstance(error, InputError):
            message = str(error)
        elif isinstance(error, AssertionError):
            message = (
                f"{where}: the reference fails this check.\n{blame(error, self._folder, node.path)}"
            )
        else:
            message = f"{blame(error, self._folder, node.path)} (in {node.name})"
        self._errors.append(message)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool:
        item, test = pyfuncitem, pyfuncitem.function
        options = self._options(item)
        if self._graded and not options.public:
            return True
        title = (inspect.getdoc(test) or item.originalname).partition("\n\n")[0]
        check = Check(
            module=item.path.stem,
            name=item.originalname,
            title=" ".join(title.split()).removesuffix("."),
            options=options,
            functions=[],
            cases=[],
        )
        check = self._checks.setdefault(check.id, check)  # parametrize gives many items
        body = self._bodies[check.id] = body_of(test)
        seen = {case.values for case in check.cases}

        def take(values: bytes) -> None:
            if values not in seen:
                self._record(check, body, values)
                seen.add(values)

        names = inspect.signature(test).parameters.keys() - {"student", "reference"}
        draw(test, self._order.seed, {name: item.funcargs[name] for name in sorted(names)}, take)
        if not (check.functions or self._graded):
            raise InputError(f"{item.path}: {check.name} calls none of the student's functions.")
        return True

    def _options(self, item: pytest.Function) -> Options:
        where, options = f"{item.path}: {item.originalname}", options_of(item.function)
        if options is None:
            raise InputError(f'{where} belongs to no question. Put @check("ID") above it.')
        if item.cls or item.path.parent != self._folder:
            raise InputError(f"{where} must be a plain function, in a file beside {config.FILE}.")
        if "student" not in item.fixturenames:
            raise InputError(f"{where} must take the argument `student`.")
        if options.question not in self._questions:
            raise InputError(
                f"{where} is a check of question {options.question}, which {config.FILE} does not "
                f"list. It has {', '.join(self._questions)}."
            )
        return options

    def _record(self, check: Check, body: Body, values: bytes) -> None:
        question = self._questions[check.options.question]
        references: list[Call] = []

        def ask(call: Call) -> Reply:
            return Reply(self._truth(call))

        def student(call: Call) -> Any:
            if call[0] not in question.functions:
                raise AttributeError(
                    f"{call[0]} is not a function of question {question.id}. Take it from "
                    "`reference`, so that one mistake costs points once."
                )
            return trial.student(call)

        def reference(call: Call) -> Any:
            references.append(call)
            return self._truth(call)

        trial = Trial(check.options, ask, self._truth)
        body(student=Functions(student), reference=Functions(reference), **wire.decode(values))
        calls = [call for call, _ in trial.calls]
        graded = self._graded.index if self._graded and check.options.weight else {}
        if any(call in graded for call in calls + references):
            return
        if calls:
            check.functions = list(dict.fromkeys([*check.functions, *(name for name, _ in calls)]))
            check.cases.append(Case(values, self._indices(calls), self._indices(references)))

    def _truth(self, call: Call) -> Any:
        if call not in self._recorded:
            answer = self._answers.function(call[0])(*wire.decode(call[1]))
            self._recorded[call] = wire.encode(answer)
        return wire.decode(self._recorded[call])

    def _indices(self, calls: list[Call]) -> list[int]:
        return [self._index.setdefault(call, len(self._index)) for call in calls]

    def _require_checks(self, checks: list[Check]) -> None:
        for question in self._config.questions:
            for name in question.functions:
                if not any(name in check.functions and check.options.weight for check in checks):
                    raise InputError(
                        f"{self._folder}: no check with any weight calls {name} (question "
                        f'{question.id}). Add one to a test_*.py, with @check("{question.id}").'
                    )

    def _observe(self, function: str, wrong: AnyFunction) -> Variant:
        """Run a wrong solution once, so that naming it later needs none of its source."""
        student = Trusted(vars(self._answers.reference) | {function: wrong})
        calls, variant = list(self._index), Variant({}, {})
        for check in self._checks.values():
            if function not in check.functions or not check.names_mistakes:
                continue
            for number, case in enumerate(check.cases):
                try:
                    trial = Trial(check.options, student.ask, self._truth)
                    failed = trial.run(self._bodies[check.id], case.values) is not None
                except Exception:
                    failed = True
                if failed:
                    variant.fails.setdefault(check.id, []).append(number)
                for index in case.student:
                    reply = student.ask(calls[index])
                    answer = None if reply.failure else wire.encode(reply.value, lossy=True)
                    if answer != self._recorded[calls[index]]:
                        variant.answers[index] = answer
        return variant

    def _kept_answers(self, checks: list[Check]) -> list[bytes]:
        """A public check of form keeps the form of the answer, and not the answer."""
        telling = {
            index
            for check in checks
            for case in check.cases
            for index in (case.student if check.options.weight else []) + case.reference
        }
        return [
            wire.encode(_blank(wire.decode(self._recorded[call])))
            if self._graded and index not in telling
            else self._recorded[call]
            for call, index in self._index.items()
        ]


def _blank(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_blank, value))
    if isinstance(value, dict):
        return {key: _blank(item) for key, item in value.items()}
    return np.zeros_like(value) if isinstance(value, np.ndarray) else type(value)()
