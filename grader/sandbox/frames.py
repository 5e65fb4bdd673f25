"""Messages on a pipe: four little-endian bytes of length, then the bytes."""

import binascii
import os
from typing import IO, Protocol

_DIGITS, _LETTERS = b"0123456789abcdef", b"ABCDEFGHIJKLMNOP"


class Pipe(Protocol):
    def read(self, size: int, /) -> bytes: ...
    def write(self, content: bytes, /) -> object: ...
    def flush(self) -> None: ...
    def close(self) -> None: ...


class Letters:
    """A pipe on which each byte is two letters from A to P, the high half first.

    Windows changes line ends on a pipe in text mode, and takes the byte 26 for the end.
    """

    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self.flush, self.close = pipe, pipe.flush, pipe.close

    def read(self, size: int) -> bytes:
        digits = self._pipe.read(2 * size).translate(bytes.maketrans(_LETTERS, _DIGITS))
        try:
            return binascii.a2b_hex(digits)
        except binascii.Error:  # cut short, or written over
            raise EOFError from None

    def write(self, content: bytes) -> None:
        self._pipe.write(binascii.b2a_hex(content).translate(bytes.maketrans(_DIGITS, _LETTERS)))


def write(stream: Pipe, message: bytes) -> None:
    stream.write(len(message).to_bytes(4, "little") + message)
    stream.flush()


def read(stream: Pipe, limit: int = 2**32) -> bytes:
    header = stream.read(4)
    size = int.from_bytes(header, "little")
    if size > limit:
        raise OverflowError
    message = stream.read(size)
    if len(header) < 4 or len(message) < size:
        raise EOFError
    return message


def claim_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the requests and answers off the standard streams, where any print would spoil them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes
