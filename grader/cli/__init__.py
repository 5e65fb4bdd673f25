"""The `grader` command, and each way in which it can end."""

import io
import signal
import sys
import traceback
from typing import Any, NoReturn

from grader.errors import GraderError, InputError, Unconfinable, cause_of
from grader.text import printable

_INTERRUPTED = 130


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    _prepare_output()
    try:
        # Only now, since they are slow enough to be interrupted.
        from grader.cli import ci, commands, container

        ci.guard_log()
        commands.app(prog_name="grader")
    except Unconfinable as error:
        _end(f"{error}\n\n{container.advice(sys.argv[1:], error.packages)}", 3)
    except (InputError, GraderError) as error:
        _end(str(error), 2 if isinstance(error, InputError) else 3)
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:  # as Typer says it
            _end_interrupted()
        raise
    except BaseException as error:
        if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:  # a library may have disguised it
            _end_interrupted()
        # Python's own exit status, 1, would read as a missed threshold.
        _end(cause_of(error) if isinstance(error, OSError) else traceback.format_exc(), 3)


def _interrupt(*_: object) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second Ctrl-C does not wait for the tidying
    raise KeyboardInterrupt


def _end_interrupted() -> NoReturn:
    _end("stopped. Nothing is lost, and the same command carries on.", _INTERRUPTED)


def _end(message: str, status: int) -> NoReturn:
    print(f"grader: {printable(message)}", file=sys.stderr)
    sys.exit(status)


class _Output(io.FileIO):
    """A reader that leaves early, as `head` does, must not stop the reports from being written."""

    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except BrokenPipeError:
            return memoryview(content).nbytes


def _prepare_output() -> None:
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if not sys.stdout.isatty():
        output = io.BufferedWriter(_Output(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(output, sys.stdout.encoding, line_buffering=True)
    sys.stdout.reconfigure(errors="backslashreplace")  # not every encoding can spell every name
