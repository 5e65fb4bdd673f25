"""Lets plain pytest run an assignment's checks: on the reference, or on `--submission PATH`.

It is loaded into every pytest run, so what is slow to import waits until it is needed.
"""

import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

import pytest

from grader.assignment import config, data
from grader.assignment.answers import Answers
from grader.assignment.authors_code import importing_from
from grader.assignment.recorded import Recorded
from grader.assignment.reference import STARTER
from grader.errors import GraderError, InputError
from grader.freezing.fixtures import Deferred, arguments_of
from grader.scripts.script import Script, Side
from grader.scripts.steps import Ask


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mlgrader")
    group.addoption("--submission", type=Path, help="check this submission, not the reference")
    group.addoption("--data", type=Path, dest="grader_data", help="the assignment's data file")
    group.addoption("--unconfined", action="store_true", help="trust the submission")


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """These folders hold submissions, which may have tests of their own."""
    is_ours = (collection_path.parent / config.FILE).is_file()
    return (collection_path.name in ("alternatives", "solution", STARTER) and is_ours) or None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    folder = collector.path.parent
    if not (isinstance(collector, pytest.Module) and (folder / config.FILE).is_file()):
        return (yield)
    from grader.assignment.drawing import our_settings

    with our_settings(), importing_from(folder):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(
    fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
) -> Generator[None, Any, Any]:
    """A fixture that needs `student` is not run yet, or it would freeze the reference's answers."""
    needs = fixturedef.argnames if "grader_answers" in request.fixturenames else ()
    if not any(type(request.getfixturevalue(name)) is Deferred for name in needs):
        return (yield)
    from grader.assignment.drawing import replacing

    with replacing(fixturedef, "func", lambda **_: Deferred()):
        return (yield)


def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    """Each case gets a `student` and a `reference` of its own, as it does in grading."""
    __tracebackhide__ = True
    item = pyfuncitem
    if type(item.funcargs.get("student")) is not Deferred:
        return None
    from grader.assignment.drawing import each_case
    from grader.freezing.recording import Recorder

    private = cast(Answers, item.funcargs["grader_answers"])
    ask = cast(Ask | None, item.funcargs["grader_ask"])
    options, question = private.config.place_of(item.function, item.path)
    recorder = Recorder(private, lambda: private, None)
    check = recorder.add(item.path.stem, item.function, options)

    def run_case(values: bytes) -> None:
        __tracebackhide__ = True
        if (case := recorder.record(check, question, values)) and ask:
            recorded = Recorded(recorder, case, lambda: private)
            recorded.against(ask, check.options, private.kind_of).play(recorder.bodies[check.id])

    each_case(item.function, arguments_of(item), run_case)
    return True


@pytest.fixture(scope="module")
def student(grader_answers: Answers, grader_ask: Ask | None) -> Any:
    """The code under test."""
    return Deferred()


@pytest.fixture
def reference(grader_answers: Answers) -> Any:
    """The solution."""
    return Side(Script(grader_answers.local().ask, grader_answers.kind_of, b"fixture"))


@pytest.fixture(scope="module")
def data_file(request: pytest.FixtureRequest) -> Path:
    """The path of the assignment's data."""
    return _data_file(request.path.parent, request.config)


@cache
def _data_file(folder: Path, run: pytest.Config) -> Path:
    run.add_cleanup((scratch := tempfile.TemporaryDirectory()).cleanup)
    return data.provide(folder, config.read(folder), run.option.grader_data, Path(scratch.name))


@pytest.fixture(scope="module")
def grader_answers(request: pytest.FixtureRequest) -> Answers:
    with _exiting_on_error():
        return _answers(request.path.parent, request.config)


@cache
def _answers(folder: Path, run: pytest.Config) -> Answers:
    settings = config.read(folder)
    return Answers(folder, settings, data.beside_the_code(folder, settings, run.option.grader_data))


@pytest.fixture(scope="module")
def grader_ask(request: pytest.FixtureRequest) -> Iterator[Ask | None]:
    options, folder = request.config.option, request.path.parent
    if not options.submission:
        yield None
        return
    from grader import intake
    from grader.assignment.loaded import load_assignment
    from grader.freezing import store
    from grader.scoring.grader import Grader, open_sandbox

    with ExitStack() as stack:
        with _exiting_on_error():
            assignment = load_assignment(folder, store.graded(folder, options.grader_data))
            private, confined = [folder, store.folder()], not options.unconfined
            sandbox = open_sandbox(assignment, private, confined=confined)
            grader = stack.enter_context(Grader(assignment, sandbox))
            theirs = stack.enter_context(grader.student(intake.one(options.submission).read()))
        yield theirs.ask


@contextmanager
def _exiting_on_error() -> Iterator[None]:
    try:
        yield
    except (InputError, GraderError) as error:
        pytest.exit(str(error), returncode=2)
