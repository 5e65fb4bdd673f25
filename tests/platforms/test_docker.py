"""The image's entry point, on a kernel with no Landlock, as Docker Desktop's may be."""

import json
import os
import shutil

import pytest
from classroom import MOMENTS, RIGHT, ROOT, write
from imitation import USER, WITHOUT_LANDLOCK, Container, guards

# In /home, since the Python that the imitation borrows may lie in /root.
ENTRY = """
from grader.cli import container
container._HOME, container._COURSE = "/home", "/home/course"
container.main()
"""


@pytest.mark.slow
def test_code_is_held_and_the_results_are_the_users(tmp_path):
    image, course = Container(tmp_path), tmp_path / "home/course"
    shutil.copytree(ROOT / "grader", tmp_path / "engine/grader")
    shutil.copytree(MOMENTS, course / "reference/moments")
    attempts = ["open('/home/course/reference/moments/solution.py')", "open('/dev/shm/a', 'w')"]
    write(course, {"submissions/moments/ada/moments.py": RIGHT + guards(attempts)})
    os.chown(course, USER, USER)
    command = [*WITHOUT_LANDLOCK, "/opt/mlgrader/bin/python", "-c", ENTRY, "grade", "moments"]
    print(image.run(command, "/home/course", ["HOME=/home", "PYTHONPATH=/engine"]))
    results = course / "results/moments/results.json"
    assert json.loads(results.read_text())["submissions"][0]["score"] == 10
    assert (results.stat().st_uid, (course / "reference").stat().st_uid) == (USER, 0)
