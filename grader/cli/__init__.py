"""The `grader` command, and each way in which it can end."""

import io
import signal
import sys
import traceback
from typing import Any, NoReturn, TextIO

from grader import startup
from grader.cli.student_install import require_enough_for
from grader.errors import GraderError, InputError, Unconfinable, cause_of
from grader.text import printable

_INTERRUPTED = 130


def main() -> None:
    if sys.argv[1:2] in (["grade"], ["verify"]):
        startup.restart_repeatably()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)
    try:
        require_enough_for(sys.argv[1:])
        # Only now, since they are slow enough to be interrupted.
        with startup.loading():
            from grader.cli import ci, commands

        ci.guard_log()
        commands.run()
    except Unconfinable as error:
        from grader.cli import container  # slow to import, and seldom needed

        _end(f"{error}\n\n{container.advice(sys.argv[1:], error.packages)}", error.status)
    except (InputError, GraderError) as error:
        _end(str(error), error.status)
    except KeyboardInterrupt:
        _end_interrupted()
    except SystemExit:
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

    _has_failed = False  # then it drops the rest, or Python would fail on that again as it exits

    def write(self, content: Any, /) -> int:
        if not self._has_failed:
            try:
                return super().write(content)
            except OSError as error:
                self._has_failed = True
                if not isinstance(error, BrokenPipeError):
                    raise
        return memoryview(content).nbytes


def _prepared(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if not stream.isatty():
        output = io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False))
        stream = io.TextIOWrapper(output, stream.encoding, line_buffering=True)
    stream.reconfigure(errors="backslashreplace")  # not every encoding can spell every name
    return stream
