"""The trusted side of running a student's Octave: starting it, and putting its errors in words."""

import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from msgspec import structs

from grader.edits.tree import Block
from grader.errors import GraderError, InputError
from grader.languages.adapter import Rules, Serve
from grader.languages.octave import matlab, messages, steps
from grader.languages.octave.messages import Trouble
from grader.languages.octave.reading import Routine
from grader.languages.octave.scratch_folder import ScratchFolder
from grader.languages.sources import Function, Program
from grader.results import Status
from grader.sandbox.launch import Launch, Limits
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Stopped
from grader.sandbox.worker import Worker
from grader.scripts.steps import Call, Reply, reply_from
from grader.text import listed, shortened
from grader.values import wire

# On Windows, Octave's standard streams are in text mode, and it has no way to change that.
IN_LETTERS = sys.platform == "win32"
_FOOTPRINT_MB = 512  # the interpreter's libraries, and the buffers of OpenBLAS
_OPTIONS = ["--norc", "--quiet", "--no-history", "--no-line-editing", "--no-window-system"]
_TRACE_LINES = 8
_FRAME = re.compile(r"^(\d{1,9}) (.*)$", re.MULTILINE)
_WRITTEN = re.compile(r"[/\\]code[/\\](?:private[/\\])?(\w+)\.m\b")
_SYNTAX = re.compile(r"near line (\d{1,9})(?:, column \d+)? (?:of|in) file (.*)")
# Lines and folders of the written files, which are not those that the student knows.
_OUR_PLACES = re.compile(
    r" near line -?\d+,? column -?\d+|(?<![^\s'\"])\S*?[/\\]code[/\\](private[/\\])?"
)
_UNDEFINED = re.compile(r"'(\w+)' undefined|unable to find function for @(\w+)")


class OctaveRunner:
    def __init__(self, program: Program, rules: Rules) -> None:
        self._program, self._rules = program, rules
        self._folder = ScratchFolder(program, rules.functions)
        self._asked_as = {theirs: name for name, theirs in program.spellings.items()}
        self.notes: list[str] = []  # a file is parsed at its first call, and errors are that call's

    def start(
        self,
        sandbox: Sandbox,
        limits: Limits,
        substituted: Collection[str],
        serve: Serve,
        program: str | None = None,
    ) -> Worker:
        folder = self._folder
        if substituted:
            folder = ScratchFolder(self._program, self._rules.functions, substituted)
        worker = sandbox.start(_launch(), folder.files, limits)
        # None of the student's code runs before the greeting.
        try:
            if worker.receive() == messages.READY:
                return worker
            why = "answered with something else"
        except Stopped as stopped:
            why = str(stopped)
        worker.close()
        raise GraderError(f"Octave did not start in the sandbox: it {why}")

    def request(self, calls: Sequence[Call], earlier: Sequence[tuple[Call, Reply]]) -> bytes:
        call = calls[0]
        function = self._rules.function(call.function)
        if call.operation == "apply":
            return messages.step("feval", 1, steps.arguments(call, function, earlier))
        outputs = function.outputs
        # A function with fewer outputs may still hold them all in a vector or a cell.
        routine = self._folder.routine(function.name)
        if routine and "varargout" not in routine.outputs:
            outputs = min(outputs, len(routine.outputs))
        name = self._program.spellings.get(function.name, function.name)
        if call.key:
            return messages.step(name, outputs, steps.arguments(call, function, earlier))
        return messages.request(name, outputs, [steps.in_order(c, function) for c in calls])

    def edit(self, blocks: Sequence[Block], steps: int, watch: bool) -> bytes:
        files = self._folder.edited(blocks).items()
        return messages.step("mlgrader_edit", 1, [steps, *(text for f in files for text in f)])

    def response(self, reply: Reply | None) -> bytes:
        value = reply.value if reply else ()
        outputs = list(value) if isinstance(value, tuple) else [value]
        error = reply.message or "the function failed" if reply and reply.failure else ""
        return messages.step("", 0, steps.plain([error, *outputs]))

    def reply(self, call: Call, message: bytes) -> Reply | Call:
        said, printed = messages.said(message)
        if isinstance(said, messages.Request):
            said.function = self._asked_as.get(said.function, said.function)
            return steps.asked(said)
        if isinstance(said, messages.CalledBack):
            return reply_from(wire.encode(steps.as_in_python(said.value), lossy=True))
        if not isinstance(said, Trouble):
            return Reply(said, printed=printed)
        failure = _explained(
            said, call, self._rules.function(call.function), self._folder, self._rules.limits
        )
        raised = wire.Raised((), said.message[:500]) if failure.failure is Status.RAISED else None
        return structs.replace(failure, printed=printed, raised=raised)


@cache
def octave_version() -> str:
    if not (found := shutil.which("octave-cli")):
        return "none"
    done = subprocess.run([found, "--version"], stdin=subprocess.DEVNULL, capture_output=True)
    return done.stdout.decode(errors="replace").partition("\n")[0]


