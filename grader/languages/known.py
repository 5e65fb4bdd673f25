"""The languages that are graded. A new one is an adapter, and a line here."""

from grader.languages.adapter import Language
from grader.languages.octave.adapter import Octave
from grader.languages.python.adapter import Python

LANGUAGES: dict[str, Language] = {language.name: language for language in [Python(), Octave()]}
