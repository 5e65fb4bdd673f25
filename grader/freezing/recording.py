"""Recording a case: the calls that a check makes, and the answers of the reference and mistakes."""

from functools import cache
from typing import Any

from grader.assignment.answers import SOLUTION, Answers
from grader.assignment.authors_code import TooSlow, blame, time_limit
from grader.assignment.case_run import Body, CaseRun, Failure, Functions, reply_of
from grader.assignment.config import Question
from grader.assignment.suite import Call, Case, Check, KnownMistake, Suite, Variant
from grader.authoring import AnyFunction, Mistake
from grader.errors import InputError
from grader.languages.adapter import Reply
from grader.results import Status
from grader.values import wire
from grader.values.compare import same


class Recorder:
    """With a `graded` suite, it leaves out every case that shares a call with that one."""

    def __init__(self, answers: Answers, graded: Suite | None) -> None:
        self.checks: dict[str, Check] = {}
        self.calls: dict[Call, int] = {}  # those of the cases that are kept, numbered
        self.answers: dict[Call, bytes] = {}
        self._config, self._private, self._graded = answers.config, answers, graded
        self._bodies: dict[str, Body] = {}

    def add(self, check: Check, body: Body) -> Check:
        """The check to record into. `parametrize` brings the same one many times."""
        self._bodies[check.id] = body
        return self.checks.setdefault(check.id, check)

    def record(self, check: Check, question: Question, values: bytes) -> None:
        student, reference = calls = self._calls(check, question, values)
        if self._calls(check, question, values) != calls:
            raise InputError(
                f"{self._private.folder / check.module}.py: {check.name} makes other calls each "
                "time it runs, so students would be graded on different inputs. Draw random "
                "values with a strategy, or seed the generator inside the check."
            )
        graded = self._graded.index if self._graded else {}
        answered = student + reference if check.options.weight else reference
        if student and not any(call in graded for call in answered):
            check.functions = list(dict.fromkeys([*check.functions, *(f for f, _ in student)]))
            check.cases.append(Case(values, self._numbers(student), self._numbers(reference)))

    def observe(self, mistake: Mistake) -> KnownMistake:
        """Run a wrong solution once, so that naming it later needs none of its source."""
        try:
            variants = [self._variant(mistake.function, wrong) for wrong in mistake.variants]
        except (TooSlow, SystemExit) as error:
            place = blame(error, self._private.folder, self._private.folder)
            raise InputError(f"{place}\nThe mistake {mistake.id} must return or raise.") from None
        return KnownMistake(mistake.id, mistake.function, mistake.hint, variants)

    def _calls(
        self, check: Check, question: Question, values: bytes
    ) -> tuple[list[Call], list[Call]]:
        """Those made of `student` and of `reference`, when the reference plays both."""
        run = CaseRun(check.options, lambda call: Reply(self._truth(call)), self._truth)
        references: list[Call] = []

        def student(call: Call) -> Any:
            self._config.require_own(question, call[0])
            return run.student(call)

        def reference(call: Call) -> Any:
            references.append(call)
            return self._truth(call)

        body = self._bodies[check.id]
        body(student=Functions(student), reference=Functions(reference), **wire.decode(values))
        return [call for call, _ in run.calls], references

    def _truth(self, call: Call) -> Any:
        if call not in self.answers:
            first, second = self._answer(call), self._answer(call)
            if first != second and not same(wire.decode(first), wire.decode(second)):
                raise InputError(
                    f"{self._private.folder / SOLUTION}: {call[0]} gives another answer each time "
                    "it is called. Pass what is random in as an argument, such as the start."
                )
            self.answers[call] = first
        return wire.decode(self.answers[call])

    def _answer(self, call: Call) -> bytes:
        name, where = call[0], self._private.folder / SOLUTION
        with time_limit(self._config.limits.function_seconds):
            answer = self._private.function(name)(*wire.decode(call[1]))
        if answer is None and name in self._config.functions:
            raise InputError(f"{where}: {name} returns nothing. Only a returned value is graded.")
        try:
            return wire.encode(answer)
        except TypeError as error:
            raise InputError(f"{where}: in the result of {name}, {error}.") from None

    def _numbers(self, calls: list[Call]) -> list[int]:
        return [self.calls.setdefault(call, len(self.calls)) for call in calls]

    def _variant(self, function: str, wrong: AnyFunction) -> Variant:
        functions = vars(self._private.reference) | {function: wrong}
        ask = cache(lambda call: reply_of(functions[call[0]], call[1]))
        calls, variant = list(self.calls), Variant({}, {})
        for check in self.checks.values():
            if function not in check.functions or not check.names_mistakes:
                continue
            for number, case in enumerate(check.cases):
                with time_limit(self._config.limits.function_seconds):
                    replies = {index: ask(calls[index]) for index in case.student}
                try:
                    run = CaseRun(check.options, ask, self._truth)
                    failure = run.run(self._bodies[check.id], case.values)
                except Exception:
                    failure = Failure(Status.WRONG)
                if failure:
                    refused = failure.comparison and wire.encode(failure.comparison.got, lossy=True)
                    variant.fails.setdefault(check.id, {})[number] = refused or None
                for index, reply in replies.items():
                    answer = None if reply.failure else reply.encoded
                    if answer != self.answers[calls[index]]:
                        variant.answers[index] = answer
        return variant