def _program() -> Path:
    """Raises InputError where there is no Octave."""
    found = shutil.which("octave-cli")
    if found is None:
        raise InputError(
            "This hand-in is in Octave, and octave-cli is not on this machine's PATH. Install it "
            "(`sudo apt-get install octave`, or `brew install octave`), and grade again."
        )
    return Path(found).resolve()


def _launch() -> Launch:
    program = _program()
    prefix = program.parents[1]
    readable = [program, prefix / "lib", prefix / "lib64", prefix / "share" / "octave"]
    # Homebrew keeps each library in a folder of its own.
    readable += [folder for folder in prefix.parents if folder.name == "Cellar"]
    # Not by `addpath`, which looks through all of Octave's folders again.
    start = ["--path", "driver", "--eval", f"mlgrader_serve({IN_LETTERS:d})"]
    # Octave allocates at every step, and is a tenth faster where glibc keeps more freed blocks.
    environment = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=1024"}
    if (prefix / "conda-meta").is_dir():
        # Conda's build finds its own files only by this, which activating an environment sets.
        environment["OCTAVE_HOME"] = str(prefix)
    return Launch(
        argv=[str(program), *_OPTIONS, *start],
        in_letters=IN_LETTERS,
        environment=environment,
        footprint_mb=_FOOTPRINT_MB,
        readable=[str(path) for path in readable if path.exists()],
    )


def _explained(
    trouble: Trouble, call: Call, function: Function, folder: ScratchFolder, limits: Limits
) -> Reply:
    name, message = function.name, trouble.message[:2000]
    if message.startswith("out of memory"):
        return Reply(None, Status.OUT_OF_MEMORY, f"{name} {limits.out_of_memory}.")
    if re.search(r"no graphics toolkits|invalid handle \(= -1[78]\.05", message):
        cause = f"{name} needs Octave to draw, which it cannot here. Staff must mark it by hand."
        return Reply(None, Status.NOT_GRADED, cause)
    frames = reversed(_FRAME.findall(trouble.stack[:20_000]))
    places = (_place(folder, file, int(line)) for line, file in frames)
    trace = [*dict.fromkeys(filter(None, places))][-_TRACE_LINES:]
    if syntax := _syntax_error(message, folder):
        return Reply(None, Status.RAISED if trace else Status.MISSING, "\n".join([*trace, syntax]))
    routine = folder.routine(name) if call.is_by_name else None
    if (
        routine
        and len(trace) <= 1
        and (fault := _signature_fault(message, call, function, routine))
    ):
        return Reply(None, Status.RAISED, fault)
    if routine and not trace and "undefined" in message:  # newer Octaves notice only on return
        outputs = shortened(" or ".join(routine.outputs[: function.outputs]), 200)
        return Reply(None, Status.RAISED, f"The output {outputs} has not been given a value.")
    message = _OUR_PLACES.sub("", message)
    advice = _advice(message, routine, folder) or matlab.missing_form("".join(trace[-1:]), message)
    lines = [*trace, f"error: {shortened(message.strip(), 500)}", advice]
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
    if routine and matlab.is_in_arguments(place.partition("\n")[2], routine.after):
        advice = f"\n{matlab.ARGUMENTS}"
    return f"{place}\nparse error: {shortened(cause, 300)}{advice}"


def _signature_fault(message: str, call: Call, function: Function, routine: Routine) -> str:
    """Octave allows extra parameters, so those are to blame only once one is read."""
    count = len(wire.decode(call.arguments))
    undefined = match[1] if (match := _UNDEFINED.search(message)) else None
    too_few = len(routine.inputs) < count and "varargin" not in routine.inputs
    is_wrong = too_few or undefined in routine.inputs[count:]
    return function.wrong_parameters(", ".join(routine.inputs), call) if is_wrong else ""


def _advice(message: str, routine: Routine | None, folder: ScratchFolder) -> str:
    if "max_recursion_depth" in message or "max_stack_depth" in message:
        return "The recursion never ends: a function keeps calling itself."
    if not (routine and (undefined := _UNDEFINED.search(message))):
        return ""
    if (name := undefined[1] or undefined[2]) in routine.outputs:
        return f"The output {name} has not been given a value."
    routines = [piece.routine for pieces in folder.pieces.values() for piece in pieces]
    theirs = {*folder.pieces, *(each.name for each in routines if each)}
    if alike := sorted(other for other in theirs - {name} if other.lower() == name.lower()):
        return f"There is {listed(alike)}, but not {name}: letter case matters."
    # A variable that was never set may have the name of one of MATLAB's functions.
    is_called = re.compile(rf"@{name}\b|\b{name} *\(|\bsyms ").search
    codes = (each.after for each in routines if each and name in each.uses)
    if any(map(is_called, codes)) and (
        hint := matlab.missing_function(name, _program().parents[1])
    ):
        return hint
    if "pkg" in routine.words:
        return "Packages are not loaded here: use only Octave's own functions."
    return ""
