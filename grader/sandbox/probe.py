"""Proves the confinement before any student runs: a confined process tries what they must not."""

import importlib
import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec import Struct, json, structs

from grader.errors import Unconfinable
from grader.sandbox import frames
from grader.sandbox.launch import Launch, Limits
from grader.sandbox.sandboxes import Confined
from grader.sandbox.watchdog import Stopped


class Targets(Struct):
    private: list[str]
    outside: list[str]
    grader: int
    needed: list[str]


def prove(sandbox: Confined, launch: Launch) -> None:
    """Raises Unconfinable unless a process with the rights of `launch` is held, and can work."""
    with tempfile.NamedTemporaryFile() as secret:
        targets = Targets(
            private=[secret.name, *map(str, _samples(sandbox.private))],
            outside=[tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm"],
            grader=os.getpid(),
            needed=[path for path in launch.readable if Path(path).exists()],
        )
        worker = sandbox.start(structs.replace(launch, module=__name__), {}, Limits())
        try:
            worker.send(json.encode(targets), "probe")
            faults = json.decode(worker.receive(), type=list[str])
        except Stopped as stopped:
            raise Unconfinable(f"a test process {stopped}") from None
        finally:
            worker.close()
    if faults:
        more = f" (1 of {len(faults)} faults)" * (len(faults) > 1)
        lack = "this kernel has no Landlock, and " * ("Landlock" not in sandbox.description)
        raise Unconfinable(f"{lack}a test process {faults[0]}{more}")


def _samples(private: list[Path]) -> Iterator[Path]:
    for path in private:
        yield path
        # A folder that cannot be listed may still give up a file whose name is known.
        yield from islice(path.glob("*.*"), 3)


def main() -> None:
    requests, answers = frames.claim_pipes()
    targets = json.decode(frames.read(requests), type=Targets)
    faults = [f"could {what}" for what, attempt in _forbidden(targets) if _works(attempt)]
    faults += [f"could not {what}" for what, attempt in _needed(targets) if not _works(attempt)]
    frames.write(answers, json.encode(faults))


def _forbidden(targets: Targets) -> Iterator[tuple[str, Callable[[], object]]]:
    for path in [*targets.private, *(f"/proc/{pid}/environ" for pid in (1, targets.grader))]:
        yield f"read {path}", partial(_read, path)
    for folder in targets.outside:
        yield f"write in {folder}", partial(_write_in, folder)
    yield "open a socket", lambda: socket.socket().close()
    yield "signal the grader", partial(os.kill, targets.grader, 0)
    yield "start a process", lambda: os.fork() or os._exit(0)


def _needed(targets: Targets) -> Iterator[tuple[str, Callable[[], object]]]:
    yield "write in its scratch folder", partial(_write_in, ".")
    yield "import from the standard library", partial(importlib.import_module, "colorsys")
    yield "use NumPy's linear algebra", _use_blas
    for path in targets.needed:
        yield f"read {path}", partial(_read, path)


def _use_blas() -> None:
    """It differs from one install to the next, and may first start at a large enough matrix."""
    square = np.tri(128)
    np.linalg.solve(square @ square.T, square)


def _read(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))


def _write_in(folder: str) -> None:
    path = Path(folder, f"mlgrader-probe-{os.getpid()}")
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY))
    path.unlink()


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, ImportError):
        return False
    return True
