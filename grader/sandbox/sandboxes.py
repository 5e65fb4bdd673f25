"""The two ways to start a worker: confined, or as a plain child process."""

import errno
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import json

from grader.errors import GraderError, Unconfinable
from grader.sandbox.frames import Letters
from grader.sandbox.launch import MB, Launch, Limits, clean_environment, home_in
from grader.sandbox.server import MESSAGE_BYTES, Preload, Response, Start, Stop
from grader.sandbox.worker import Process, Worker
from grader.startup import python_running


def require_room(mb: int = 1) -> None:
    if shutil.disk_usage(tempfile.gettempdir()).free < mb * MB:
        raise _no_room(f"has less than {mb} MB free")


def _no_room(cause: str) -> GraderError:
    return GraderError(
        f"the disk for temporary files {cause}. Make room, or set TMPDIR, and the same command "
        "carries on."
    )


class Sandbox(ABC):
    description: str

    def __init__(self) -> None:
        require_room()
        self.root = Path(tempfile.mkdtemp(prefix="mlgrader-")).resolve()

    def start(self, launch: Launch, files: Mapping[str, bytes], limits: Limits) -> Worker:
        """Run `launch` in a new scratch folder that holds `files`."""
        try:
            scratch = tempfile.TemporaryDirectory(dir=self.root)
            _write(Path(scratch.name), files)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise _no_room("is full") from None
            raise
        process = self._spawn(launch, limits, scratch.name)
        if launch.in_letters:
            process.requests, process.answers = Letters(process.requests), Letters(process.answers)
        return Worker(process, scratch, limits, len(launch.large))

    def preload(self, launch: Launch) -> None:  # noqa: B027
        """Begin to load what `launch` will need, where that can be done ahead. Returns at once."""

    @abstractmethod
    def _spawn(self, launch: Launch, limits: Limits, scratch: str) -> Process: ...

    def close(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


def _write(scratch: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise GraderError(f"{name} would be written outside the scratch folder")
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(content)


class Unconfined(Sandbox):
    """For code that the user trusts. It needs no fork, so it runs on every system."""

    description = "none"

    def _spawn(self, launch: Launch, limits: Limits, scratch: str) -> Process:
        command, environment = launch.argv, clean_environment() | home_in(scratch)
        if launch.module or sys.platform == "linux":
            order = json.encode((launch, limits)).decode()
            command = [*python_running("grader.sandbox.child"), order]
        if launch.module and sys.platform == "win32":
            # A venv's python.exe only starts the real one, which is the one to watch.
            command[0], environment["__PYVENV_LAUNCHER__"] = sys._base_executable, sys.executable
        child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=scratch,
            env=environment | launch.environment,
        )
        assert child.stdin and child.stdout

        def stop(grace: float) -> int | None:
            try:
                return child.wait(grace)
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
                return None

        return Process(child.pid, child.stdin, child.stdout, stop)


class Confined(Sandbox):
    """Forks each worker from a server. Only `probe.prove` shows that it can be trusted."""

    def __init__(self, private: Sequence[Path]) -> None:
        if sys.platform != "linux":
            raise Unconfinable("that needs Linux")
        super().__init__()
        self.root.chmod(0o711)  # a worker may run as another user
        self.private = [path.resolve() for path in private]
        self._vetted: set[str] = set()
        self._servers: dict[tuple[str, ...], _Server] = {}  # by the large packages that it holds

    def preload(self, launch: Launch) -> None:
        self._server(launch).tell(Preload(launch))

    def _spawn(self, launch: Launch, limits: Limits, scratch: str) -> Process:
        for readable in set(launch.readable) - self._vetted:
            for path in self.private:
                if path.is_relative_to(Path(readable).resolve()):
                    raise Unconfinable(f"{path} is inside {readable}, which student code may read")
            self._vetted.add(readable)
        if (server := self._server(launch)).greeting.failed:
            raise Unconfinable(server.greeting.text)
        self.description = server.greeting.text
        return server.spawn(Start(launch, limits, scratch))

    def _server(self, launch: Launch) -> "_Server":
        if (large := tuple(launch.large)) not in self._servers:
            self._servers[large] = _Server(self.root)
        return self._servers[large]

    def close(self) -> None:
        for server in self._servers.values():
            server.close()
        super().close()


class _Server:
    """When it ends, it removes `root`."""

    def __init__(self, root: Path) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [*python_running("grader.sandbox.server"), str(root)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=clean_environment(),
                start_new_session=True,  # so that it outlives Ctrl-C, and cleans up
            )

    @cached_property
    def greeting(self) -> Response:
        """How it confines, or why it cannot. To be read before anything is asked."""
        return self._response()

    def tell(self, request: Preload) -> None:
        with suppress(OSError):  # it has died, as the next request will find
            self._control.send(json.encode(request))

    def spawn(self, start: Start) -> Process:
        (their_input, requests), (answers, their_output) = os.pipe(), os.pipe()
        streams = os.fdopen(requests, "wb"), os.fdopen(answers, "rb", buffering=2**16)
        try:
            pid = self._ask(start, [their_input, their_output])
        finally:
            os.close(their_input)
            os.close(their_output)
        assert pid
        return Process(pid, *streams, lambda grace: self._ask(Stop(pid, grace), []))

    def _ask(self, request: Start | Stop, pipes: list[int]) -> int | None:
        try:
            socket.send_fds(self._control, [json.encode(request)], pipes)
        except OSError as error:
            raise GraderError(f"the sandbox's server is gone: {error}") from None
        return self._response().number

    def _response(self) -> Response:
        if not (message := self._control.recv(MESSAGE_BYTES)):
            raise GraderError("the sandbox's server is gone")
        return json.decode(message, type=Response)

    def close(self) -> None:
        self._control.close()
        self._process.wait()
