"""Classes by name, by which an exception or an object in another process can be told."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePath

MOST = 20  # of the classes that one value derives from


def names_of(kind: type) -> tuple[str, ...]:
    """Nearest first. One of the course's or a student's own has no module: ".ShapeError"."""
    return tuple(
        f"{base.__module__ if is_library(base.__module__) else ''}.{base.__name__}"
        for base in kind.__mro__[:-1][:MOST]
    )


def is_library(module: object) -> bool:
    """Whether the module of this name comes with Python, or with an installed package."""
    top = str(module).partition(".")[0]
    if top in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    return top != "grader" and any(part.endswith("-packages") for part in PurePath(file).parts)


def known(names: Sequence[str]) -> Iterator[type]:
    """Those that this process has already loaded from a library. Nothing is imported for a name."""
    for name in names[:MOST]:
        module, _, bare = name.rpartition(".")
        kind = getattr(sys.modules.get(module), "__dict__", {}).get(bare)
        if isinstance(kind, type) and is_library(module):
            yield kind


def exception(names: Sequence[str], message: str) -> Exception:
    """One that `except` and `pytest.raises` take for the original, as far as its class is known."""
    return _exception_class(tuple(names[:MOST]))(message)


@lru_cache(maxsize=256)
def _exception_class(names: tuple[str, ...]) -> type[Exception]:
    own = dict.fromkeys(own_exception(name[1:]) for name in names if name.startswith("."))
    title = "".join(names[:1]).rpartition(".")[2][:60]
    body = {"__module__": "builtins", "__init__": Exception.__init__, "__str__": Exception.__str__}
    for base in (kind for kind in known(names) if issubclass(kind, Exception)):
        with suppress(Exception):  # as for a group of exceptions, which needs its members
            kind: type[Exception] = type(title, (base, *own), body)
            return type(kind(""))
    return Exception


@lru_cache(maxsize=256)
def own_exception(name: str) -> type[BaseException]:
    """What `student.ShapeError` is in a check."""
    return type(name[:60].replace("\0", ""), (BaseException,), {})
