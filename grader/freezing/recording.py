"""Recording a case: the steps that a check takes, and the reference's answers to them."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import cached_property, partial
from typing import Any, NamedTuple, NoReturn

import pytest
from msgspec import structs

from grader.assignment.answers import Answers
from grader.assignment.arguments import Body, body_of
from grader.assignment.authors_code import time_limit
from grader.assignment.case_run import CaseRun
from grader.assignment.config import FILE, Question
from grader.assignment.reference import STARTER
from grader.assignment.suite import Case, Check, Dependencies, Suite
from grader.authoring import CheckOptions
from grader.errors import InputError
from grader.files import files_in
from grader.freezing import blind_spots, causes
from grader.freezing.graded_cases import GradedCases, Steps
from grader.scripts.callbacks import Ungradable
from grader.scripts.chance import Chance
from grader.scripts.script import NeedsScript
from grader.scripts.steps import Answer, Ask, Call, Kind, Reply, answer_in
from grader.values.compare import same
from grader.values.wire import Opaque

NOTE = "Note: "  # begins those that we add to an error, as Hypothesis adds its own


class _Played(NamedTuple):
    """One run of a case, with the reference on both sides."""

    student: Steps
    reference: Steps
    names: list[str]  # those that it took from `student`
    error: BaseException | None
    chance: Chance | None


class Recorder:
    """With a `graded` suite, it leaves out every case that would tell one of its answers."""

    def __init__(
        self, private: Answers, again: Callable[[], Answers], graded: Suite | None
    ) -> None:
        """`again` loads the reference a second time, with other random numbers."""
        self.checks: dict[str, Check] = {}
        self.tests: dict[str, Any] = {}
        self.bodies: dict[str, Body] = {}
        self.calls: list[Call] = []  # those of the cases that are kept
        self.answers: list[bytes] = []
        self.index: dict[Call, int] = {}
        self.dependencies: dict[str, Dependencies] = {}
        self.private, self._again = private, again
        self._graded = GradedCases(graded) if graded else None
        self._references_chance = Chance(b"reference")
        self._config, self._alone = private.config, dict[Call, Reply]()

    def add(self, module: str, test: Any, options: CheckOptions, digest: str = "") -> Check:
        """The check to record into. `parametrize` brings the same one many times."""
        plain_name = test.__name__.removeprefix("test_").replace("_", " ").capitalize()
        title = (inspect.getdoc(test) or plain_name).partition("\n\n")[0]
        title = " ".join(title.split()).removesuffix(".")
        check = Check(
            module=module, name=test.__name__, title=title, options=options, functions=[], cases=[]
        )
        if check.id not in self.checks:
            self.tests[check.id], self.bodies[check.id] = test, body_of(test)
            self.dependencies[check.id] = Dependencies(digest)
        return self.checks.setdefault(check.id, check)

    def take_over(self, check: Check, test: Any, earlier: Suite) -> None:
        """A check as an earlier drawing recorded it."""
        self.tests[check.id], self.bodies[check.id] = test, body_of(test)
        self.dependencies[check.id] = earlier.dependencies[check.id]
        self.checks[check.id] = self._renumbered(check, earlier.calls, earlier.answers)

    def finish(self, order: Iterable[str]) -> None:
        """Put all in one order, whichever checks were taken over. Those with no case go."""
        checks = [self.checks[id] for id in order if id in self.checks and self.checks[id].cases]
        calls, answers = self.calls, self.answers
        self.calls, self.answers, self.index = [], [], {}
        for check in checks:
            check.cases.sort(key=lambda case: len(case.values))
        self.checks = {check.id: self._renumbered(check, calls, answers) for check in checks}
        self.dependencies = {id: self.dependencies[id] for id in self.checks}

    def record(self, check: Check, question: Question, values: bytes) -> Case | None:
        whose = b"public" if self._graded else b"graded"
        seed = hashlib.sha256(check.name.encode() + whose + values).digest()[:16]
        case = Case(values, [], [], seed)
        played = self._standing_alone(check, case)
        if played is None:
            case = Case(values, [], [], seed, is_script=True)
            played = self._as_script(check, case)
        if not played.student or (self._graded and self._graded.tells(check, case, *played[:2])):
            return None
        used = self._asked_in(played, question)
        own = [name for name in used if name in question.names]
        check.functions = list(dict.fromkeys([*check.functions, *own]))
        check.set_up = [
            name for name in dict.fromkeys([*check.set_up, *used]) if name not in question.names
        ]
        case.student, case.reference = (
            [self._number(call, answer_in(reply)) for call, reply in steps] for steps in played[:2]
        )
        check.cases.append(case)
        return case

    def _standing_alone(self, check: Check, case: Case) -> _Played | None:
        """None where its calls cannot be made one by one, in any order, and shared among cases."""
        if check.options.in_place or check.options.random:
            return None
        ask = partial(self._answer, check)
        first = self._played(check, case, ask, ask)
        if isinstance(first.error, NeedsScript):
            return None
        self._require_passed(check, first)
        if not (first.chance and first.chance.was_used()):  # seeding would only cost time
            case.seed = b""
        second = self._played(check, case, ask, ask)
        return first if not second.error and _calls(first) == _calls(second) else None

    def _as_script(self, check: Check, case: Case) -> _Played:
        """It is played twice. Unless the check is random, the second time has other seeds."""

        def play(private: Answers, salt: bytes) -> _Played:
            return self._played(check, case, self._timed(private), self._timed(private), salt)

        first, is_random = play(self.private, b""), check.options.random
        if isinstance(first.error, Ungradable):
            raise first.error
        second = play(self.private, b"") if is_random else play(self._twin, b"again")
        # Reading a model's random first weights, to set them or to see their shapes, is harmless.
        sides = [(first.student, second.student), (first.reference, second.reference)]
        varying = [call for side in sides for call in _first_to_vary(*side)]
        if (
            varying
            and all(c.is_look for c in varying)
            and not (is_random or first.error or second.error)
        ):
            check.options = structs.replace(check.options, random=True)
            return self._as_script(check, case)
        if _trains(first.student) and not check.options.in_place:
            check.options = structs.replace(check.options, in_place=True)
            return self._as_script(check, case)
        if any(isinstance(reply.value, Opaque) for _, reply in first.student):
            blind_spots.require_no_type_test(self.tests[check.id])
        for (call, reply), (repeat, again) in (p for s in sides for p in zip(*s, strict=False)):
            if (call.function, call.arguments) != (repeat.function, repeat.arguments):
                self._refuse(
                    check,
                    "makes other calls each time it runs, so students would be graded on "
                    "different inputs. Draw what varies with a strategy, or from a generator",
                )
            if not _agree(reply, again):
                self._refuse_chance(check, call)
        self._require_passed(check, first)
        return first

    def _played(
        self, check: Check, case: Case, student: Ask, reference: Ask, salt: bytes = b""
    ) -> _Played:
        names, needs = list[str](), self.dependencies[check.id]

        def kind_of(name: str) -> Kind | None:
            if name not in needs.names:
                needs.names.append(name)
            return self.private.kind_of(name)

        def note(name: str) -> None:
            if self._is_helper(name) and name not in needs.helpers:
                needs.helpers.append(name)
            names.append(name)

        def vet(arguments: list[Any]) -> None:
            blind_spots.require_reachable(arguments)
            if not check.options.in_place:
                blind_spots.require_no_look_back(arguments)

        run = CaseRun(check.options, kind_of, student, reference, None, case, salt)
        run.student.tracks = run.reference.tracks = True
        run.student.on_name = note
        run.student.on_arguments = vet
        error: BaseException | None = None
        try:
            run.play(self.bodies[check.id])
        except (Exception, NeedsScript, pytest.fail.Exception) as raised:
            error = raised
        error = (
            run.student.handing.exchange.refusal or run.reference.handing.exchange.refusal or error
        )
        return _Played(run.student.steps, run.reference.steps, names, error, run.chance)

    def _answer(self, check: Check, call: Call, _: Answer | None) -> Reply:
        """To a call that stands alone."""
        if call not in self._alone:
            ask = self._timed(self.private)
            with self._references_chance:  # so that the check draws the same when it is replayed
                reply, again = ask(call, None), ask(call, None)
            # With None, it is called for what it does, or has a cache that is theirs to fill.
            parts = reply.value if isinstance(reply.value, tuple) else [reply.value]
            if any(part is None for part in parts) and not reply.failure:
                raise NeedsScript
            if not _agree(reply, again):
                self._refuse_chance(check, call)
            self._alone[call] = reply
        return self._alone[call]

    def _timed(self, private: Answers) -> Ask:
        local, stdout = private.local(), sys.stdout

        def ask(call: Call, answer: Answer | None) -> Reply:
            # A check cannot capture what a student prints, so it must not see this either.
            with time_limit(self._config.limits.function_seconds), redirect_stdout(stdout):
                return local.ask(call, answer)

        return ask

    @cached_property
    def _twin(self) -> Answers:
        return self._again() if self._config.variables else self.private

    def _refuse_chance(self, check: Check, call: Call) -> NoReturn:
        advice = "Pass what is random in as an argument, or give the check random=True."
        advice = causes.seeds_in_vain(self.tests[check.id]) or advice
        if check.options.random:
            advice = "No seed decides it. Does it read the clock, or keep something between cases?"
        raise InputError(
            f"{self.private.reference.place}: {call.function} gives another answer each time, in "
            f"{check.name}. {advice}"
        )

    def _require_passed(self, check: Check, played: _Played) -> None:
        if (
            isinstance(played.error, AssertionError | AttributeError | FileNotFoundError)
            and played.student
        ):
            test = self.tests[check.id]
            for note in causes.of_failure(played.error, played.student, check.options, test):
                played.error.add_note(NOTE + note)
        if played.error:
            raise played.error

    def _is_helper(self, name: str) -> bool:
        """Whether the starter gives it. Raises for what is neither given nor asked for."""
        tops = {self._top(asked) for asked in self._config.names}
        if name in tops or (kind := self.private.kind_of(name)) is Kind.EXCEPTION:
            return False
        if (
            kind in (Kind.FUNCTION, Kind.CLASS)
            and self.private.reference.home(name) in self._starter
        ):
            return True
        advice = " Take it from `reference`." * bool(kind)
        raise AttributeError(
            f"{name} is not in {FILE}, which has {', '.join(self._config.names)}.{advice}"
        )

    @cached_property
    def _starter(self) -> list[str]:
        return list(files_in(self.private.folder / STARTER))

    def _top(self, name: str) -> str:
        return name.partition(".")[0] if self.private.kinds[name] is Kind.METHOD else name

    def _asked_in(self, played: _Played, question: Question) -> list[str]:
        """What the student's side uses, of all that is asked for."""
        labels = {*played.names, *(call.function for call, _ in played.student)}
        labels |= {f"{label}.__init__" for label in labels}
        used = [name for name in self._config.names if name in labels]
        if not {*used} & {*question.names}:  # it may reach a method through another
            used += [name for name in question.names if self._top(name) in labels]
        return used

    def _number(self, call: Call, answer: bytes) -> int:
        if self.index.setdefault(call, len(self.calls)) == len(self.calls):
            self.calls.append(call)
            self.answers.append(answer)
        return self.index[call]

    def _renumbered(self, check: Check, calls: list[Call], answers: list[bytes]) -> Check:
        """Its cases count in `calls` and `answers`, and those of the result count in ours."""

        def ours(numbers: list[int]) -> list[int]:
            return [self._number(calls[number], answers[number]) for number in numbers]

        cases = [
            structs.replace(case, student=ours(case.student), reference=ours(case.reference))
            for case in check.cases
        ]
        return structs.replace(check, cases=cases)

    def _refuse(self, check: Check, why: str) -> NoReturn:
        raise InputError(f"{self.private.folder / check.module}.py: {check.name} {why}.")


def _trains(steps: Steps) -> bool:
    """Whether the check holds a model's parameters at `backward()`, which must then fill in their
    gradients. Else an optimiser of the check's would do nothing, on either side."""
    last = max((n for n, (call, _) in enumerate(steps) if call.operation == "backward"), default=0)
    return any(type(reply.value).__name__ == "Parameter" for _, reply in steps[:last])


def _first_to_vary(steps: Steps, repeated: Steps) -> list[Call]:
    """The first step, if any, whose answer differs though all its arguments so far have not."""
    for (call, reply), (repeat, again) in zip(steps, repeated, strict=False):
        if call.arguments != repeat.arguments:
            break
        if not _agree(reply, again):
            return [call]
    return []


def _agree(one: Reply, other: Reply) -> bool:
    is_alike = one.failure == other.failure
    return answer_in(one) == answer_in(other) or (is_alike and same(one.value, other.value))


def _calls(played: _Played) -> list[Call]:
    return [call for call, _ in played.student + played.reference]
