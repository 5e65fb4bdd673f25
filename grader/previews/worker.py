"""A worker process: it tells what kind of file it was sent, and answers with bytes or a note."""

import io
import os
import re
import threading
from contextlib import suppress

import psutil
from msgspec import json, msgpack

from grader.errors import InputError
from grader.previews import documents, pdf, pictures
from grader.previews.records import MAX_PAGES, Request
from grader.sandbox import frames
from grader.text import one_line, shortened


def main() -> None:
    requests, answers = frames.claim_pipes()
    threading.Thread(target=_end_with, args=[psutil.Process().parent()], daemon=True).start()
    with suppress(EOFError):
        while True:
            message = frames.read(requests)  # an empty one only asks for a sign of life
            frames.write(answers, message and msgpack.encode(_answer_or_note(message)))


def _end_with(parent: psutil.Process) -> None:
    """Outside Linux, nothing else would end a worker that hangs once the server is killed."""
    parent.wait()
    os._exit(1)


def _answer_or_note(message: bytes) -> bytes | str:
    try:
        return _answer(msgpack.decode(message, type=Request))
    except InputError as error:
        return str(error)
    except MemoryError:
        return "This file cannot be shown: reading it ran out of memory."
    except Exception as error:  # parsers raise all sorts on a damaged file
        return f"This file seems to be damaged: {shortened(one_line(str(error)), 200).rstrip('.')}."


def _answer(request: Request) -> bytes:
    content, page = request.content, request.page
    # Readers allow other bytes before a PDF's header, but a tar of one looks the same.
    find = re.search if request.suffix == ".pdf" else re.match
    is_pdf = find(rb"%PDF-\d", content[:1024])
    image = None if is_pdf else pictures.opened(content)
    if page is None:
        if is_pdf:
            return json.encode(pdf.preview(content, request.questions))
        if image:
            return json.encode(pictures.preview(image))
        return json.encode(documents.preview(content, request.suffix, request.questions))
    drawn = None
    if 0 <= page < MAX_PAGES:
        drawn = pdf.draw(content, page) if is_pdf else image and pictures.draw(image, page)
    if not drawn:
        raise InputError(f"This file has no page {page + 1} to show.")
    jpeg = io.BytesIO()
    drawn.save(jpeg, "JPEG", quality=75, optimize=True, comment=b"")
    return jpeg.getvalue()
