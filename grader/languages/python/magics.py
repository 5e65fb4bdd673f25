"""IPython's magics as plain Python, line for line."""

import ast
import re
import textwrap
from collections.abc import Iterable
from functools import lru_cache
from types import ModuleType

RUN = "__run_file__"  # the worker supplies it
# Cell magics whose body is Python that the rest of the notebook goes on to use.
PYTHON_BODY = re.compile(r"%%(time|capture|prun)\b|%%(writefile|file)\s.*\.py\b")
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*(%%.*)")
# The statement after these is run. That after %timeit leaves no name behind, so it is not.
_TIMED = re.compile(
    r"""([ \t]*+(?:[\w.,()\[\] ]++=[ \t]*)?)
        (?: %time (?:[ \t]+--no-raise-error)?
          | %prun (?:[ \t]+-[rq]*[DlsT][ \t]*\S+ | [ \t]+-[rq]+(?!\w))*+
        )[ \t]+(?=[^\s%!])""",
    re.VERBOSE,
)
_RUN = re.compile(r"([ \t]*+)(?:%(run|load|loadpy)|run(?=[ \t]+[\w./-]+\.i?py))[ \t]+(.*)")
_FILE = re.compile(r"""(["'])(.+?)\1|\S+""")
_OPTIONS_WITH_VALUES = {"-N", "-b", "-D", "-l", "-s", "-T", "-r"}
_PYLAB = re.compile(r"([ \t]*+)%pylab\b(.*)")
_PYLAB_MODULES = "import numpy, numpy as np, matplotlib, pylab; import matplotlib.pyplot as plt"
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
_WRITTEN = re.compile(r"%%(?:writefile|file)\b.{0,200}?\b(\w+)\.py\b")
_RUN_CALL = re.compile(rf"""{RUN}\("([^"\n]*)", """)


def body(cell: str) -> str:
    """A cell as Jupyter hands it to Python: nothing where it is bash, say."""
    for _ in range(3):  # one may stand under another
        if magic := _CELL_MAGIC.match(cell):
            if not PYTHON_BODY.match(magic[1]):
                return "\n" * cell.count("\n")
            cell = cell[: magic.start(1)] + cell[magic.end(1) :]
    return textwrap.dedent(cell) if cell.lstrip("\n").startswith((" ", "\t")) else cell


def as_python(code: str, statements: Iterable[int]) -> str:
    """Those that hold no code are dropped, like shell lines. They count only at the offsets where
    `statements` begin, since elsewhere a leading % or != continues an expression."""
    kept, done = [], 0
    for start in statements:
        if start < done:
            continue
        if magic := _TIMED.match(code, start):
            python = magic[1]
        elif magic := _RUN.match(code, start):
            python = magic[1] + _run(magic[3], is_load=magic[2] not in (None, "run"))
        elif magic := _PYLAB.match(code, start):
            is_all = "--no-import-all" not in magic[2] and not magic[1]
            python = magic[1] + "from pylab import *; " * is_all + _PYLAB_MODULES
        elif magic := _MAGIC.match(code, start):
            filler = f"{magic[1]}pass" if magic[1] else ""  # it may be all that a block holds
            python = filler + "\n" * magic[0].count("\n")
        else:
            continue
        kept += [code[done:start], python]
        done = magic.end()
    return "".join([*kept, code[done:]])


@lru_cache(maxsize=8)
def modules_written(text: str) -> set[str]:
    """By `%%writefile`."""
    return set(_WRITTEN.findall(text))


def keep_wrapped(statement: ast.stmt, notebook: ModuleType) -> None:
    """A file that a notebook writes is the notebook's own module here, so `def f(x): return
    tools.f(x)` would call itself. This leaves it calling the earlier `f`, under another name."""
    names = vars(notebook)
    if not isinstance(statement, ast.FunctionDef) or statement.name not in names:
        return
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ast.Name(owner), statement.name) if names.get(owner) is notebook:
                node.attr, earlier = f"_written_{statement.name}", names[statement.name]
                # The cell that wraps it may be there twice.
                if node.attr not in getattr(getattr(earlier, "__code__", None), "co_names", ()):
                    names[node.attr] = earlier


def files_run(runnable: str) -> set[str]:
    return set(_RUN_CALL.findall(runnable))


def _run(line: str, *, is_load: bool) -> str:
    words, options = (word[2] or word[0] for word in _FILE.finditer(line)), ""
    for word in words:
        if not word.startswith("-"):
            file = re.sub(r'["\0]', "", word.replace("\\", "/"))
            shares, is_main = is_load or "i" in options, not is_load and "n" not in options
            return f'{RUN}("{file}", globals(), {shares}, {is_main})'
        options += word
        if word in _OPTIONS_WITH_VALUES and (is_load or word != "-r"):
            next(words, None)
    return "pass"
