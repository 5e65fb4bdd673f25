import pytest

from grader.previews import Previews

QUESTIONS = ["1.1", "1.2a", "1.2b", "2.1", "2.2", "logProd"]


@pytest.fixture(scope="module")
def previews(tmp_path_factory):
    with Previews(tmp_path_factory.mktemp("cache"), QUESTIONS) as previews:
        yield previews


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
