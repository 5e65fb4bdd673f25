import shutil
from pathlib import Path

import pytest
from batch.tiny import Course

import grader


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Course(tmp_path)
    monkeypatch.setenv("SIGNS", str(course.signs))
    return course


@pytest.fixture
def other_engine(tmp_path):
    """The environment of a grader that differs from this one by a line."""
    copy = tmp_path / "engine" / "grader"
    shutil.copytree(Path(grader.__file__).parent, copy)
    with (copy / "text.py").open("a") as file:
        file.write("CHANGED = True\n")
    return {"PYTHONPATH": str(copy.parent)}
