"""Lets plain pytest run an assignment's checks: on the reference, or on `--submission PATH`.

It is loaded into every pytest run, so it imports the engine only once it meets an assignment.
"""

import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from grader.errors import GraderError, InputError

if TYPE_CHECKING:
    from grader.assignment.answers import Answers
    from grader.assignment.case_run import Ask


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mlgrader")
    group.addoption("--submission", type=Path, help="check this submission, not the reference")
    group.addoption("--data", type=Path, dest="grader_data", help="the assignment's data file")
    group.addoption("--unconfined", action="store_true", help="trust the submission")


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """An alternative is a submission, and may have tests of its own."""
    is_ours = (collection_path.parent / "assignment.toml").is_file()
    return (collection_path.name == "alternatives" and is_ours) or None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    folder = collector.path.parent
    if not (isinstance(collector, pytest.Module) and (folder / "assignment.toml").is_file()):
        return (yield)
    from grader.assignment.drawing import our_settings
    from grader.assignment.modules import importing_from

    with our_settings(), importing_from(folder):
        return (yield)


@pytest.fixture
def student(request: pytest.FixtureRequest, grader_answers: "Answers", grader_ask: "Ask") -> Any:
    """The functions under test."""
    from grader.assignment.case_run import CaseRun, Functions
    from grader.assignment.suite import Call

    options, question = grader_answers.config.place_of(request.function, request.path)

    def call_student(call: Call) -> Any:
        __tracebackhide__ = True
        grader_answers.config.require_own(question, call[0])
        return CaseRun(options, grader_ask, grader_answers.truth).student(call)

    return Functions(call_student)


@pytest.fixture
def reference(grader_answers: "Answers") -> Any:
    """The functions of solution.py."""
    from grader.assignment.case_run import Functions

    return Functions(grader_answers.truth)


@pytest.fixture(scope="module")
def data_file(request: pytest.FixtureRequest, grader_data_files: dict[Path, Path]) -> Path:
    """The path of the assignment's data."""
    from grader.assignment import config, data

    if (folder := request.path.parent) not in grader_data_files:
        scratch = tempfile.TemporaryDirectory()
        request.config.add_cleanup(scratch.cleanup)
        given = request.config.option.grader_data
        path = data.provide(folder, config.read(folder), given, Path(scratch.name))
        grader_data_files[folder] = path
    return grader_data_files[folder]


@pytest.fixture(scope="session")
def grader_data_files() -> dict[Path, Path]:
    return {}


@pytest.fixture(scope="module")
def grader_answers(request: pytest.FixtureRequest) -> "Answers":
    from grader.assignment import answers, config

    with _exiting_on_error():
        return answers.load(request.path.parent, config.read(request.path.parent))


@pytest.fixture(scope="module")
def grader_ask(request: pytest.FixtureRequest, grader_answers: "Answers") -> Iterator["Ask"]:
    from grader.languages.adapter import Reply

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
