"""Reading other people's text, and making it safe to show."""

import re
from itertools import takewhile

# How code is decoded where it is not all UTF-8. A stray byte then spoils only itself, and not the
# names and strings around it. Hand-in tags depend on this too.
CODE_ENCODING = "utf-8-sig"

# Control characters but tab and newline, line separators, direction overrides, lone surrogates.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def decode(data: bytes, otherwise: str = "cp1252") -> str:
    """Text with \\n line ends. `otherwise` is for bytes that are neither UTF-8 nor UTF-16."""
    return decode_among(data, [otherwise])[0]


def decode_among(data: bytes, others: list[str]) -> tuple[str, str]:
    """The text and its encoding: UTF-8, UTF-16, or the likeliest of the others."""
    import chardet  # slow to import, and sandboxed workers never need it

    encodings = ["utf-8", "utf-8-sig", "utf-16", *others]
    found = chardet.detect(
        data, include_encodings=encodings, no_match_encoding=others[0], max_bytes=len(data) + 1
    )
    encoding = found["encoding"] or others[0]
    return re.sub(r"\r\n?", "\n", data.decode(encoding, "replace")), encoding


def printable(text: str) -> str:
    """Spell out every character that a terminal, a page or XML would act on."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}..."


def shared_start(names: list[str]) -> str:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*names, strict=False))
    return "".join(column[0] for column in columns)


def points(value: float) -> str:
    """A score as people write it: 8, 2.5, 2.67."""
    return f"{round(value, 2) + 0.0:g}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(names: list[str]) -> str:
    """Join names as in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
