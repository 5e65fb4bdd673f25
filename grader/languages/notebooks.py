"""The code cells of a notebook, in each form in which one is saved. Any language may be in them."""

import ast
import re
import textwrap
import zipfile
import zlib
from graphlib import TopologicalSorter
from io import BytesIO
from typing import NamedTuple
from xml.etree import ElementTree

import msgspec
from msgspec import Struct

from grader.languages.python import exports
from grader.languages.python.definitions import parse_quietly

_LANGUAGES = {"python": "python", "octave": "octave", "matlab": "octave"}
_OPENING_FENCE = re.compile(r" {0,3}(`{3,}+|~{3,}+)[ \t]*(.*)")
_CELL_OPTIONS = re.compile(r"\A(?:---\n(?:.*\n)*?---\n|(?::[\w-]+:.*\n)+)")  # MyST's
_WORD_XML = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MAX_XML = 2**24


class Notebook(NamedTuple):
    """Each function here that makes one raises ValueError, naming the cause."""

    language: str
    cells: dict[int, str]  # by the number that the student would count to, in the order to run
    is_usual: bool = False  # Python, as Jupyter saves it today


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    input: str | list[str] = ""  # in nbformat 3


class _Worksheet(Struct):
    cells: list[_Cell]


class _Kernel(Struct):
    name: str | None = None
    language: str | None = None


class _Metadata(Struct):
    language_info: _Kernel | None = None
    kernelspec: _Kernel | None = None


class _Jupyter(Struct):
    cells: list[_Cell] | None = None
    worksheets: list[_Worksheet] = []  # in nbformat 3
    metadata: _Metadata | None = None


def jupyter(text: str) -> Notebook:
    try:
        notebook = msgspec.json.decode(text, type=_Jupyter)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"it is damaged, or is not a Jupyter notebook ({error})") from None
    if notebook.cells is None and not notebook.worksheets:
        raise ValueError("it is damaged, or is not a Jupyter notebook (it has no cells)")
    about = notebook.metadata or _Metadata()
    kernel = (about.language_info or _Kernel()).name or (about.kernelspec or _Kernel()).language
    if not (language := _language(kernel or "python")):
        raise ValueError(f"it is written in {kernel}, and only Python and Octave are read")
    cells = notebook.cells or [cell for sheet in notebook.worksheets for cell in sheet.cells]
    codes = {
        number: _in_lines("".join(cell.source or cell.input))
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code"
    }
    return Notebook(language, codes, language == "python" and not notebook.worksheets)


def markdown(text: str) -> Notebook | None:
    """Quarto, R Markdown, MyST and plain Markdown: the blocks in the language of the first."""
    blocks: list[tuple[str, str]] = []
    lines = iter(text.split("\n"))
    for opening in filter(None, map(_OPENING_FENCE.match, lines)):
        fence, label, code = opening[1], opening[2].strip(), ""
        for line in lines:
            if line.strip().startswith(fence):
                break
            code += f"{line}\n"
        is_unlabelled = label == "{code-cell}"
        if language := "python" if is_unlabelled else _language(label):
            blocks.append((language, _CELL_OPTIONS.sub("", code)))
    if not blocks:
        return None
    codes = [code for language, code in blocks if language == blocks[0][0]]
    if "format_name: rmarkdown" in text:
        codes = [*map(exports.from_jupytext, codes)]
    return Notebook(blocks[0][0], dict(enumerate(map(_in_lines, codes), 1)))


def live_script(content: bytes) -> Notebook:
    """MATLAB's .mlx, which is a zip of XML."""
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            member = archive.getinfo("matlab/document.xml")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError  # the other methods may take any amount of memory
            document = ElementTree.fromstring(archive.open(member).read(_MAX_XML))
    except (
        *(zipfile.BadZipFile, zlib.error, ElementTree.ParseError),
        *(LookupError, ValueError, EOFError, RuntimeError),
    ):
        raise ValueError("it is damaged, or is not a live script. Save it as a .m file") from None
    codes = (
        "".join(text.text or "" for text in paragraph.iterfind(f"{_WORD_XML}r/{_WORD_XML}t"))
        for paragraph in document.iter(f"{_WORD_XML}p")
        if paragraph.find(f"{_WORD_XML}pPr/{_WORD_XML}pStyle[@{_WORD_XML}val='code']") is not None
    )
    return Notebook("octave", dict(enumerate(map(_in_lines, codes), 1)))


def marimo(text: str) -> Notebook:
    """A cell is a function, which takes the names that it uses and returns those that it sets."""
    try:
        statements = parse_quietly(text).body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"it is a marimo notebook that does not parse ({error})") from None
    lines, cells = text.split("\n"), dict[int, str]()
    needs, setters = dict[int, list[str]](), dict[str, int]()
    for node in statements:
        number, last = len(cells) + 1, node.end_lineno
        match node:
            case ast.FunctionDef(decorator_list=[mark]) if ast.unparse(mark).startswith("app.cell"):
                needs[number] = [parameter.arg for parameter in node.args.args]
                if isinstance(end := node.body[-1], ast.Return):
                    setters |= dict.fromkeys(re.findall(r"\w+", ast.unparse(end)), number)
                    last = end.lineno - 1
                first = _first_line(node.body[0])
            case ast.With():  # `with app.setup:`
                first = _first_line(node.body[0])
            case (
                ast.FunctionDef(decorator_list=[mark, *_]) | ast.ClassDef(decorator_list=[mark, *_])
            ):  # `@app.function`
                first = (mark.end_lineno or mark.lineno) + 1
            case _:
                continue
        cells[number] = _in_lines(textwrap.dedent("\n".join(lines[first - 1 : last])))
    after = {n: [setters[name] for name in needs.get(n, ()) if name in setters] for n in cells}
    order = sorted(TopologicalSorter(after).static_order(), key=needs.__contains__)
    return Notebook("python", {number: cells[number] for number in order})


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])


def _language(label: str) -> str | None:
    return next((name for word, name in _LANGUAGES.items() if word in label.lower()), None)


def _in_lines(code: str) -> str:
    return re.sub(r"\r\n?", "\n", code).removesuffix("\n") + "\n"
