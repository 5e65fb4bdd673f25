"""What a file is, going by its name or its content."""

import re

from grader.files import DOCUMENTS
from grader.languages.known import SUFFIXES
from grader.text import CODE_ENCODING, decode

_TARS = (".tar.gz", ".tar.bz2", ".tar.xz", ".tar", ".tgz", ".tbz2", ".txz")
ARCHIVES = (*_TARS, ".zip", ".rar", ".7z")
_DOCUMENTS = (*DOCUMENTS, ".pptx", ".tex")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".heic", ".heif", ".webp", ".tif", ".tiff", ".bmp")
_MARKUP = (".md", ".markdown", ".rmd", ".qmd", ".rst", ".html", ".htm", ".svg")
# Zip files inside, but of use only whole.
_PACKED = (".xlsx", ".xlsm", ".ods", ".odp", ".numbers", ".key", ".mlx", ".npz", ".mat")
_MODELS = (".pt", ".pth", ".keras")
_WRITTEN = re.compile(
    r"(?i)[^.]*(collaborat|write.?up|report|answers|readme|onlinetext)[^.]*(\.txt)?"
)
_NOT_WRITTEN = re.compile(r"(?i)(.*/)?(requirements.*|licen[cs]e)\.txt")
_JUNK = re.compile(
    r"\.(?!\.$).*|.*~|~\$.*|.*\.(pyc|asv)|__MACOSX|__pycache__|venv|site-packages|node_modules"
    r"|Thumbs\.db|desktop\.ini|octave-workspace|Icon(\r|\\r)"
)
# The links and scripts of a virtual environment, whatever it is called.
_ENVIRONMENT = re.compile(r"(^|/)(lib64|pyvenv\.cfg|(bin|Scripts)/(\w?ython[\d.]*|activate[^/]*))$")
_OCTAVE_FUNCTION = r"[ \t]*function\b[ \t]*(?:(?:\[[^]\n]*\]|\w+)[ \t]*=[ \t]*)?(\w+)"


def is_junk(path: str) -> bool:
    return any(map(_JUNK.fullmatch, path.split("/"))) or bool(_ENVIRONMENT.search(path))


def is_code(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def is_writeup(path: str) -> bool:
    """A document, a picture or the list of collaborators: surely neither code nor data."""
    name = path.rpartition("/")[2].lower()
    return name.endswith(_DOCUMENTS + _PICTURES + _MARKUP) or bool(_WRITTEN.fullmatch(name))


def may_hold_answers(path: str) -> bool:
    """Whether a marker should see it."""
    could_be = path.lower().endswith((".txt", ".ipynb")) and not _NOT_WRITTEN.fullmatch(path)
    return could_be or is_writeup(path)


def is_named_archive(path: str) -> bool:
    return path.lower().endswith(ARCHIVES)


def stays_packed(path: str) -> bool:
    return path.lower().endswith(_DOCUMENTS + _PACKED + _MODELS)


def without_extension(path: str) -> str:
    """The dot in `ada.l` or `ada@example.edu` begins none."""
    for suffix in (*ARCHIVES, *SUFFIXES, *_DOCUMENTS, *_PICTURES, *_MARKUP, ".gz", ".txt"):
        if path.lower().endswith(suffix):
            return path[: -len(suffix)]
    return path


def true_name(path: str, content: bytes) -> str | None:
    """What a file was called before a platform renamed it, as far as its content tells."""
    if content.startswith(b"%PDF"):
        return f"{without_extension(path)}.pdf"
    text = decode(content[: 2**20], CODE_ENCODING)
    if "\0" in text or (path.lower().endswith(_MARKUP) and "```" in text):
        return None
    if re.match(r"\s*\{", text) and '"cells"' in text:
        return f"{without_extension(path)}.ipynb"
    if first := re.match(rf"(?:[ \t]*+(?:[%#].*)?\n)*+{_OCTAVE_FUNCTION}", text):
        return f"{first[1]}.m"  # Octave finds a function by its file's name
    if re.search(r"(?m)^[ \t]*+(def \w+ *\(|import \w|from [\w.]+ import |\w+ *= *lambda\b)", text):
        return f"{without_extension(path)}.py"
    return f"{without_extension(path)}.m" if re.search(rf"(?m)^{_OCTAVE_FUNCTION}", text) else None
