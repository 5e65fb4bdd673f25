"""Octave's errors, put into words with the student's own files and lines."""

import re

from grader.languages.adapter import Reply
from grader.languages.octave.messages import Trouble
from grader.languages.octave.reading import Routine
from grader.languages.octave.scratch_folder import ScratchFolder
from grader.languages.sources import Function
from grader.results import Status
from grader.sandbox.launch import Limits
from grader.text import shortened

_TRACE_LINES = 8
_FRAME = re.compile(r"^(\d{1,9}) (.*)$", re.MULTILINE)
_WRITTEN = re.compile(r"[/\\]code[/\\](?:private[/\\])?(\w+)\.m\b")
_SYNTAX = re.compile(r"near line (\d{1,9})(?:, column \d+)? (?:of|in) file (.*)")
# Lines and folders of the written files, which are not those that the student knows.
_OUR_PLACES = re.compile(
    r" near line -?\d+,? column -?\d+|(?<![^\s'\"])\S*?[/\\]code[/\\](private[/\\])?"
)
_UNDEFINED = re.compile(r"'(\w+)' undefined")


def explained(trouble: Trouble, function: Function, folder: ScratchFolder, limits: Limits) -> Reply:
    name, message = function.name, trouble.message[:2000]
    if message.startswith("out of memory"):
        why = f"{name} ran out of memory (the limit is {limits.memory_mb} MB)."
        return Reply(None, Status.OUT_OF_MEMORY, why)
    frames = reversed(_FRAME.findall(trouble.stack[:20_000]))
    places = (_place(folder, file, int(line)) for line, file in frames)
    trace = [*dict.fromkeys(filter(None, places))][-_TRACE_LINES:]
    if syntax := _syntax_error(message, folder):
        return Reply(None, Status.RAISED if trace else Status.MISSING, "\n".join([*trace, syntax]))
    routine = folder.routine(name)
    if routine and len(trace) <= 1 and (fault := _signature_fault(message, function, routine)):
        return Reply(None, Status.RAISED, fault)
    if routine and not trace and "undefined" in message:  # newer Octaves notice only on return
        outputs = shortened(" or ".join(routine.outputs[: function.outputs]), 200)
        return Reply(None, Status.RAISED, f"The output {outputs} has not been given a value.")
    message = _OUR_PLACES.sub("", message)
    lines = [*trace, f"error: {shortened(message.strip(), 500)}", _advice(message, routine)]
    return Reply(None, Status.RAISED, "\n".join(filter(None, lines)))


def _place(folder: ScratchFolder, file: str, line: int) -> str:
    """Nothing, where the line is not the student's."""
    written = _WRITTEN.search(file)
    if not written or written[1] not in folder.pieces or line < 1:
        return ""
    piece, line = folder.origin(written[1], line)
    if piece.source is None:
        return f"the provided {written[1]}"
    lines = piece.source.text.rstrip().split("\n")
    line = min(line, len(lines))
    return f"{piece.source.place(line)}\n    {shortened(lines[line - 1].strip(), 200)}"


def _syntax_error(message: str, folder: ScratchFolder) -> str:
    near = _SYNTAX.search(message)
    if not near or not (place := _place(folder, near[2], int(near[1]))):
        return ""
    cause = message[near.end() :].partition(">>>")[0].strip() or "syntax error"
    written = _WRITTEN.findall(near[2])[0]
    routine = folder.origin(written, int(near[1]))[0].routine
    advice = "\nA block above this line has no `end`." if routine and routine.unclosed else ""
    return f"{place}\nparse error: {shortened(cause, 300)}{advice}"


def _signature_fault(message: str, function: Function, routine: Routine) -> str:
    """Octave allows extra parameters, so those are to blame only once one is read."""
    name, count = function.name, len(function.parameters)
    undefined = match[1] if (match := _UNDEFINED.search(message)) else None
    too_few = len(routine.inputs) < count and "varargin" not in routine.inputs
    if too_few or undefined in routine.inputs[count:]:
        return (
            f"{name} is called with {count} argument{'s' * (count != 1)}, "
            f"({', '.join(function.parameters)}), but yours takes "
            f"({shortened(', '.join(routine.inputs), 200)})."
        )
    return ""


def _advice(message: str, routine: Routine | None) -> str:
    if "max_recursion_depth" in message or "max_stack_depth" in message:
        return "The recursion never ends: a function keeps calling itself."
    if routine and (undefined := _UNDEFINED.search(message)):
        if undefined[1] in routine.outputs:
            return f"The output {undefined[1]} has not been given a value."
        if "pkg" in routine.words:
            return "Packages are not loaded here: use only Octave's own functions."
    return ""
