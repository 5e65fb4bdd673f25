"""The Python in a Jupyter notebook."""

import re
import textwrap
from collections.abc import Iterable

import msgspec
from msgspec import Struct

# Cell magics whose body is Python that the rest of the notebook goes on to use.
_PYTHON_BODY = re.compile(r"%%(time|capture|prun)\b|%%(writefile|file)\s.*\.py\W*$")
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*(%%.*)")
_TIMED = re.compile(r"([ \t]*+(?:[\w., ]++=[ \t]*)?)%time[ \t]+(?=\S)")  # its statement is run
_MAGIC = re.compile(
    r"""([ \t]*+)(?:
        (?: [%!?]                                            # %matplotlib, !ls, ?np.sum
          | [\w., ]++=[ \t]*[%!]                             # files = !ls
          | (?:pip3?|conda)\ install\b | cd\ +[\w/~.]        # the same without their sign
        )(?:\\\n|.)*
      | [\w.]++\?\??[ \t]*$                                  # np.sum?
    )""",
    re.VERBOSE | re.MULTILINE,
)


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _Kernel(Struct):
    name: str | None = None
    language: str | None = None


class _Metadata(Struct):
    language_info: _Kernel | None = None
    kernelspec: _Kernel | None = None


class _Notebook(Struct):
    cells: list[_Cell]
    metadata: _Metadata | None = None


def code_cells(text: str) -> dict[int, str]:
    """Each code cell, by its number among all cells. Raises ValueError, naming the cause."""
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"it is damaged, or is not a Jupyter notebook ({error})") from None
    about = notebook.metadata or _Metadata()
    language = (about.language_info or _Kernel()).name or (about.kernelspec or _Kernel()).language
    if language and "python" not in language.lower():
        raise ValueError(f"it is written in {language}, and only Python notebooks are read")
    return {
        number: re.sub(r"\r\n?", "\n", "".join(cell.source)).removesuffix("\n") + "\n"
        for number, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code"
    }


def body(cell: str) -> str:
    """A cell as Jupyter hands it to Python, line for line: nothing where it is bash, say."""
    if magic := _CELL_MAGIC.match(cell):
        if not _PYTHON_BODY.match(magic[1]):
            return "\n" * cell.count("\n")
        cell = cell[: magic.start(1)] + cell[magic.end(1) :]
    return textwrap.dedent(cell) if cell.lstrip("\n").startswith((" ", "\t")) else cell


def without_magics(code: str, statements: Iterable[int]) -> str:
    """Drop magics and shell lines. They count only at the offsets where `statements` begin,
    since elsewhere a leading % or != continues an expression."""
    kept, done = [], 0
    for start in statements:
        if start >= done and (timed := _TIMED.match(code, start)):
            kept += [code[done:start], timed[1]]
            done = timed.end()
        elif start >= done and (magic := _MAGIC.match(code, start)):
            filler = f"{magic[1]}pass" if magic[1] else ""  # it may be all that a block holds
            kept += [code[done:start], filler, "\n" * magic[0].count("\n")]
            done = magic.end()
    return "".join([*kept, code[done:]])
