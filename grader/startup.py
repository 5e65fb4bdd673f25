"""Starting our own Python processes: so that they compute alike, and quickly."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# For every process that draws cases, runs checks or runs student code: one order for sets, and
# one order in which BLAS adds.
REPEATABLE = {
    **{f"{name}_THREADS": "1" for name in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM")},
    # Conda's MKL and OpenMP abort where they may not pin threads to cores, or share memory.
    "MKL_THREADING_LAYER": "SEQUENTIAL",
    "KMP_AFFINITY": "disabled",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


def restart_repeatably() -> None:
    """Python reads these settings only as it starts. A process that has them can fork its grading
    processes, which then need not import all over again what it has."""
    if sys.platform == "linux" and not REPEATABLE.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | REPEATABLE)


def is_repeatable() -> bool:
    return not sys.flags.hash_randomization and REPEATABLE.items() <= os.environ.items()


@contextmanager
def loading() -> Iterator[None]:
    """For imports. What they make is kept for good, so looking for garbage in it is wasted."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def python_running(module: str) -> list[str]:
    """A command that calls `main()` of a module of ours, however this process found it."""
    path = [os.path.abspath(entry) for entry in sys.path]  # noqa: PTH100
    code = f"import sys; sys.path[:] = {path!r}; from {__name__} import loading\n"
    code += f"with loading(): from {module} import main\nmain()"
    return [sys.executable, "-B", "-P", "-c", code]
