"""What to run, and within which limits."""

import os
from typing import Annotated

from msgspec import Meta, Struct

from grader.startup import REPEATABLE

MB = 2**20
SCRATCH_MB = 64
SCRATCH_FILES = 2000
THREADS = 64


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """Seconds count computing and sleeping, but not waiting for a core."""

    call_seconds: Annotated[float, Meta(gt=0)] = 5
    function_seconds: Annotated[float, Meta(gt=0)] = 30  # all the calls of one function
    memory_mb: Annotated[int, Meta(ge=64)] = 1024  # on top of the interpreter's own

    @property
    def out_of_memory(self) -> str:
        return f"ran out of memory (the limit is {self.memory_mb} MB)"


class Launch(Struct, frozen=True, kw_only=True):
    """A program that reads requests on its standard input and answers on its standard output."""

    module: str = ""  # a Python module with a main(), or else
    argv: list[str] = []  # a command, by absolute path
    environment: dict[str, str] = {}  # what the command needs beside `clean_environment`
    footprint_mb: int = 0  # the address space that the command needs for itself
    in_letters: bool = False  # the command's pipes carry only text: see frames.Letters
    readable: list[str] = []  # files and folders, beside the system's libraries
    listable: list[str] = []  # folders of which only the names may be read
    preload: list[str] = []  # trusted modules, which the module's own preload() imports at once
    large: list[str] = []  # those of them that no other launch should find loaded


def clean_environment() -> dict[str, str]:
    """Enough to start an interpreter, and none of the grader's secrets."""
    kept = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")
    return {
        **{name: os.environ[name] for name in kept if name in os.environ},
        **REPEATABLE,
        # glibc would hand memory back after each large array, and fault it in again for the next.
        **dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(16 * MB)),
        "MALLOC_ARENA_MAX": "1",  # or it would reserve 64 MB for each thread
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "PYTHONBREAKPOINT": "0",
        "JOBLIB_MULTIPROCESSING": "0",  # so that scikit-learn's `n_jobs` starts no process
    }


def home_in(scratch: str) -> dict[str, str]:
    return dict.fromkeys(("HOME", "TMPDIR", "USERPROFILE"), scratch)
