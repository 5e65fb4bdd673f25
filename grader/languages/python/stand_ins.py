"""What a worker puts in place of a script's printing and prompts, and of what it only shows."""

import dis
import io
import re
import struct
import sys
import traceback
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

PRINTED_CHARACTERS = 400
# Arithmetic carries a NaN's spare bits along, so these show where one has come from.
_MARK = bytes.fromhex("a5c3e7e7c3a5")
_MARKED_NAN: float = struct.unpack(">d", b"\x7f\xf8" + _MARK)[0]
_OPERATORS = "add sub mul truediv floordiv mod pow matmul and or xor"
_PLENTY = 1000


class Printed(io.TextIOBase):
    """Keeps the start of what each call prints."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.buffer = sys.stdout.buffer  # leads nowhere

    def write(self, text: str) -> int:
        self.text += text[: PRINTED_CHARACTERS + 1 - len(self.text)]
        return len(text)

    def fileno(self) -> int:
        return self.buffer.fileno()

    def reconfigure(self, **_: object) -> None:
        pass

    def take(self) -> str:
        text, self.text = self.text, ""
        return text and text.encode(errors="replace").decode()

    def print(self, *values: object, **options: Any) -> None:
        # Formatting an array is slow, and printing is meant to cost nothing.
        if len(self.text) <= PRINTED_CHARACTERS or (options.get("file") or sys.stdout) is not self:
            print(*values, **options)


def no_input(_prompt: object = "") -> str:
    raise EOFError("input() has nobody to answer it. Use the function's arguments.")


class Inert:
    """Takes any use, and does nothing. It is equal only to itself."""

    __path__: tuple[str, ...] = ()
    __all__: tuple[str, ...] = ()
    __name__ = ""
    __version__ = "3.11.0"
    has_guessed = False  # whether any has made up a count, in this call or top-level statement

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def _part(self, name: str) -> Any:
        """What an attribute, a call or an item of it gives."""
        return Inert()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        vars(self)[name] = part = self._part(name)
        return part

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        match arguments:
            case [function] if not (options or isinstance(function, Inert)) and callable(function):
                return function  # it is being used as a decorator
        return self._part("")

    def __getitem__(self, _: object) -> Any:
        return self._part("")

    def __iter__(self) -> Iterator[Any]:
        caller = sys._getframe(1)
        count = _items_wanted(caller.f_code, caller.f_lasti)
        Inert.has_guessed |= count is None
        return (self._part("") for _ in range(count or 1))

    def __len__(self) -> int:
        return 1

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    __setitem__ = __delitem__ = __exit__

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (type("Inert", (Inert,), {}),)  # a new one, since a class may have two such bases

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Inert)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # with no address, which would differ from run to run

    def __format__(self, _: str) -> str:
        return repr(self)

    def __float__(self) -> float:
        return _MARKED_NAN

    def __index__(self) -> int:
        Inert.has_guessed = True
        return 1

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        held = np.empty((), object)
        held[()] = self
        return held.astype(dtype or object)

    def _unknown(self, /, *_: object, **__: object) -> "InertNumber":
        return InertNumber()

    __array_ufunc__ = __neg__ = __abs__ = __invert__ = __round__ = __floor__ = __ceil__ = _unknown
    __lt__ = __le__ = __gt__ = __ge__ = _unknown


for _name in _OPERATORS.split():
    setattr(Inert, f"__{_name}__", Inert._unknown)
    setattr(Inert, f"__r{_name}__", Inert._unknown)


class InertNumber(Inert):
    """Numbers that only the real library could give. What is worked out from one is another."""

    _part = __array_function__ = Inert._unknown

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        Inert.has_guessed = True  # its shape
        return super().__array__(dtype)

    def __bool__(self) -> bool:
        return False  # so that a loop which waits on one ends


def spoils_answer(encoded: bytes) -> bool:
    """Whether an answer holds a number that a stand-in could not give."""
    return _MARK in encoded or b"InertNumber" in encoded


def caused(error: BaseException) -> bool:
    """Whether an error names a stand-in, or may come of the count that one has guessed."""
    words = traceback.format_exception_only(error)[-1]
    is_of_a_count = isinstance(error, IndexError | StopIteration) or "unpack" in words
    names_one = bool(re.search(r"\b_?Inert([A-Z]\w+)?\b", words))
    return names_one or (Inert.has_guessed and is_of_a_count)


@lru_cache(maxsize=1024)
def _items_wanted(code: CodeType, offset: int) -> int | None:
    """How many items suit the instruction that asks: `a, b = ...` two, and `zip` plenty."""
    instructions = list(dis.get_instructions(code))
    asking = [each for each in instructions if each.offset <= offset][-1]
    if asking.opname.startswith("UNPACK_"):
        return sum(divmod(asking.arg or 0, 256))  # the names before and after any `*rest`
    starts = {
        each.positions[::2]
        for each in instructions
        if each.positions and each.argval in ("iter", "zip")
    }
    return _PLENTY if asking.positions and asking.positions[::2] in starts else None
