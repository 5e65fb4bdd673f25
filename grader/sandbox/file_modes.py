"""Without Landlock, student code runs as a user of its own, and only file modes protect.

For root in a container of our own: on a shared machine, these changes would stop other users' work.
"""

import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_SHARED = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"]


@contextmanager
def closed_to_others(private: Path) -> Iterator[None]:
    from py_landlock import LandlockError, get_abi_version  # Linux only

    with ExitStack() as stack:
        try:
            get_abi_version()
        except LandlockError:
            for folder, closed in _closings(private):
                if folder.is_dir() and (mode := stat.S_IMODE(folder.stat().st_mode)) & closed:
                    folder.chmod(mode & ~closed)
                    stack.callback(folder.chmod, mode)
        yield


def _closings(private: Path) -> Iterator[tuple[Path, int]]:
    yield private, 0o077
    # Others may still pass through these, to a scratch folder of their own.
    yield from ((Path(name), 0o066) for name in _SHARED)
    # An older gVisor shows anyone every process's environment, and Gradescope's holds a token.
    if Path("/proc/self/environ").stat().st_mode & stat.S_IROTH:
        yield Path("/proc"), 0o077
