"""The processes that read students' files, each within a limit of time and of memory."""

import threading
from concurrent.futures import ThreadPoolExecutor

from msgspec import msgpack

from grader.errors import GraderError, InputError
from grader.previews.records import Request
from grader.sandbox.launch import Launch, Limits
from grader.sandbox.sandboxes import Unconfined
from grader.sandbox.watchdog import Stopped
from grader.sandbox.worker import Worker

WORKERS = 2
# Only one request is limited in time, and not the life of a worker.
LIMITS = Limits(call_seconds=10, function_seconds=1e9, memory_mb=1500)


class PreviewPool:
    def __init__(self) -> None:
        self._sandbox = Unconfined()
        # Linux ends a worker with the thread that started it, so each has a thread that lasts.
        self._threads = ThreadPoolExecutor(WORKERS, "previews")
        self._workers: dict[int, Worker] = {}  # by thread

    def ask(self, request: Request) -> bytes:
        """Raises InputError where the file is at fault."""
        return self._threads.submit(self._ask, request).result()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.close()
        self._sandbox.close()

    def _ask(self, request: Request) -> bytes:
        thread = threading.get_ident()
        worker = self._workers.pop(thread, None)
        if not (worker and _is_alive(worker)):
            worker = self._start()
        try:
            answer: bytes | str = msgpack.decode(_exchange(worker, msgpack.encode(request)))
        except Stopped as stopped:
            raise InputError(f"This file cannot be shown: reading it {stopped}.") from None
        except GraderError:
            raise GraderError("the process that read it was stopped") from None
        self._workers[thread] = worker
        if isinstance(answer, str):
            raise InputError(answer)
        return answer

    def _start(self) -> Worker:
        worker = self._sandbox.start(Launch(module="grader.previews.worker"), {}, LIMITS)
        if not _is_alive(worker):
            raise GraderError("no process could be started to read it")
        return worker


def _exchange(worker: Worker, message: bytes) -> bytes:
    worker.send(message, account="")
    return worker.receive()


def _is_alive(worker: Worker) -> bool:
    """Asked first, so that no file is blamed for a worker that had ended or could not start."""
    try:
        return _exchange(worker, b"") == b""
    except (Stopped, GraderError):
        return False
