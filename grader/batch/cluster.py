"""Grading on the workers of a Dask cluster, which share no files with this machine."""

import ipaddress
import logging
import pickle
import tempfile
import threading
import time
import weakref
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dask.config
from distributed import Client, Future, KilledWorker, get_worker

from grader.assignment import config, suite
from grader.batch import scratch
from grader.batch.grading_process import JobFailed, Setup
from grader.batch.pool import Pool
from grader.errors import GraderError, InputError
from grader.files import write_atomically
from grader.freezing import store
from grader.text import one_line

WAIT_SECONDS = 60  # for a worker, when there is none
_LOOK_SECONDS = 0.5  # between looks at who has come and gone
_WIDTH = 32  # at least, since workers may still be starting
_LARGE_TASKS_ARE_MEANT = {"distributed.admin.large-graph-warning-threshold": "1 TB"}


class _Lost(Exception):
    """The worker is gone."""


class Cluster:
    """Names the worker of every task, so that nothing goes to one that was not vetted."""

    def __init__(self, address: str, setup: Setup, jobs: int | None) -> None:
        folder = setup.assignment
        files = {name: path.read_bytes() for name, path in store.assignment_files(folder).items()}
        self._copy = pickle.dumps((setup, files, setup.cases.read_bytes()))
        self._packages = config.read(folder).packages
        self._versions = store.versions(self._packages)
        self._client = _connect(address)
        self._changed = threading.Condition()
        self._threads: dict[str, int] = {}  # by worker
        self._busy: Counter[str] = Counter()
        self._pools: dict[str, Future[RemotePool]] = {}
        self._looked = 0.0
        self._last_seen = time.monotonic()
        self._closed = False
        self.width = jobs or max(_WIDTH, sum(self._client.nthreads().values()))

    def run(self, job: Callable[..., Any], *args: object) -> Any:
        for _ in range(2):
            worker = self._take_worker()
            try:
                with suppress(_Lost):
                    request = pickle.dumps((job, args))
                    return self._run(worker, _run_there, self._pool(worker), request)
            finally:
                with self._changed:
                    self._busy[worker] -= 1
                    self._changed.notify()
        raise JobFailed("two workers were lost while grading this")

    def close(self) -> None:
        self._closed = True
        self._client.close()

    def _take_worker(self) -> str:
        with self._changed:
            while True:
                free = [w for w, threads in self._workers().items() if self._busy[w] < threads]
                if free:
                    self._busy[worker := min(free, key=self._busy.__getitem__)] += 1
                    return worker
                if time.monotonic() - self._last_seen > WAIT_SECONDS:
                    raise GraderError(f"the cluster has had no worker for {WAIT_SECONDS} s.")
                self._changed.wait(_LOOK_SECONDS)

    def _workers(self) -> dict[str, int]:
        with self._changed:
            if self._closed or self._client.status != "running":
                raise GraderError("the scheduler is gone. The same command carries on.")
            if time.monotonic() - self._looked > _LOOK_SECONDS:
                self._threads, self._looked = self._client.nthreads(), time.monotonic()
                for address in self._threads:
                    _require_private(address, "the worker")
                    self._last_seen = self._looked
            return self._threads

    def _pool(self, worker: str) -> "Future[RemotePool]":
        if worker not in self._pools:
            self._require_same_engine(worker)
        with self._changed, dask.config.set(_LARGE_TASKS_ARE_MEANT):
            if worker not in self._pools:
                self._pools[worker] = self._submit(worker, RemotePool, self._copy)
            return self._pools[worker]

    def _require_same_engine(self, worker: str) -> None:
        theirs = self._run(worker, store.versions, self._packages)
        if differences := [
            f"{name} is {theirs.get(name)} there and {ours} here"
            for name, ours in self._versions.items()
            if theirs.get(name) != ours
        ]:
            raise InputError(
                f"the worker {one_line(worker)} could give other scores: {'; '.join(differences)}. "
                "Install the same versions everywhere, and restart the workers."
            )

    def _submit(self, worker: str, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = self._client.submit(task, *arguments, workers=[worker], pure=False)
        return future

    def _run(self, worker: str, task: Callable[..., Any], *arguments: Any) -> Any:
        """Dask would wait for ever for a worker that a task names, so we look for ourselves."""
        future = self._submit(worker, task, *arguments)
        try:
            while worker in self._workers():
                with suppress(TimeoutError):
                    return future.result(_LOOK_SECONDS)
        except (KilledWorker, CancelledError):
            pass
        except JobFailed:
            raise
        except (InputError, GraderError) as error:
            kind = InputError if isinstance(error, InputError) else GraderError
            raise kind(f"on the worker {one_line(worker)}: {error}") from None
        except Exception as error:
            raise GraderError(
                f"the worker {one_line(worker)} cannot grade: {error!r}. The scheduler and every "
                "worker need the same mlgrader as this machine."
            ) from None
        raise _Lost


def _connect(address: str) -> Any:
    """A Client, most of whose methods have no types."""
    address = address if "://" in address else f"tcp://{address}"
    _require_private(address, "the scheduler")
    certificates = [
        dask.config.get(f"distributed.comm.tls.{n}") for n in ("ca-file", "client.cert")
    ]
    if address.startswith("tls://") and not all(certificates):
        raise InputError(
            "a tls:// scheduler needs certificates. In Dask's configuration, set ca-file, "
            "client.cert and client.key under distributed.comm.tls."
        )
    # It logs pages of traceback for a lost scheduler, which we report in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"the scheduler {one_line(address)} cannot be reached: {error}") from None


def _require_private(address: str, what: str) -> None:
    """Without TLS, Dask lets anyone in, and the answers would cross the network as they are."""
    with suppress(ValueError):
        parts = urlsplit(address)
        host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname or ""
        if parts.scheme == "tls" or (
            parts.scheme == "tcp" and ipaddress.ip_address(host).is_loopback
        ):
            return
    raise InputError(
        f"{what} {one_line(address)} is neither on loopback nor behind TLS, so others could read "
        "the answers and forge scores. Start the cluster with TLS, and give a tls:// address."
    )


class RemotePool:
    """On a worker. Dask drops it when the run ends, and its processes and files go with it."""

    def __init__(self, copy: bytes) -> None:
        setup, files, frozen = pickle.loads(copy)
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        temporary = stack.enter_context(scratch.folder())
        private = Path(tempfile.mkdtemp(dir=temporary))  # for its owner alone
        assignment = private / "assignment" / setup.assignment.name
        for name, content in files.items():
            write_atomically(assignment / name, content)
        write_atomically(cases := private / suite.FILE, frozen)
        secrets = [private, assignment, *_tls_keys()]
        setup = replace(setup, assignment=assignment, cases=cases, private=secrets)
        self.pool = Pool(setup, temporary, get_worker().state.nthreads)
        stack.callback(self.pool.close)


def _run_there(remote: RemotePool, request: bytes) -> Any:
    """The request comes pickled, or Dask would search it for tasks and keys of its own."""
    job, arguments = pickle.loads(request)
    return remote.pool.run(job, *arguments)


def _tls_keys() -> list[Path]:
    security: Any = get_worker().security  # its attributes are made at run time
    key = security.tls_worker_key or security.tls_worker_cert
    return [Path(key)] if key and "\n" not in key else []  # a path, and not the key itself
