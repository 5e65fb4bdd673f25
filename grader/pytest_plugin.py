"""Lets plain pytest run an assignment's checks: on the reference, or on `--submission PATH`.

It is loaded into every pytest run, so what is slow to import waits until it is needed.
"""

import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from grader.assignment import config, data
from grader.assignment.answers import Answers
from grader.assignment.authors_code import importing_from
from grader.assignment.case_run import Ask, CaseRun, Functions
from grader.assignment.suite import Call
from grader.errors import GraderError, InputError
from grader.languages.adapter import Reply


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mlgrader")
    group.addoption("--submission", type=Path, help="check this submission, not the reference")
    group.addoption("--data", type=Path, dest="grader_data", help="the assignment's data file")
    group.addoption("--unconfined", action="store_true", help="trust the submission")


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """An alternative is a submission, and may have tests of its own."""
    is_ours = (collection_path.parent / config.FILE).is_file()
    return (collection_path.name == "alternatives" and is_ours) or None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    folder = collector.path.parent
    if not (isinstance(collector, pytest.Module) and (folder / config.FILE).is_file()):
        return (yield)
    from grader.assignment.drawing import our_settings

    with our_settings(), importing_from(folder):
        return (yield)


@pytest.fixture
def student(request: pytest.FixtureRequest, grader_answers: Answers, grader_ask: Ask) -> Any:
    """The functions under test."""
    options, question = grader_answers.config.place_of(request.function, request.path)

    def call_student(call: Call) -> Any:
        __tracebackhide__ = True
        grader_answers.config.require_own(question, call[0])
        return CaseRun(options, grader_ask, grader_answers.truth).student(call)

    return Functions(call_student)


@pytest.fixture
def reference(grader_answers: Answers) -> Any:
    """The functions of solution.py."""
    return Functions(grader_answers.truth)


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
        return Answers(request.path.parent, config.read(request.path.parent))


@pytest.fixture(scope="module")
def grader_ask(request: pytest.FixtureRequest, grader_answers: Answers) -> Iterator[Ask]:
    options, folder = request.config.option, request.path.parent
    if not options.submission:
        yield lambda call: Reply(grader_answers.truth(call))
        return
    from grader import intake
    from grader.assignment.loaded import load_assignment
    from grader.freezing import store
    from grader.scoring.grader import Grader, open_sandbox

    with ExitStack() as stack:
        with _exiting_on_error():
            assignment = load_assignment(folder, store.graded(folder, options.grader_data))
            private, confined = [folder, store.folder()], not options.unconfined
            sandbox = open_sandbox(assignment.suite, private, confined=confined)
            grader = stack.enter_context(Grader(assignment, sandbox))
            theirs = stack.enter_context(grader.student(intake.one(options.submission).read()))
        yield theirs.ask


@contextmanager
def _exiting_on_error() -> Iterator[None]:
    try:
        yield
    except (InputError, GraderError) as error:
        pytest.exit(str(error), returncode=2)
