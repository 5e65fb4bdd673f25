"""Bringing back the magics that exporting a notebook as a script has hidden."""

import ast
import re
import warnings
from typing import NamedTuple

from grader.languages.python import magics

# nbconvert turns each into a call.
_CALL = re.compile(r"([ \t]*+(?:[\w., ]++=[ \t]*)?)get_ipython\(\)\.(\w*magic)(\(.*\))[ \t]*")
# Colab comments out a line magic, and the whole of a cell that has a cell magic.
_COLAB = "# Commented out IPython magic to ensure Python compatibility."
_COLAB_LINE = re.compile(r"# ([ \t]*+%(?!load\b)[a-z].*)")  # %load comments itself out once done
_COLAB_OPERATOR = re.compile(r"# ([ \t]++%[ \t]*\(.*)")  # it takes `"..." \n % (x, y)` for one too
# Jupytext comments out the magic's own line.
_JUPYTEXT = re.compile(r"^# +jupytext:", re.MULTILINE)
# Its header may be left out, and editors mark cells in the same way. Then a comment may be the
# student's own, so it is only taken to set what nothing else sets.
_CELL_MARK = re.compile(r"^# %%( |$)", re.MULTILINE)
_TIMED_ASSIGNMENT = re.compile(r"# (%time ([\w, ]++)=.*|([\w, ]++)= *%time .*)")
_TARGETS = re.compile(r"^[ \t]*+([\w, ]++)=", re.MULTILINE)
_JUPYTEXT_LINE = re.compile(r"([ \t]*+)# ((?:[\w., ]++=[ \t]*)?%(?!load\b)[a-z].*|![a-z].*)")


class RestoredScript(NamedTuple):
    text: str  # as it was, but for each cell that was folded into a string
    code: str  # the same lines, with the magics as they were typed
    unfolded: list[tuple[int, int]]  # the first and the last line of each such cell
    hidden: set[int]  # the lines that Python alone would not have run


def restored(text: str, *, comments: bool) -> RestoredScript:
    """`comments` says whether to look for magics in those too."""
    shown, code, unfolded, hidden = list[str](), list[str](), [], set[int]()
    is_jupytext = comments and _JUPYTEXT.search(text)
    has_cells = comments and _CELL_MARK.search(text)
    assigned = {*re.findall(r"\w+", " ".join(_TARGETS.findall(text)))} if has_cells else set()
    is_colab, in_cell, previous = False, False, ""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        typed = [line]
        in_cell = in_cell and line.startswith("#") and line != _COLAB
        if comments and line == _COLAB:
            is_colab, in_cell = True, _has_python_body(lines, number + 1)
        elif in_cell:
            typed = [line[2:]]
        elif call := _CALL.fullmatch(line):
            typed = _typed(*call.groups()) or typed
        elif is_colab:
            continues = previous.endswith(("'", '"', "\\")) and not previous.startswith("#")
            if magic := _COLAB_LINE.fullmatch(line) or (continues and _COLAB_OPERATOR.match(line)):
                typed = [magic[1]]
        elif is_jupytext and (magic := _JUPYTEXT_LINE.fullmatch(line)):
            typed = [magic[1] + magic[2]]
        elif has_cells and (magic := _TIMED_ASSIGNMENT.fullmatch(line)):
            targets = re.findall(r"\w+", magic[2] or magic[3])
            if assigned.isdisjoint(targets):
                typed = [magic[1]]
        first, previous = len(code) + 1, line.strip()
        code += typed
        shown += typed if typed[1:] else [line]
        if typed != [line]:
            hidden.update(range(first, len(code) + 1))
        if typed[1:]:
            unfolded.append((first, len(code)))
    return RestoredScript("\n".join(shown), "\n".join(code), unfolded, hidden)


def from_jupytext(cell: str) -> str:
    """A cell of R Markdown, in which it comments magics out as in a script."""
    lines = ((line, _JUPYTEXT_LINE.fullmatch(line)) for line in cell.split("\n"))
    return "\n".join(magic[1] + magic[2] if magic else line for line, magic in lines)


def _has_python_body(lines: list[str], start: int) -> bool:
    """Of a cell that Colab has commented out. Its own comments may come first."""
    for number in range(start, len(lines)):
        if not re.match(r"#( +#| *$)", lines[number]):
            return lines[number][:2] == "# " and bool(magics.PYTHON_BODY.match(lines[number][2:]))
    return False


def _typed(before: str, method: str, arguments: str) -> list[str]:
    """Nothing, where the call is to stay as it is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            values = ast.literal_eval(f"[{arguments[1:-1]}]")
        # As a file would be read: escapes can give other line ends, and text that cannot be saved.
        values = [re.sub(r"\r\n?", "\n", value).encode().decode() for value in values]
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return []
    match method, values:
        case "run_cell_magic", [name, line, cell] if not before:
            if magics.PYTHON_BODY.match(magic := f"%%{name} {line}".strip()):
                return [*magic.split("\n")[:1], *magics.body(cell).split("\n")]
        case "run_line_magic" | "magic", [_, *_]:
            return [f"{before}%{' '.join(values).removeprefix('%')}".replace("\n", " ")]
    return []
