import tarfile
from pathlib import Path

import pytest
from classroom import grader

REFERENCE = Path(__file__).parents[2] / "reference"


@pytest.fixture(scope="session")
def handout_of(tmp_path_factory):
    """The handout of an assignment under reference/, built once."""
    out = tmp_path_factory.mktemp("handouts")

    def built(name):
        if not (out / f"{name}.tar").exists():
            done = grader("handout", REFERENCE / name, "--out", out)
            assert done.returncode == 0, done.stderr
        return out / f"{name}.tar"

    return built


@pytest.fixture
def unpack(tmp_path):
    def unpacked(archive):
        with tarfile.open(archive) as members:
            members.extractall(tmp_path / "my work", filter="data")
        return tmp_path / "my work" / f"{archive.stem}-handout"

    return unpacked


@pytest.fixture
def top(handout_of, unpack):
    """An unpacked handout of hw2."""
    return unpack(handout_of("hw2"))


@pytest.fixture
def answer(top):
    """Put the right answer in that handout, with other code after it."""

    def write(changes=""):
        right = (REFERENCE / "hw2" / "solution.py").read_text()
        (top / "hw2" / "hw2.py").write_text(f"{right}\n{changes}\n", "utf-8")

    return write
