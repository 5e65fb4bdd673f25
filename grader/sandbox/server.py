"""A clean process that forks confined children. It has the packages loaded, and sees no answer.

It lives as long as the socket on its standard input, and leaves no child or scratch file behind.
"""

import os
import shutil
import signal
import socket
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from msgspec import Struct, json

from grader.sandbox import child
from grader.sandbox.launch import Launch, Limits, home_in
from grader.startup import loading

if TYPE_CHECKING:
    from py_landlock import PathBeneathAttr

    from grader.sandbox.confine import Confinement

MESSAGE_BYTES = 2**17


class Preload(Struct, tag=True):
    """Gets no response."""

    launch: Launch


class Start(Struct, tag=True):
    """Comes with the child's standard input and output."""

    launch: Launch
    limits: Limits
    scratch: str


class Stop(Struct, tag=True):
    pid: int
    grace: float  # seconds in which it may end by itself


class Response(Struct):
    number: int | None = None  # a process id, or an exit status
    text: str = ""
    failed: bool = False


def main() -> None:
    control = socket.socket(fileno=0)
    children: set[int] = set()
    try:
        _serve(control, children)
    except ConnectionError:  # the grader has gone in the middle of a request
        pass
    finally:
        for pid in children:
            _stop(pid, 0)
        shutil.rmtree(sys.argv[1], ignore_errors=True)
    os._exit(0)  # the grader is waiting, and unloading the packages would take long


def _serve(control: socket.socket, children: set[int]) -> None:
    try:
        from grader.sandbox.confine import Confinement

        confinement = Confinement()
    except (ImportError, OSError, RuntimeError) as error:
        control.send(json.encode(Response(text=str(error), failed=True)))
        while control.recv(MESSAGE_BYTES):  # closing with any unread would lose the greeting
            pass
        return
    control.send(json.encode(Response(text=str(confinement))))
    decoder = json.Decoder(Preload | Start | Stop)
    while True:
        message, pipes, _, _ = socket.recv_fds(control, MESSAGE_BYTES, 2)
        if not message:
            return
        request = decoder.decode(message)
        if isinstance(request, Preload):
            _preload(request.launch)
            continue
        if isinstance(request, Start):
            pid = _start(request, pipes, confinement)
            children.add(pid)
            answer = Response(pid)
        else:
            answer = Response(_stop(request.pid, request.grace))
            children.remove(request.pid)
        control.send(json.encode(answer))


def _preload(launch: Launch) -> None:
    with loading():  # which also keeps a collection in a child from copying every page
        child.preload(launch)


def _start(request: Start, pipes: list[int], confinement: "Confinement") -> int:
    _preload(request.launch)
    openings, in_use = confinement.openings(request.launch), child.address_space()
    if (pid := os.fork()) == 0:
        _become_child(request, pipes, confinement, openings, in_use)
    for pipe in pipes:
        os.close(pipe)
    return pid


def _become_child(
    request: Start,
    pipes: list[int],
    confinement: "Confinement",
    openings: "list[PathBeneathAttr]",
    in_use: int,
) -> NoReturn:
    try:
        os.dup2(pipes[0], 0)
        os.dup2(pipes[1], 1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.chdir(request.scratch)
        os.environ.update(home_in(request.scratch))
        confinement.close_files(openings, Path(request.scratch))
        os.closerange(3, 2**16)
        child.limit_resources(request.launch, request.limits, in_use)
        child.die_with_parent()  # after any change of user, which would clear it
        confinement.close_system_calls()
        child.run(request.launch)
    finally:
        os._exit(1)


def _stop(pid: int, grace: float) -> int | None:
    """The exit status, or None if the child had to be killed."""
    deadline = time.monotonic() + grace
    while time.monotonic() < deadline:
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.002)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return None
