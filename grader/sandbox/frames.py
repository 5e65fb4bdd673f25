"""Messages on a pipe: four little-endian bytes of length, then the bytes."""

import os
from typing import IO


def write(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(4, "little") + message)
    stream.flush()


def read(stream: IO[bytes], limit: int = 2**32) -> bytes:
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
