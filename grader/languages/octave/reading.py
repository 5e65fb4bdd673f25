"""What an Octave file defines, found without running any of it."""

import re
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.languages.octave.outline import Outline, Routine, outline
from grader.languages.sources import Definition, Source
from grader.text import CODE_ENCODING, decode

SUFFIXES = (".m",)
MAX_CHARACTERS = 1_000_000
MAX_FUNCTIONS = 500
NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)


def read(path: str, data: bytes) -> Source | None:
    """None unless `path` names an Octave file. Bad input never raises."""
    if not path.lower().endswith(SUFFIXES):
        return None
    text = decode(data, CODE_ENCODING)
    source = Source(path=path, language="octave", text="", runnable="", definitions={})
    if len(text) > MAX_CHARACTERS or len(outline(text).routines) > MAX_FUNCTIONS:
        limits = f"{MAX_CHARACTERS:,} characters or {MAX_FUNCTIONS} functions"
        problem = f"{path} cannot be read: it holds more than {limits}."
        return replace(source, problem=problem, notes=[problem])
    file, stem = outline(text), PurePosixPath(path).stem
    definitions = {
        name: Definition(
            line=routine.line,
            text=routine.plain,
            stub=routine.stub,
            local=file.kind == "function" and name != stem,
            uses=sorted(routine.uses),
            mentions=sorted(routine.words),
        )
        for name, routine in routines(path, file).items()
    }
    source = replace(source, text=text, runnable=text, definitions=definitions)
    return replace(source, unreachable=_unreachable(source, file))


def routines(path: str, file: Outline) -> dict[str, Routine]:
    """By name. As in Octave, a file that starts with a function gives it the file's own name."""
    found = {routine.name: routine for routine in file.routines}
    if file.kind == "function":
        found.setdefault(PurePosixPath(path).stem, file.routines[0])
    return {name: routine for name, routine in found.items() if NAME.fullmatch(name)}


def _unreachable(source: Source, file: Outline) -> dict[str, str]:
    found = {}
    if file.kind == "script" and not file.routines:
        found[PurePosixPath(source.path).stem] = (
            f"is not defined: {source.path} is a script, with no line that begins with `function`"
        )
    for statement in file.loose:
        if handle := re.match(r"(\w+)\s*=\s*@", statement.code):
            place = source.place(statement.line)
            found[handle[1]] = f"is a variable of a script ({place}). Define it with `function`"
    return found
