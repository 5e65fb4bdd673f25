"""Makes a student's HTML safe to put in the marker's page, and marks where the answers start."""

import re
from collections import Counter
from collections.abc import Mapping
from html import escape
from html.parser import HTMLParser
from urllib.parse import unquote

import nh3

from grader.previews import headings
from grader.previews.formulas import with_formulas
from grader.previews.records import Preview
from grader.text import shortened

MAX_CHARACTERS = 1_000_000  # of text and tags
MAX_PICTURE_CHARACTERS = 20_000_000
CUT = "This file is too long to show whole. Download it to see the rest."
_NOTHING = "This file has nothing that can be shown here, but it can be downloaded."

_BLOCKS = """p div br hr h1 h2 h3 h4 h5 h6 blockquote pre ul ol li dl dt dd details summary figure
    figcaption table caption thead tbody tfoot tr th td""".split()  # noqa: SIM905
_INLINE = "span b strong i em u s del ins mark sub sup small code samp kbd img"
_MATH = """math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover
    munderover mtable mtr mtd mstyle mpadded mphantom menclose semantics"""
TAGS = {*_BLOCKS, *_INLINE.split(), *_MATH.split()}
_ATTRIBUTES = {
    "img": {"src", "alt"},
    "ol": {"start", "type"},
    **{tag: {"colspan", "rowspan"} for tag in ("th", "td")},
    **{
        tag: {"display", "displaystyle", "mathvariant", "stretchy", "accent", "linethickness"}
        for tag in _MATH.split()
    },
    "mspace": {"width"},
    "mtd": {"columnalign"},
    "menclose": {"notation"},
}
_HIDDEN = {"script", "style", "title", "template", "noscript", "annotation", "annotation-xml"}
_EMBEDDED = {"svg", "canvas", "iframe", "object", "video", "audio"}
_PICTURE = re.compile(r"data:image/(png|jpe?g|gif|webp|bmp|svg\+xml)[;,]")


def balanced(html: str, attachments: Mapping[str, str] = {}) -> str:
    """With every tag closed, and none of the attributes that `finished` adds."""

    def attached(tag: str, attribute: str, value: str) -> str:
        name = unquote(value.removeprefix("attachment:")) if attachments else ""
        return (attribute == "src" and attachments.get(name)) or value

    return nh3.clean(
        html,
        tags=TAGS | _EMBEDDED | {"a"},
        clean_content_tags=_HIDDEN,
        attributes=_ATTRIBUTES | {"a": {"href"}},
        attribute_filter=attached,
        url_schemes={"data", "attachment", "http", "https", "file"},
    )


def finished(
    html: str, questions: list[str], *, plain: bool = False, formulas: bool = False
) -> Preview:
    """`html` is ours or `balanced`. Only where it is `plain` text may a <pre> hold headings."""
    page = _Rewriter(plain, formulas)
    note = ""
    try:
        page.feed(html)
        page.close()
    except OverflowError:
        note = CUT
    firsts = list(page.lines)
    for question, line in headings.find(list(page.lines.values()), questions).items():
        piece = page.pieces[firsts[line]]
        page.pieces[firsts[line]] = f'<span data-question="{escape(question)}">{piece}</span>'
    safe = nh3.clean(
        "".join(page.pieces),
        tags=TAGS,
        attributes=_ATTRIBUTES | {"span": {"data-question"}, "*": set()},
        url_schemes={"data"},
        url_relative="deny",
    )
    return Preview(html=safe, note=note if safe.strip() else note or _NOTHING)


class _Rewriter(HTMLParser):
    """Puts words in the place of what cannot be shown, and gathers the lines of text."""

    def __init__(self, plain: bool, formulas: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.lines: dict[int, str] = {}  # by the index of their first piece
        self._plain, self._formulas = plain, formulas
        self._line: int | None = None
        self._open: Counter[str] = Counter()
        self._link = ""
        self._characters = self._picture_characters = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag == "a":
            self._link = values.get("href", "")
        elif tag in _EMBEDDED:
            self._add(f"<em>[Not shown: {tag}]</em>")
        elif tag == "img" and not _PICTURE.match(values.get("src", "")):
            name = unquote(values.get("src") or values.get("alt") or "no name")
            self._add(f"<em>[Picture in another file: {escape(shortened(name, 100))}]</em>")
        else:
            self._add(self.get_starttag_text() or "", is_picture=tag == "img")
        self._open[tag] += 1
        if tag in _BLOCKS:
            self._line = None

    def handle_endtag(self, tag: str) -> None:
        self._open[tag] -= 1
        self._add(f"</{tag}>")
        if tag == "a":
            if self._link.startswith("http"):  # it cannot be followed, so say where it led
                self._add(f" <small>({escape(shortened(self._link, 200))})</small>")
            self._link = ""
        if tag in _BLOCKS:
            self._line = None

    def handle_data(self, data: str) -> None:
        if data == "¶" and self._link:  # nbconvert puts one after each heading
            return
        is_code = self._open["pre"] or self._open["code"]
        # In parts, so that a text past the limit is cut and not lost.
        for text in re.findall(r".+\n?|\n" if self._plain else r"(?s).{1,50000}", data):
            self._add(with_formulas(text) if self._formulas and not is_code else escape(text))
            if self._line is not None:
                self.lines[self._line] += text
            elif text.strip() and self._may_be_heading():
                self._line = len(self.pieces) - 1
                self.lines[self._line] = text
            if self._plain:
                self._line = None

    def _may_be_heading(self) -> bool:
        """Not code, a value or an entry in a table of contents."""
        within = any(self._open[tag] for tag in ("pre", "table", "math"))
        return self._plain or not (within or self._link.startswith("#"))

    def _add(self, piece: str, is_picture: bool = False) -> None:
        if is_picture:
            self._picture_characters += len(piece)
        else:
            self._characters += len(piece)
        if self._characters > MAX_CHARACTERS or self._picture_characters > MAX_PICTURE_CHARACTERS:
            raise OverflowError
        self.pieces.append(piece)
