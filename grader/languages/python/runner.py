"""The trusted side of running a student's Python."""

import re
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct, convert, msgpack

from grader.edits.tree import Block
from grader.errors import GraderError
from grader.languages.adapter import Rules, Serve
from grader.languages.python import forbidding, packages, tree
from grader.languages.python.loading import FATAL_STATEMENTS
from grader.languages.python.messages import (
    Answered,
    Asks,
    Called,
    Calls,
    Edits,
    Line,
    Load,
    Loaded,
    Reached,
    Substituted,
    Trouble,
)
from grader.languages.sources import Program
from grader.results import Status
from grader.sandbox.launch import Launch, Limits
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Stopped
from grader.sandbox.worker import GARBLED, Worker
from grader.scripts.steps import Call, Kind, Reply, answer_in
from grader.text import shortened
from grader.values import wire

_PROVIDED = "_provided"
_NOTES = 3
_TROUBLES = 20
_called: msgpack.Decoder[Called | Asks] = msgpack.Decoder(Called | Asks)
_progress: msgpack.Decoder[Reached | Loaded | Asks] = msgpack.Decoder(Reached | Loaded | Asks)


class PythonRunner:
    def __init__(self, program: Program, rules: Rules) -> None:
        self._program, self._rules = program, rules
        self._sources = {p: s for p, s in program.sources.items() if s.language == "python"}
        self._files = program.data | {p: s.runnable.encode() for p, s in self._sources.items()}
        self._defined_in = {
            f: path for f, path in program.defined_in.items() if path in self._sources
        }
        # A helper may be imported from beside its user, or from any folder above.
        self._folders = [
            *[program.root] * bool(program.root),
            *(str(PurePosixPath(home).parent) for home in self._defined_in.values()),
            *(str(folder) for path in self._sources for folder in PurePosixPath(path).parents),
            ".",
            _PROVIDED,
        ]
        for function in rules.functions.values():
            if text := function.provided.get("python"):
                self._files[f"{_PROVIDED}/{function.top}.py"] = text.encode()
                self._defined_in.setdefault(function.top, f"{_PROVIDED}/{function.top}.py")
        self._loaded = cache(lambda p, line: tree.block(p, self._sources[p].runnable, "", line))
        self._skipped: dict[Line, str] = {}
        self._troubles: list[Trouble] | None = None  # those of the first worker

    @property
    def notes(self) -> list[str]:
        failed = [f"{self._place(line)}\nIt {why}." for line, why in self._skipped.items()]
        failed += dict.fromkeys(self._traceback(trouble) for trouble in self._troubles or [])
        notes = [
            f"A statement outside your functions failed, and was skipped:\n{f}" for f in failed
        ]
        if len(notes) > _NOTES:
            notes[_NOTES:] = ["More statements outside your functions failed after these."]
        return notes

    def start(
        self,
        sandbox: Sandbox,
        limits: Limits,
        substituted: Collection[str],
        serve: Serve,
        program: str | None = None,
    ) -> Worker:
        code = (source.runnable for source in self._sources.values())
        launch = packages.launch_for(self._rules.packages, code)
        while True:
            worker, reached = sandbox.start(launch, self._files, limits), None
            try:
                worker.send(msgpack.encode(self._load(launch, substituted, program)), "loading")
                message = worker.receive()
                while not isinstance(step := _progress.decode(message), Loaded):
                    if isinstance(step, Asks):
                        message = worker.respond(self.response(serve(step.call)))
                    else:
                        reached = step
                        message = worker.receive()
            except Stopped as stopped:
                cause, why = stopped.cause, str(stopped)
            except ValueError:
                cause, why = Status.CRASHED, GARBLED
            else:
                if reached:
                    if self._troubles is None and not program:
                        self._troubles = [*filter(self._is_theirs, step.troubles)][:_TROUBLES]
                    return worker
                worker.close()
                raise GraderError(f"an allowed package does not load. {step.troubles[0].summary}")
            worker.close()
            if reached is None:
                raise GraderError(f"Python did not start in the sandbox: it {why}")
            if reached.line is None or len(self._skipped) > 2 * FATAL_STATEMENTS:
                raise Stopped(cause, f"{why} while its file was being loaded")
            self._skipped[reached.line] = why

    def request(self, calls: Sequence[Call], earlier: Sequence[tuple[Call, Reply]]) -> bytes:
        return msgpack.encode(Calls(list(calls)))

    def edit(self, blocks: Sequence[Block], steps: int, watch: bool) -> bytes:
        changed, sets_a_constant = [], False
        for block in blocks:
            # What follows a constant may be worked out from it.
            if sets_a_constant or block != self._loaded(block.path, block.line):
                changed.append(block)
                sets_a_constant |= not block.text.startswith(("def ", "class "))
        return msgpack.encode(Edits(changed, steps, watch))

    def response(self, reply: Reply | None) -> bytes:
        return msgpack.encode(
            Answered(answer_in(reply), reply.from_numpy) if reply else Answered(b"")
        )

    def reply(self, call: Call, message: bytes) -> Reply | Call:
        if isinstance(called := _called.decode(message), Asks):
            return called.call
        lines = called.forbidden
        forbidden = {name: self._place(line) for name, line in lines.items()} if lines else {}
        if called.outcome == "returned":
            value, facts = wire.decode(called.value), (called.changed, called.from_numpy)
            if call.key:
                _require_shape(call, value)
            return Reply(value, None, "", called.printed, called.value, *facts, None, forbidden)
        failure, text = self._failure(call, called.outcome, called.trouble or Trouble(""))
        return Reply(None, failure, text, called.printed, raised=called.raised, forbidden=forbidden)

    def _failure(self, call: Call, outcome: str, trouble: Trouble) -> tuple[Status, str]:
        function = self._rules.function(name := call.function)
        match outcome:
            case "raised":
                return Status.RAISED, self._traceback(trouble)
            case "memory":
                return Status.OUT_OF_MEMORY, f"{name} {self._rules.limits.out_of_memory}."
            case "arguments":
                return Status.RAISED, function.wrong_parameters(trouble.summary, call)
            case "stand-in":
                # Only the place is given, since the error could quote a hidden check.
                places = [self._place(line).partition("\n")[0] for line in trouble.trace[-1:]]
                need = f"raises an error at {places[0]}, perhaps for want of" if places else "needs"
                return Status.NOT_GRADED, (
                    f"{name} {need} a value that only the real plotting package could give. Staff "
                    "can list matplotlib or seaborn in `packages`, or mark it by hand."
                )
            case "unreadable" if call.pickles:
                raise GraderError(
                    f"a check gives {name} an object of a package that is not allowed"
                )
        what = "has no value" if function.kind is Kind.VARIABLE else "is not a function"
        return Status.MISSING, f"{name} {what} once your file has run. Any notes say why."

    def _load(self, launch: Launch, substituted: Collection[str], program: str | None) -> Load:
        rules = self._rules
        kinds = {name: rules.function(name).kind for name in self._defined_in}
        loaded = [name for name in kinds if kinds[name] not in (Kind.METHOD, Kind.PROGRAM)]
        replaced = [f for f in rules.functions.values() if f.top in substituted]
        beside = [str(PurePosixPath(self._defined_in[program]).parent)] if program else []
        return Load(
            defined_in={} if program else {name: self._defined_in[name] for name in loaded},
            programs={program: self._defined_in[program]} if program else {},
            variables=[] if program else [name for name in kinds if kinds[name] is Kind.VARIABLE],
            modules=self._program.modules,
            spellings={
                n: s for n, s in self._program.spellings.items() if n.split(".")[0] in kinds
            },
            replaced_stubs={path: source.replaced_stubs for path, source in self._sources.items()},
            aliases={w: path for w, path in self._program.aliases.items() if path in self._sources},
            folders=list(dict.fromkeys([*beside, *self._folders])),
            packages=rules.packages,
            importable=packages.importable(tuple(rules.packages)),
            preloaded=launch.preload,
            readable=launch.readable,
            listable=launch.listable,
            skip=[] if program else list(self._skipped),
            substituted={
                f.top: Substituted(
                    Kind.CLASS if f.top != f.name else f.kind, f.parameters, f.by_script
                )
                for f in replaced
            },
            in_place=any(function.in_place for function in replaced),
            forbidden=[
                name for name in rules.forbidden if forbidding.spellings(name) & self._words
            ],
            iterated=rules.iterated,
            given=list(filter(self._program.is_given, self._sources)),
        )

    def _is_theirs(self, trouble: Trouble) -> bool:
        """Whether it passed through any line that the course did not hand out."""
        return not (trouble.trace and self._given_lines.issuperset(map(self._code, trouble.trace)))

    @cached_property
    def _words(self) -> set[str]:
        """Watching for a forbidden call slows code down, so it is done only where one is named."""
        return {word for s in self._sources.values() for word in re.findall(r"\w+", s.runnable)}

    @cached_property
    def _given_lines(self) -> set[str]:
        return {line.strip() for text in self._program.given.values() for line in text.split("\n")}

    def _traceback(self, trouble: Trouble) -> str:
        return "\n".join([*map(self._place, trouble.trace[:10]), shortened(trouble.summary, 500)])

    def _place(self, line: Line) -> str:
        path, number = line
        if (source := self._sources.get(path)) is None:
            return f"the provided {shortened(PurePosixPath(path).stem, 60)}"
        return f"{source.place(number)}\n    {shortened(self._code(line), 200)}"

    def _code(self, line: Line) -> str:
        path, number = line
        text = self._sources[path].text if path in self._sources else ""
        return "".join(text.split("\n")[number - 1 : number]).strip()


class _Ran(Struct):
    stdout: str
    files: dict[str, Any]


def _require_shape(call: Call, value: Any) -> None:
    """Of what the worker itself puts round the student's value. Raises ValueError."""
    if call.in_place:
        if type(value) is not tuple:
            raise ValueError("not a result and its changes")
        value, _ = convert(value, tuple[Any, dict[Any, bytes]])
    if call.operation == "run":
        convert(value, _Ran)
