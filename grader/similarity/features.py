"""What is compared: small pieces of each statement, which no renaming or reordering changes."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from grader.similarity import effects
from grader.similarity.statements import (
    KEYWORDS,
    ComparedFunction,
    Statement,
    functions_in,
)

_RUN = 4  # words
_VARIABLE = "$"


class Described(NamedTuple):
    function: ComparedFunction
    statement: Statement
    features: list[int]  # hashes, which mean nothing to another process


class Describer:
    """Gives the features of code, less those of the starter code."""

    def __init__(self, starter: Mapping[str, str]) -> None:
        functions = _functions(starter)
        self._given_names = {function.name for function in functions}
        self._given: set[int] = set()
        modules = _imported(functions)
        for function in functions:
            # What is dead in the starter may come to be used by the student's own lines.
            for body in (function.body, effects.live(function)):
                for described in _described(function, body, set(), modules):
                    self._given.update(described.features)

    def statements(self, files: Mapping[str, str]) -> Iterator[Described]:
        functions = _functions(files)
        own = {function.name for function in functions} - self._given_names
        modules = _imported(functions)
        for function in functions:
            yield from _described(function, effects.live(function), own, modules)

    def features(self, files: Mapping[str, str]) -> set[int]:
        return {f for described in self.statements(files) for f in described.features} - self._given


def _functions(files: Mapping[str, str]) -> list[ComparedFunction]:
    return [function for path, text in files.items() for function in functions_in(path, text)]


def _imported(functions: list[ComparedFunction]) -> set[str]:
    imports = (s.words for f in functions for s in f.body if s.words[0] in ("import", "from"))
    return {"np", *(word for words in imports for word in words if word.isidentifier())}


def _described(
    function: ComparedFunction, body: list[Statement], own: set[str], modules: set[str]
) -> Iterator[Described]:
    language = function.language
    sets = [effects.targets(statement.words) for statement in body]
    variables = {*function.parameters, *(name for names in sets for name in names)}
    # In place of its name, a variable is known by the statement that last set it.
    origins = {name: n for n, name in enumerate(function.parameters)}
    for statement, names in zip(body, sets, strict=True):
        words = _spelled_out(statement.words)
        shape, used = [], []
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
            if (word in modules and after == ".") or (word == "." and before in modules):
                if word not in variables and before not in variables:
                    continue
            elif word[0].isdigit() or word[1:].isdigit():
                with suppress(ValueError):
                    word = repr(float(word))
            if effects.is_name(word) and before != "." and word not in KEYWORDS[language]:
                is_option = after == "=" and before in ("(", ",") and word not in names
                is_library = after == "(" and not (word in variables or word in own or "." in word)
                if not (is_option or is_library):
                    used.append(word)
                    word = _VARIABLE
            shape.append(word)
        whole, runs = _hashed(language, tuple(shape))
        places = {name: n for n, name in enumerate(used)}  # to tell x * x from x * y
        links = [hash((whole, origins[name])) for name in places if name in origins]
        origins.update(dict.fromkeys(names, whole))
        yield Described(function, statement, [hash((whole, *map(places.get, used))), *links, *runs])


def _spelled_out(words: list[str]) -> list[str]:
    """`x += y` as `x = x + y`."""
    at = words.index("=") if "=" in words else 0
    if at and words[at - 1] in ("+", "-", "*", "/"):
        return [*words[: at - 1], "=", *words[:at], *words[at + 1 :]]
    return words


@lru_cache(maxsize=20_000)
def _hashed(language: str, shape: tuple[str, ...]) -> tuple[int, list[int]]:
    """The whole of it, and each run of words in it."""
    padded = ("", *shape, "")
    starts = range(max(1, len(padded) - _RUN + 1))
    return hash((language, shape)), [hash((language, padded[n : n + _RUN])) for n in starts]
