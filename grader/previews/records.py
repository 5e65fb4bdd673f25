"""What passes between the server and the processes that read students' files."""

from msgspec import Struct

MAX_PAGES = 100


class Page(Struct):
    width: int  # of its picture, in pixels
    height: int
    starts: dict[str, float]  # by question, how far down the page (0 to 1) its answer starts


class Preview(Struct):
    pages: list[Page] = []  # of a PDF or a picture
    html: str = ""  # sanitised
    note: str = ""  # why the file, or a part of it, is not shown


class Request(Struct):
    content: bytes
    suffix: str
    questions: list[str]
    page: int | None  # to draw, or None for the preview


def note_on_pages(count: int) -> str:
    return f"Only the first {MAX_PAGES} of its {count} pages are shown." * (count > MAX_PAGES)
