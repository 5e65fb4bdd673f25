"""The processes and the cache."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from pdfs import pdf

from grader.previews import Previews, cache, pool
from grader.sandbox.launch import Limits


def workers(parent=None):
    children = psutil.Process(parent).children()
    return {child for child in children if "grader.previews.worker" in "".join(child.cmdline())}


def test_a_slow_file_is_stopped_once_and_harms_no_other(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "LIMITS", Limits(call_seconds=0.5))
    slow = saved("slow.html", "<div>" * 500_000)
    with Previews(tmp_path / "cache", []) as previews, ThreadPoolExecutor(4) as threads:
        *stopped, other = threads.map(previews.of, [slow, slow, slow, saved("a.txt", "a")])
        assert {preview.note for preview in stopped} == {
            "This file cannot be shown: reading it ran out of time (the limit is 0.5 s)."
        }
        assert other.html == "<pre>a</pre>"
        assert previews.of(saved("b.txt", "b")).html == "<pre>b</pre>"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_a_worker_that_died_while_idle_is_replaced(saved, tmp_path):
    earlier = workers()
    with Previews(tmp_path / "cache", []) as previews:
        previews.of(saved("a.txt", "a"))
        (worker,) = workers() - earlier
        os.kill(worker.pid, signal.SIGSEGV)
        assert previews.of(saved("b.txt", "b")).html == "<pre>b</pre>"
    assert workers() == earlier


def test_workers_end_with_a_server_that_is_killed(saved, tmp_path):
    code = (
        "import pathlib, sys; from grader.previews import Previews;"
        "previews = Previews(pathlib.Path(sys.argv[1]), []);"
        "print(previews.of(pathlib.Path(sys.argv[2])).html, flush=True); input()"
    )
    command = [sys.executable, "-c", code, tmp_path / "cache", saved("a.txt", "a")]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, env=environment) as server:
        assert server.stdout.readline() == "<pre>a</pre>\n"
        (worker,) = workers(server.pid)
        server.kill()
    with suppress(psutil.NoSuchProcess):  # pytest's timeout fails one that lives on
        while worker.status() != psutil.STATUS_ZOMBIE:
            psutil.wait_procs([worker], 0.05)


def test_the_cache_goes_by_content_and_questions(saved, tmp_path):
    file, earlier = saved("a.pdf", pdf([["1.1", "Text.", "1.2"]])), workers()
    with Previews(tmp_path / "cache", ["1.1"]) as previews:
        first = previews.of(file), previews.picture(file, 0)
    with Previews(tmp_path / "cache", ["1.1"]) as previews:
        assert (previews.of(file), previews.picture(file, 0)) == first
        assert workers() == earlier
    with Previews(tmp_path / "cache", ["1.2"]) as previews:
        assert list(previews.of(file).pages[0].starts) == ["1.2"]
        file.write_bytes(pdf([["Well done"]]))
        assert previews.picture(file, 0) != first[1]


def test_a_cache_that_cannot_be_written_is_done_without(saved):
    with Previews(saved("file", "") / "cache", []) as previews:
        assert previews.of(saved("a.txt", "a")).html == "<pre>a</pre>"


def test_a_full_cache_drops_the_oldest(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 35)
    kept = cache.Cache(tmp_path)
    for age, key in enumerate("abcd"):
        kept.put(key, b"x" * 10)
        os.utime(tmp_path / f"{key}.preview", (age, age))
    assert [key for key in "abcd" if kept.get(key)] == ["b", "c", "d"]


def test_a_file_that_is_absent_or_huge_has_a_note(tmp_path):
    with Previews(tmp_path / "cache", []) as previews, (tmp_path / "huge").open("wb") as huge:
        huge.truncate(101 * 2**20)
        assert "the limit is 100 MB" in previews.of(tmp_path / "huge").note
        assert "cannot be read" in previews.of(tmp_path / "absent").note
