"""Lets plain pytest run an assignment's checks: on the reference, or on `--submission PATH`.

It is loaded into every pytest run, so it imports the engine only once it meets an assignment.
"""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from grader.checking.live import Live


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
    from grader.assignment.modules import importing_from
    from grader.checking.drawing import our_settings

    with our_settings(), importing_from(folder):
        return (yield)


@pytest.fixture(scope="session")
def grader_assignments() -> Iterator[dict[Path, "Live"]]:
    opened: dict[Path, Live] = {}
    yield opened
    for live in opened.values():
        live.close()


@pytest.fixture(scope="module")
def grader_assignment(
    request: pytest.FixtureRequest, grader_assignments: dict[Path, "Live"]
) -> "Live":
    from grader.checking.live import Live
    from grader.errors import GraderError, InputError

    folder, options = request.path.parent, request.config.option
    if folder not in grader_assignments:
        try:
            grader_assignments[folder] = Live(
                folder, options.grader_data, options.submission, options.unconfined
            )
        except (InputError, GraderError) as error:
            pytest.exit(str(error), returncode=2)
    return grader_assignments[folder]


@pytest.fixture
def student(request: pytest.FixtureRequest, grader_assignment: "Live") -> Any:
    """The functions under test."""
    return grader_assignment.student(request.function, request.path)


@pytest.fixture
def reference(grader_assignment: "Live") -> Any:
    """The functions of solution.py."""
    return grader_assignment.reference()


@pytest.fixture(scope="module")
def data_file(grader_assignment: "Live") -> Path:
    """The path of the assignment's data."""
    return grader_assignment.data_file
