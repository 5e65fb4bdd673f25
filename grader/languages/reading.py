"""Reading any file of a hand-in as code, going by its content where its name misleads."""

import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.languages import notebooks
from grader.languages.known import LANGUAGES
from grader.languages.notebooks import Notebook
from grader.languages.sources import Source, stem, unreadable
from grader.text import CODE_ENCODING, decode

HEAD = 2**16  # bytes of a file that tell what it is
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_MAY_BE_CODE = re.compile(r"|\.(txt|text|ipynb|ipy|pyw)|.*[^.a-z].*")  # an extension, or none
# A backup, and what speaks about code.
_NEVER_CODE = re.compile(r"(?i).*\.(bak|old|orig|save)\d*|(readme|statement)(\.\w+)?")
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
_MARIMO = re.compile(r"^app = marimo\.App\(", re.MULTILINE)
_MAY_BE_OCTAVE = re.compile(rb'(?m)^[ \t"]*+function[ \t]')  # in a notebook's JSON too
# To Octave, the magic's own line is a comment.
_OCTAVE_CELL = re.compile(r"(?m)^%%(?:(?:writefile|file) .{0,200}\.m\b|(?:script )?octave\b)")
_SIGNS_OF_LANGUAGE = {
    "python": re.compile(
        r"""^(def\ +\w+\ *\( | class\ +\w+\ *[(:] | \w+\ *=\ *lambda\b
            | import\ [\w.]+(\ as\ \w+|,.*)?\ *$ | from\ [\w.]+\ import\ )""",
        re.MULTILINE | re.VERBOSE,
    ),
    "octave": re.compile(r"^[ \t]*+function\b[ \t]*+(\[[^]\n]*\] *=|\w+[ \t]*[=(])", re.MULTILINE),
}


def read(path: str, content: bytes) -> Source | None:
    """None for a file that holds no code. Bad input never raises."""
    suffix, head = PurePosixPath(path).suffix.lower(), _head(content)
    named = _named_language(path)
    if not named and _NEVER_CODE.fullmatch(PurePosixPath(path).name):
        return None
    try:
        if notebook := _notebook(suffix, head, content):
            source = LANGUAGES[notebook.language].read_cells(path, notebook.cells)
            is_named = suffix in (".ipynb", ".mlx", ".qmd", ".rmd") or _MARIMO.search(head)
            fault = "" if is_named else _notebook_fault(path, suffix)
            source = replace(source, may_be_quoted=suffix in (".md", ".markdown"))
            return replace(source, is_fallback=bool(fault) or not notebook.is_usual, misnamed=fault)
    except ValueError as error:
        source = unreadable(path, named or ("octave" if suffix == ".mlx" else "python"), str(error))
        return replace(source, is_fallback=not named)
    if named and suffix != ".ipynb":
        return LANGUAGES[named].read(path, content)
    if not _MAY_BE_CODE.fullmatch(suffix):
        return None
    inner = None if named else _named_language(path.removesuffix(PurePosixPath(path).suffix))
    if not (name := inner or _language_in(head)):
        return None
    proper = stem(path) + LANGUAGES[name].suffixes[0]
    fault = f"{path} was read as {name.title()} code. Name it {proper}."
    source = LANGUAGES[name].read(path, content)
    is_prose = not inner and (bool(source.notes) or not _begins_as_code(head, name))
    return replace(source, is_fallback=True, misnamed=fault, may_be_quoted=is_prose)


def octave_cells(notebook: Source) -> Source | None:
    """What a Python notebook hands to Octave, as Colab's users do with `%%writefile f.m`."""
    if notebook.language != "python" or not _OCTAVE_CELL.search(notebook.text):
        return None
    lines = notebook.text.split("\n")
    cells = {
        number: "\n".join([*lines[first - 1 : end - 1], ""])
        for (first, number), (end, _) in pairwise([*notebook.cells, (len(lines), 0)])
    }
    cells = {number: cell for number, cell in cells.items() if _OCTAVE_CELL.match(cell.lstrip())}
    source = LANGUAGES["octave"].read_cells(notebook.path, cells)
    return replace(source, is_fallback=True, may_be_quoted=notebook.may_be_quoted)


def _begins_as_code(head: str, language: str) -> bool:
    """Prose does not parse as Python. Octave is not parsed here, so its first line must tell."""
    first = re.search(r"(?m)^[ \t]*+[^\s%#].*", head)
    return language != "octave" or bool(first and re.match(r"\s*(function\b|1;)", first[0]))


def languages_in(files: Mapping[str, bytes]) -> set[str]:
    """Those that grading may need. Few files are read to tell."""
    found = set(filter(None, map(_named_language, files)))
    for path, content in files.items():
        has_function = b"function" in content and _MAY_BE_OCTAVE.search(content)
        may_be_octave = has_function or path.lower().endswith(".mlx")
        if "octave" not in found and may_be_octave and (source := read(path, content)):
            found |= {source.language, (octave_cells(source) or source).language}
    return found


def is_notebook(content: bytes) -> bool:
    return _begins_as_notebook(_head(content))


def _begins_as_notebook(head: str) -> bool:
    """As Jupyter's JSON does."""
    return bool(_NOTEBOOK.match(head)) and '"cell_type"' in head


def _is_plain_code(head: str) -> bool:
    return not head.lstrip().startswith("{") and bool(_language_in(head))


def _notebook(suffix: str, head: str, content: bytes) -> Notebook | None:
    if _begins_as_notebook(head) or (suffix == ".ipynb" and not _is_plain_code(head)):
        return notebooks.jupyter(decode(content, CODE_ENCODING))
    if suffix == ".mlx":
        return notebooks.live_script(content)
    if suffix in _MARKDOWN:
        return notebooks.markdown(decode(content, CODE_ENCODING))
    if suffix == ".py" and _MARIMO.search(head):
        return notebooks.marimo(decode(content, CODE_ENCODING))
    return None


def _notebook_fault(path: str, suffix: str) -> str:
    if suffix in _MARKDOWN:
        return f"The code blocks of {path} were read as a notebook's cells."
    return f"{path} was read as a Jupyter notebook. Name it {stem(path)}.ipynb."


def _head(content: bytes) -> str:
    """Its ASCII alone, which is the same in every encoding that is read."""
    return content[:HEAD].replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n")


def _named_language(path: str) -> str | None:
    return next((n for n, each in LANGUAGES.items() if path.lower().endswith(each.suffixes)), None)


def _language_in(head: str) -> str | None:
    return next((name for name, sign in _SIGNS_OF_LANGUAGE.items() if sign.search(head)), None)
