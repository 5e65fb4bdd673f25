"""The languages that are graded. A new one is an adapter, and a line here."""

from grader.languages.adapter import Language
from grader.languages.octave.adapter import Octave
from grader.languages.python.adapter import Python

_ALL: list[Language] = [Python(), Octave()]
LANGUAGES = {language.name: language for language in _ALL}
