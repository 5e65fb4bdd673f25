"""The pytest session that finds an assignment's checks, and gives their cases to a Recorder."""

import inspect
import os
from collections.abc import Generator
from contextlib import ExitStack, redirect_stderr
from io import StringIO
from pathlib import Path
from typing import Any, NoReturn

import pytest
from hypothesis.errors import Unsatisfiable, UnsatisfiedAssumption

from grader.assignment.authors_code import TooSlow, blame, require_distinct_names, time_limit
from grader.assignment.config import FILE
from grader.assignment.drawing import draw
from grader.assignment.reference import STARTER
from grader.assignment.suite import IMPORT_SEED, check_id
from grader.authoring import CheckOptions, options_of
from grader.errors import InputError
from grader.freezing.blind_spots import unseen_by
from grader.freezing.earlier import Earlier
from grader.freezing.fixtures import arguments_of
from grader.freezing.recording import NOTE, Recorder
from grader.scripts.chance import Chance
from grader.text import shortened
from grader.values import wire
from grader.values.wire import Link

CHECK_SECONDS = 120  # to draw one check's cases, unless it has a @pytest.mark.timeout


class Collector:
    """A pytest plugin that records each check's cases where pytest would just run them."""

    def __init__(self, recorder: Recorder, earlier: Earlier, seed: str, public: bool) -> None:
        self._folder, self._config = recorder.private.folder, recorder.private.config
        self._recorder, self._earlier = recorder, earlier
        self._seed, self._public = seed, public
        self._order: list[str] = []  # the checks' ids
        self._data: Path | None = None
        self._timer = ExitStack()
        self._error = ""  # the first one
        self._failure: tuple[BaseException, bytes] | None = None  # Hypothesis's last is its least

    def run(self, data: Path | None) -> None:
        """Raises InputError at the first error of the author's."""
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        os.environ.pop("PYTEST_ADDOPTS", None)
        folder, self._data = str(self._folder), data
        options = [folder, "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
        options += ["--assert=plain", "--tb=no", "--exitfirst", "--runxfail"]
        options += ["-p", "no:cacheprovider", "-p", "grader.pytest_plugin", "-p", "pytest_timeout"]
        options += [f"--timeout={CHECK_SECONDS}", *([f"--data={data}"] if data else [])]
        with redirect_stderr(StringIO()) as complaint:  # of a conftest.py, which no hook hears of
            status = pytest.main(options, plugins=[self])
        if self._error or status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            raise InputError(self._error or f"{folder}: pytest stopped. {complaint.getvalue()}")
        for path in sorted(self._folder.glob("test_*.py")):
            require_distinct_names(path)
        self._recorder.finish(dict.fromkeys(self._order))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        with time_limit(CHECK_SECONDS), Chance(IMPORT_SEED):
            return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str, obj: Any) -> None:
        """pytest would pass over a check with another name, and say nothing."""
        if isinstance(options_of(obj), CheckOptions) and not name.startswith("test"):
            raise InputError(f"{collector.path}: the check {name} must be named test_{name}.")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """A check that is unchanged is not run, and so neither are its fixtures."""
        tests = [item for item in items if isinstance(item, pytest.Function)]
        self._order = [check_id(item.path.stem, item.function.__name__) for item in tests]
        plain = (item for item in tests if not item.cls and item.path.parent == self._folder)
        taken = {item for item in plain if self._earlier.take_check(item.path, item.function)}
        items[:] = [item for item in items if item not in taken]

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_set_timer(self, settings: Any) -> bool:
        """Hypothesis would take pytest-timeout's own error for a failure, and try again."""
        self._timer.enter_context(time_limit(settings.timeout, "wall"))
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_cancel_timer(self) -> bool:
        self._timer.close()
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if any("empty parameter set" in m.kwargs.get("reason", "") for m in item.own_markers):
            raise Unsatisfiable

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool:
        item, test = pyfuncitem, pyfuncitem.function
        options, question = self._config.place_of(test, item.path)
        if item.cls or item.path.parent != self._folder:
            _refuse(item, f"must be a plain function, in a file beside {FILE}")
        if "student" not in item.fixturenames:
            if hasattr(test, "hypothesis") and "kwargs" in inspect.signature(test).parameters:
                test()  # @given was misused, and left a stand-in that says how
            _refuse(item, "must take the argument `student`")
        if "data_file" in inspect.signature(test).parameters:
            _refuse(item, "takes `data_file`. Read it in a fixture, and take what that returns")
        if "request" in inspect.signature(test).parameters:
            _refuse(item, "takes `request`, which only a fixture may")
        if unseen := unseen_by(test):
            _refuse(
                item,
                f"counts on {unseen}, and a check cannot see that. Judge a value that is "
                "returned, or ask for a program",
            )
        if self._public and not options.public:
            return True
        digest = self._earlier.digests.of(item.path, test.__name__)
        check = self._recorder.add(item.path.stem, test, options, digest)
        seen = {case.values for case in check.cases}

        def take(values: bytes) -> None:
            if values in seen:
                return
            try:
                self._recorder.record(check, question, values)
            except UnsatisfiedAssumption:
                raise
            except BaseException as error:
                self._failure = error, values
                raise
            seen.add(values)

        fixed = arguments_of(item)
        if options.public and "parameter" in {v.kind for v in fixed.values() if type(v) is Link}:
            _refuse(item, "is public, so `parametrize` may give it only plain data")
        draw(test, self._seed, fixed, take)
        if not (check.functions or self._public):
            advice = " Take those of other questions from `reference`" * bool(check.set_up)
            _refuse(item, f"calls none of question {question.id}'s functions.{advice}".rstrip("."))
        return True

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        error, values = self._failure or (call.excinfo.value, b"")
        lines = [self._explained(error, node)]
        held = wire.decode(values) if values and not isinstance(error, InputError) else {}
        if case := {name: value for name, value in held.items() if type(value) is not Link}:
            shown = ", ".join(f"{name}={value!r}" for name, value in case.items())
            lines.append(f"The case: {shortened(' '.join(shown.split()), 300)}")
        if self._data and "data_file" in getattr(node, "fixturenames", ()):
            lines.append(f"The data file: {self._data}")
        self._error = self._error or "\n".join(lines)

    def _explained(self, error: BaseException, node: pytest.Item) -> str:
        if isinstance(error, pytest.Collector.CollectError):
            error = error.__cause__ or error
        name = getattr(node, "originalname", "")
        where, place = f"{node.path}: {name}", blame(error, self._folder, node.path)
        notes = [note for note in getattr(error, "__notes__", []) if note.startswith(NOTE)]
        match error:
            case InputError():
                return str(error)
            case Unsatisfiable():
                return f"{where} gets no case: its strategy yields none, or `assume` rejects all."
            case pytest.FixtureLookupError():
                return f"{where} takes `{error.argname}`, which no strategy or fixture gives."
            case AssertionError() | pytest.fail.Exception() if self._failure:
                return "\n".join([f"{where} fails on the reference itself.", place, *notes])
            case _ if notes:
                return "\n".join([place, *notes])
            case ModuleNotFoundError() if any((self._folder / STARTER).glob(f"{error.name}*")):
                return f"{place}\nTake what the starter defines from `student` or `reference`."
            case TooSlow() if name:
                return f"{where} does not end.\n{place}"
        return f"{place}\nThe check: {name}" if name else place


def _refuse(item: pytest.Function, why: str) -> NoReturn:
    raise InputError(f"{item.path}: {item.originalname} {why}.")
