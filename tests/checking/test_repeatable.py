"""A score depends on the code and the frozen cases, and on nothing else."""

import os
import subprocess
import sys

from classroom import grade, needs_confinement

CLASS = {
    "right": "",
    "wrong": "def mean(x): return np.median(x)",
    "random": "def largest(x): return max(x) + (np.random.rand() < 0.02)",
    "slow": """
        import time
        def largest(x):
            until = time.process_time() + (0.5 if max(x) > 100 else 0)
            while time.process_time() < until:
                pass
            return max(x)
    """,
}


def test_jobs_store_and_sandbox_change_nothing(tmp_path):
    cold = os.environ | {"MLGRADER_CACHE": str(tmp_path / "store")}
    first = grade(tmp_path / "first", CLASS, "--jobs", "2", env=cold)
    assert grade(tmp_path / "warm", CLASS, "--jobs", "1", env=cold) == first
    assert grade(tmp_path / "other-store", CLASS, "--jobs", "1", "--unconfined") == first


@needs_confinement
def test_a_busy_machine_costs_no_points(tmp_path):
    """Half a second of work, on a quarter of a core, takes longer than the limit of one second."""
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    grade(tmp_path / "warm-up", {"right": ""})
    spin = "import os, time; os.setsid(); end = time.time() + 120\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([*one_core, sys.executable, "-c", spin]) for _ in range(3)]
    try:
        assert grade(tmp_path, {"slow": CLASS["slow"]}, prefix=one_core)["slow"]["score"] == 10
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
