"""A PDF's pages, and where on them the answers start."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from PIL.Image import Image

from grader.errors import InputError
from grader.previews import headings
from grader.previews.records import MAX_PAGES, Page, Preview, note_on_pages

WIDTH = 1300
MAX_HEIGHT = 16_000  # tablets export a whole write-up as one long page


def preview(content: bytes, questions: list[str]) -> Preview:
    pages: list[Page] = []
    lines: list[tuple[str, Page, float]] = []
    with closing(_opened(content)) as document:
        notes = [note_on_pages(len(document))]
        for index in range(min(len(document), MAX_PAGES)):
            try:
                with closing(document[index]) as source:
                    page = Page(*_size(source), {})
                    lines += [(text, page, top) for text, top in _lines(source, page)]
            except pdfium.PdfiumError:
                page = Page(WIDTH, WIDTH, {})  # it keeps the later pages' numbers right
                notes.append(f"Page {index + 1} is damaged.")
            if page.width < WIDTH:
                notes.append(f"Page {index + 1} is very long, and is shown smaller.")
            pages.append(page)
    for question, index in headings.find([text for text, _, _ in lines], questions).items():
        _, page, top = lines[index]
        page.starts[question] = top
    return Preview(pages, note=" ".join([note for note in notes if note][:3]))


def draw(content: bytes, index: int) -> Image | None:
    with closing(_opened(content)) as document:
        if index >= len(document):
            return None
        page = document[index]
        image: Image = page.render(_scale(page), rev_byteorder=True).to_pil()
        return image.crop((0, 0, *_size(page)))  # PDFium's size is rounded up


def _opened(content: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        raise InputError(f"This PDF {'needs a password' if locked else 'is damaged'}.") from None
    document.init_forms()  # or what was typed into a form would not be drawn
    return document


def _scale(page: pdfium.PdfPage) -> float:
    return float(min(WIDTH / page.get_width(), MAX_HEIGHT / page.get_height()))


def _size(page: pdfium.PdfPage) -> tuple[int, int]:
    width, height = (max(1, round(side * _scale(page))) for side in page.get_size())
    return width, height


def _lines(source: pdfium.PdfPage, page: Page) -> Iterator[tuple[str, float]]:
    """Each line of text, and how far down the page it is."""
    text = source.get_textpage()
    to_pixels = pdfium.PdfPosConv(source, (0, 0, page.width, page.height, 0)).to_bitmap
    offset = 0
    for line in text.get_text_range(errors="replace").split("\n"):
        first = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text, offset)
        offset += len(line.encode("utf-16-le")) // 2 + 1
        if first < 0 or not line.strip():
            continue
        left, bottom, right, top = text.get_charbox(first)
        x, y = map(min, to_pixels(left, top), to_pixels(right, bottom))
        # A number alone and far from the margin is part of a formula, a table or a plot.
        is_value = x > page.width / 4 and headings.NUMBERS.fullmatch(line)
        if 0 <= y < page.height and not is_value:
            yield line, round(y / page.height, 4)
