"""The languages that are graded. A new one is a folder, and an entry here."""

from platform import python_version

import numpy as np

from grader.languages.adapter import Language
from grader.languages.octave import reading as m
from grader.languages.octave import slips as m_slips
from grader.languages.octave import syntax as octave
from grader.languages.octave.runner import OctaveRunner, octave_version
from grader.languages.python import reading as py
from grader.languages.python import slips as py_slips
from grader.languages.python import syntax as python
from grader.languages.python.runner import PythonRunner

_ROW = np.zeros((1, 2))
LANGUAGES = {
    "python": Language(
        "python",
        py.SUFFIXES,
        py.read,
        py.read_cells,
        python,
        PythonRunner,
        python_version,
        [],
        py_slips.DIALECT,
    ),
    "octave": Language(
        "octave",
        m.SUFFIXES,
        m.read,
        m.read_cells,
        octave,
        OctaveRunner,
        octave_version,
        _ROW,
        m_slips.DIALECT,
    ),
}
SUFFIXES = tuple(suffix for language in LANGUAGES.values() for suffix in language.suffixes)
