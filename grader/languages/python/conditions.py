"""Gives student code the same conditions on every machine, with or without a sandbox.

None of this confines anything: code can undo it all, and then meets the kernel's refusal instead.
"""

import multiprocessing.process
import os
import socket
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, NoReturn

from grader.sandbox import child
from grader.sandbox.launch import MB, THREADS
from grader.scripts.chance import Chance

_PROCESS = "start another process"
# By audit event.
FORBIDDEN = {
    event: what
    for what, events in {
        _PROCESS: "os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system "
        "subprocess.Popen",
        "use the network": "socket.__new__ socket.getaddrinfo socket.gethostbyname",
        "send a signal": "os.kill os.killpg",
        "link a file, or set its mode or times": "os.chmod os.link os.symlink os.utime",
        "use a file outside its own folder": "open os.listdir os.mkdir os.remove os.rename "
        "os.rmdir os.scandir",
    }.items()
    for event in events.split()
}
_SYSTEM = ["/usr", "/lib", "/lib64", "/dev/urandom", "/dev/zero", sys.prefix, sys.base_prefix]


class Forbidden(PermissionError, FileNotFoundError):
    """Both, since a file that is at home is not where it is graded. Either may be caught."""

    def __init__(self, what: str) -> None:
        super().__init__(f"Graded code may not {what}.")


Forbidden.__module__ = "builtins"  # so that a traceback names nothing of ours


def establish(readable: list[str], listable: list[str]) -> None:
    Chance(b"").__enter__()
    tempfile.tempdir = None  # a package may have looked for it before this process had its own
    _allow_threads()
    hide_other_packages(readable)
    # To describe a failed import, Python 3.15 lists every folder of sys.path, and some are closed.
    vars(traceback)["_find_incompatible_extension_module"] = lambda name: None
    _forbid([*_SYSTEM, *readable, *listable])


def _allow_threads() -> None:
    start = threading.Thread.start

    def start_within_limit(self: threading.Thread) -> None:
        for _ in range(100):  # a pool that was dropped takes a moment to wind up
            if (count := threading.active_count()) <= THREADS:
                child.make_room_for(count)
                return start(self)
            time.sleep(0.02)
        raise RuntimeError(f"Graded code may not run more than {THREADS} threads at once.")

    threading.stack_size(8 * MB)  # whatever `ulimit -s` says
    threading.Thread.start = start_within_limit  # type: ignore[method-assign]
    # ThreadPool takes locks that are made for processes, in shared memory. There are no others.
    for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore"):
        for owner in (multiprocessing, multiprocessing.context.BaseContext):
            setattr(owner, name, staticmethod(getattr(threading, name)))


def hide_other_packages(readable: list[str]) -> Callable[[], None]:
    """Libraries try optional packages. One that is installed, but closed, must look absent.

    Returns what undoes this.
    """

    def is_closed(place: object) -> bool:
        path = Path(str(place or ""))
        is_installed = any(part.endswith("-packages") for part in path.parts)
        return is_installed and not any(map(path.is_relative_to, readable))

    class Finder(PathFinder):
        @classmethod
        def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
            spec = super().find_spec(name, path, target)
            return None if spec and is_closed(spec.origin) else spec

        @staticmethod
        def find_distributions(*context: Any, **by_name: Any) -> Iterator[Any]:
            found = PathFinder.find_distributions(*context, **by_name)
            return (each for each in found if not is_closed(getattr(each, "_path", "")))

    def replace(old: Any, new: Any) -> None:
        sys.meta_path[sys.meta_path.index(old)] = new

    replace(PathFinder, Finder)
    return lambda: replace(Finder, PathFinder)


def _forbid(readable: list[str]) -> None:
    streams = [Path("/dev", name) for name in ("stdin", "stdout", "stderr")]
    writable = [Path.cwd(), Path(os.devnull).absolute(), *streams]
    anything = [*writable, *map(Path, readable)]

    def is_allowed(event: str, arguments: tuple[Any, ...]) -> bool:
        if "outside" not in FORBIDDEN[event]:
            return False
        if isinstance(arguments[0], int | None):  # a file that is open, or the current folder
            return True
        reads = event in ("os.listdir", "os.scandir") or (
            event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        )
        path = Path(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100
        return any(map(path.is_relative_to, anything if reads else writable))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in FORBIDDEN and not is_allowed(event, arguments):
            raise Forbidden(FORBIDDEN[event])

    def start_process(_: object) -> NoReturn:  # spawning raises no audit event
        raise Forbidden(_PROCESS)

    def socket_pair(*_: object) -> NoReturn:  # nor does this, until the kernel has refused it
        raise Forbidden("open sockets, as asyncio does")

    socket.socketpair = socket_pair  # type: ignore[assignment]
    multiprocessing.process.BaseProcess.start = start_process  # type: ignore[method-assign,assignment]
    sys.addaudithook(audit)
