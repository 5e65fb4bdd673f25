"""Text, Markdown, HTML, SVG and notebooks, as HTML."""

import re
from base64 import b64encode
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from msgspec import Struct, field, json

from grader.previews.formulas import mathml
from grader.previews.fragments import CUT, TAGS, balanced, finished
from grader.previews.records import Preview
from grader.text import decode, printable, shortened

MAX_TEXT_BYTES = 300_000
MAX_OUTPUT_CHARACTERS = 5000  # of what one cell of a notebook printed
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_SHOWN_SUFFIXES = re.compile(r"\.(pdf|png|jpe?g|gif|webp|bmp|tiff?|hei[cf])")
# Control characters that text does not have, or a format that is text only to a program.
_NOT_TEXT = re.compile(r"[\x00-\x06\x0e-\x19]|\A(\{\\rtf|%!PS)")
_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*|<!doctype svg[^>]*>\s*)*+"

_TAG = rf"/?(?:{'|'.join(TAGS)}|a|center|font|script|style)(?:\s+[\w-]+=[^<>]*)?\s*/?>"
_ARITHMETIC = re.compile(rf"(?<=[\w)\]'])\*++(?=[\w(\[]|[-.]\d)|<(?!!--|{_TAG})", re.IGNORECASE)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # fragments.py decides, and names what it leaves out


_MARKDOWN = (
    _Markdown("commonmark", {"breaks": True})  # "(b)" on a new line stays on one
    .enable(["table", "strikethrough"])
    .use(
        dollarmath_plugin,
        double_inline=True,
        allow_labels=False,
        renderer=lambda latex, options: mathml(latex, options["display_mode"]),
    )
    .use(amsmath_plugin, renderer=lambda latex: mathml(latex, True))
)


def _arithmetic(state: StateInline, silent: bool) -> bool:
    """Markdown would drop the stars of p**k * (1-p)**(n-k), and take a<b and b>c for a tag."""
    if not (match := _ARITHMETIC.match(state.src, state.pos, state.posMax)):
        return False
    state.pending += "" if silent else match[0]
    state.pos = match.end()
    return True


_MARKDOWN.inline.ruler.before("emphasis", "arithmetic", _arithmetic)

Lines = str | list[str]


class _Output(Struct):
    text: Lines = ""
    data: dict[str, Any] = {}  # by media type
    ename: str = ""
    evalue: str = ""


class _Cell(Struct):
    kind: str = field(name="cell_type")
    source: Lines = ""
    outputs: list[_Output] = []
    attachments: dict[str, dict[str, Any]] | None = None


class _Notebook(Struct):
    cells: list[_Cell]


def preview(content: bytes, suffix: str, questions: list[str]) -> Preview:
    head = decode(content[:4096])
    if not content.strip():
        return Preview(note="This file is empty.")
    if _NOT_TEXT.search(head):
        if _SHOWN_SUFFIXES.fullmatch(suffix):
            return Preview(note=f"This file is damaged, or is not really a {suffix} file.")
        return Preview(note="This kind of file cannot be shown here, but it can be downloaded.")
    if suffix == ".ipynb" or re.match(r'\s*\{\s*"(cells|nbformat)"', head):
        cells = json.decode(decode(content), type=_Notebook).cells
        return finished("".join(map(_cell, cells)), questions)
    if suffix != ".md" and re.match(_PROLOGUE + "<svg", head, re.I | re.S):
        return finished(f'<img src="{_address("image/svg+xml", content)}">', questions)
    if suffix in (".html", ".htm") or re.match(_PROLOGUE + "<(!doctype )?html", head, re.I | re.S):
        return finished(balanced(decode(content)), questions, formulas=True)
    start = content[:MAX_TEXT_BYTES]
    text = decode(start if start == content else _whole_characters(start))
    if suffix in (".md", ".markdown", ".rmd", ".qmd"):
        shown = finished(balanced(_rendered(text)), questions)
    else:
        shown = finished(f"<pre>{escape(printable(text))}</pre>", questions, plain=True)
    return shown if start == content else Preview(html=shown.html, note=CUT)


def _whole_characters(start: bytes) -> bytes:
    """Half a character of UTF-8 at the end would mislead the guess at the encoding."""
    return re.sub(rb"[\xc0-\xff][\x80-\xbf]{0,3}\Z", b"", start)


def _rendered(markdown: str) -> str:
    """The bar in $P(A|B)$ would end a table's cell, and the row's last cell would be lost."""

    def escaped(row: re.Match[str]) -> str:
        return re.sub(r"\$[^$]+\$(?!\d)", lambda formula: formula[0].replace("|", r"\|"), row[0])

    return str(_MARKDOWN.render(re.sub(r"(?m)^\|.*", escaped, markdown)))


def _cell(cell: _Cell) -> str:
    source = "".join(cell.source)
    if cell.kind == "markdown":
        attached = {name: _picture(data) for name, data in (cell.attachments or {}).items()}
        return balanced(_rendered(source), attached)
    code = f"<pre>{escape(printable(source))}</pre>"
    if cell.kind == "code":
        code = f"<details><summary>Code</summary>{code}</details>"
    return code * bool(source.strip()) + "".join(map(_output, cell.outputs))


def _output(output: _Output) -> str:
    data = output.data
    if address := _picture(data):
        return f'<p><img src="{escape(address)}"></p>'
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return balanced(_rendered("".join(data[kind])))
    if "<table" in (html := "".join(data.get("text/html", ""))):  # other HTML needs its scripts
        return balanced(html)
    error = output.ename and f"{output.ename}: {output.evalue}"
    text = "".join(output.text or data.get("text/plain", error))
    # Less the colours, and the earlier states of a progress bar.
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    text = shortened(re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text), MAX_OUTPUT_CHARACTERS)
    return f"<pre><samp>{escape(printable(text))}</samp></pre>" if text.strip() else ""


def _picture(data: dict[str, Any]) -> str:
    """A data: address, or nothing. A notebook holds SVG as text, and the others in base 64."""
    kind = next((kind for kind in _PICTURE_TYPES if kind in data), "")
    stored = "".join(data.get(kind, ""))
    if "<" in stored:
        return _address(kind, stored.encode())
    return kind and f"data:{kind};base64,{''.join(stored.split())}"


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
