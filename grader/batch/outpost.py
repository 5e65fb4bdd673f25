"""A run's share of one Dask worker. These functions run there, as tasks."""

import tempfile
import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from distributed import get_worker
from msgspec import Struct, msgpack, structs

from grader.assignment import suite
from grader.batch import scratch
from grader.batch.jobs import Job, Setup
from grader.batch.pool import Pool
from grader.files import write_atomically


class Parcel(Struct):
    setup: Setup
    name: str
    files: dict[str, bytes]  # the assignment's
    cases: bytes


class Outpost:
    """Dask drops it when the run ends, however that ends. Its processes and files go with it."""

    def __init__(self, packed: bytes) -> None:
        parcel = msgpack.decode(packed, type=Parcel)
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        temporary = stack.enter_context(scratch.folder())
        private = Path(tempfile.mkdtemp(dir=temporary))  # for its owner alone
        assignment, cases = private / "assignment" / parcel.name, private / suite.FILE
        for name, content in parcel.files.items():
            write_atomically(assignment / name, content)
        write_atomically(cases, parcel.cases)
        secrets = [str(private), str(assignment), *_tls_keys()]
        setup = structs.replace(
            parcel.setup, assignment=str(assignment), cases=str(cases), private=secrets
        )
        self.pool = Pool(setup, temporary, get_worker().state.nthreads)
        stack.callback(self.pool.close)


def grade(outpost: Outpost, job: bytes) -> bytes:
    return msgpack.encode(outpost.pool.grade(msgpack.decode(job, type=Job)))


def _tls_keys() -> list[str]:
    security: Any = get_worker().security  # its attributes are made at run time
    key = security.tls_worker_key or security.tls_worker_cert
    return [key] if key and "\n" not in key else []  # a path, and not the key itself
