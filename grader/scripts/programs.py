"""Running a program in this process, as if from a terminal in a new folder."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

_STREAMS = {"stdin": "r", "stdout": "a", "stderr": "a"}


def run(
    main: Callable[[], object], argv: list[str], files: Mapping[str, str | bytes], stdin: str
) -> dict[str, Any]:
    """What it printed, and the files that it wrote. Raises for an exit status other than 0."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        streams, folder = Path(scratch), Path(scratch, "folder")
        given = {folder / n: c.encode() if isinstance(c, str) else c for n, c in files.items()}
        folder.mkdir()
        for path, content in {**given, streams / "stdin": stdin.encode()}.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        with contextlib.chdir(folder), _terminal(streams, argv):
            status = _status(main)
        stdout, stderr = (_text((streams / name).read_bytes()) for name in ("stdout", "stderr"))
        if status:
            said = f" It said: {stderr.strip()[-400:]}" * bool(stderr.strip())
            raise ChildProcessError(f"{argv[0]} ended with exit status {status}.{said}")
        found = {path: path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
    written = {
        path.relative_to(folder).as_posix(): content if b"\0" in content else _text(content)
        for path, content in found.items()
        if content != given.get(path)
    }
    return {"stdout": stdout, "files": written}


def _status(main: Callable[[], object]) -> int:
    try:
        main()
    except SystemExit as exit:
        if isinstance(exit.code, int | None):
            return exit.code or 0
        print(exit.code, file=sys.stderr)
        return 1
    return 0


def _text(content: bytes) -> str:
    return content.decode(errors="replace").replace("\r\n", "\n")


@contextlib.contextmanager
def _terminal(folder: Path, argv: list[str]) -> Iterator[None]:
    """Real files, under the usual descriptors too, since a program may use those: `open(0)`."""
    with contextlib.ExitStack() as stack:
        stack.callback(setattr, sys, "argv", sys.argv)
        sys.argv = argv
        for number, (name, mode) in enumerate(_STREAMS.items()):
            stack.callback(os.close, before := os.dup(number))
            stack.callback(os.dup2, before, number)
            stack.callback(setattr, sys, name, getattr(sys, name))
            stream = stack.enter_context((folder / name).open(mode, encoding="utf-8"))
            os.dup2(stream.fileno(), number)
            setattr(sys, name, stream)
        yield
