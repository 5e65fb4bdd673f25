"""A score depends on the code and the frozen cases, and on nothing else."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from classroom import LINUX, failed, grade, needs_confinement, needs_octave, parts, score

from grader.sandbox.launch import Limits

WORK = """
import time
def work(x):
    until = time.thread_time() + (0.5 if max(x) > 100 else 0)
    while time.thread_time() < until:
        pass
    return max(x)
"""
IN_A_THREAD = """
from concurrent.futures import ThreadPoolExecutor
def largest(x):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work, x).result()
"""


@pytest.mark.slow
def test_jobs_store_and_sandbox_change_nothing(tmp_path):
    students = {
        "right": "",
        "wrong": "def mean(x): return np.median(x)",
        "random": "def largest(x): return max(x) + (np.random.rand() < 0.2)",
    }
    cold = os.environ | {"MLGRADER_CACHE": str(tmp_path / "store")}
    first = grade(tmp_path / "first", students, "--jobs", "2", env=cold)
    assert grade(tmp_path / "other-store", students, "--jobs", "1", "--unconfined") == first


@pytest.mark.parametrize(
    "number",
    [
        "np.random.default_rng().random()",
        "np.random.RandomState().rand()",
        "np.random.seed() or np.random.rand()",
        "random.Random().random()",
        "random.seed() or random.random()",
        "random.SystemRandom().random()",
        "int.from_bytes(os.urandom(4))",
        "uuid.uuid4().int % 10**6",
        "hash('word') % 10**6",
    ],
)
def test_every_source_of_chance_gives_the_same_numbers_each_time(number):
    code = f"import os, random, uuid\ndef largest(x): return max(x) + 1 + ({number})"
    first, second = (score(f"{code}  # {n}", only=["4"])["4"] for n in range(2))
    assert first["status"] == "wrong" and first == second


@needs_octave
@pytest.mark.parametrize("seeding", ["", "rand('state', 'reset');", "rng('shuffle');"])
def test_octave_draws_the_same_numbers_each_time(seeding):
    code = f"function m = largest(x)\n  {seeding}\n  m = max(x) + 1 + sum(rand(1, 2));\nend\n"
    first, second = (score({"largest.m": f"{code}% {n}"}, only=["4"])["4"] for n in range(2))
    assert first["status"] == "wrong" and first == second


def test_two_generators_still_differ():
    draw = "np.random.default_rng().random()"
    assert not failed(score(f"def largest(x): return max(x) + ({draw} == {draw})"))


@pytest.mark.slow
@needs_confinement
@pytest.mark.parametrize("caller", ["largest = work", IN_A_THREAD], ids=["plain", "in-a-thread"])
def test_a_busy_machine_costs_no_points(caller):
    """Half a second of work, on a quarter of a core, takes longer than the limit of one second."""
    core = {min(os.sched_getaffinity(0))}
    assert score("")["score"] == 10  # so that the cases are drawn on a quiet machine
    spin = "import os, time; os.setsid(); end = time.time() + 120\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(4)]
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, core)
        with pinned(core):
            assert score(WORK + caller, only=["4"], confined=False)["4"]["score"] == 1
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@contextmanager
def pinned(cores):
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("pool", ["futures.ThreadPoolExecutor(64)", "pool.ThreadPool(8)"])
def test_threads_up_to_the_limit_cost_no_memory(pool):
    code = f"""
    import threading
    from concurrent import futures
    from multiprocessing import pool
    threads = {pool}
    size = getattr(threads, "_max_workers", 8)
    together = threading.Barrier(size)
    def work(x):
        together.wait()
        return max(x) + (np.zeros((70, 70)) @ np.zeros((70, 70))).sum()
    def largest(x):
        return list(threads.map(work, [x] * size, **({{}} if size > 8 else {{"chunksize": 1}})))[0]
    """
    assert not failed(score(code, limits=Limits(memory_mb=64)))


def test_pools_that_are_dropped_do_not_add_up():
    code = """
    from concurrent.futures import ThreadPoolExecutor
    def largest(x): return max(ThreadPoolExecutor(40).map(max, [x] * 80))
    """
    assert not failed(score(code))


REFUSED = {
    "multiprocessing.Pool(2)": "start another process",
    "concurrent.futures.ProcessPoolExecutor(1).submit(abs, 1)": "start another process",
    "multiprocessing.get_context('spawn').Process().start()": "start another process",
    "subprocess.run(['true'])": "start another process",
    "os.system('true')": "start another process",
    "socket.socket()": "use the network",
    "__import__('asyncio').new_event_loop()": "open sockets, as asyncio does",
    "open(os.path.dirname(os.getcwd()) + '/note', 'w')": "use a file outside its own folder",
    f"open({__file__!r})": "use a file outside its own folder",
}


@pytest.mark.parametrize("attempt", REFUSED)
def test_what_grading_forbids_is_forbidden_at_home_in_the_same_words(attempt):
    code = "import concurrent.futures, multiprocessing, os, socket, subprocess\n"
    code += f"def largest(x):\n    {attempt}\n    return max(x)"
    graded, at_home = (score(code, only=["4"], confined=c)["4"] for c in (LINUX, False))
    assert parts(graded, "traceback")[0].endswith(f"Graded code may not {REFUSED[attempt]}.")
    assert at_home == graded


def test_one_thread_too_many_is_refused_in_plain_words():
    code = """
    import threading
    def largest(x):
        if max(x) == -9 or not threading.enumerate()[1:]:
            for _ in range(65):
                threading.Thread(target=threading.Event().wait).start()
        return max(x)
    """
    question = score(code, only=["4"], limits=Limits())["4"]
    assert "may not run more than 64 threads at once" in question["feedback"]


@needs_octave
def test_octave_is_refused_a_process_in_the_same_words():
    files = {"largest.m": "function m = largest(x)\n  system('true');\n  m = max(x);\nend\n"}
    graded, at_home = (score(files, only=["4"], confined=c)["4"] for c in (LINUX, False))
    assert "may not start another process" in graded["feedback"] and at_home == graded
