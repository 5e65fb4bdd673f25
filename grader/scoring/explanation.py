"""Telling a student why a question lost points, and which known mistake they made."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec import structs

from grader.assignment.authors_code import TooSlow, time_limit
from grader.assignment.config import Question
from grader.assignment.judging import Failure
from grader.assignment.suite import Case, Check
from grader.feedback import FeedbackPart as Part
from grader.feedback import Role, failed_checks
from grader.results import QuestionResult, Status
from grader.scoring import examples, naming, regularities
from grader.scoring.by_reference import accepted_answer
from grader.scoring.follow_through import FollowThrough, Outcome
from grader.scoring.replay import Verdict
from grader.scoring.shrinking import shrink
from grader.scoring.student import FATAL, Student, Substitute
from grader.scoring.substitutes import by_value
from grader.scripts.steps import Call
from grader.text import listed
from grader.values import wire
from grader.values.compare import same
from grader.values.forms import conform
from grader.values.mismatch import Mismatch

_WORTH_SHRINKING = range(300, 20_000)  # bytes of arguments: neither easy to read, nor hopeless
_GRAVITY = [
    Status.OUT_OF_TIME,
    Status.OUT_OF_MEMORY,
    Status.CRASHED,
    Status.MISSING,
    Status.RAISED,
    Status.WRONG,
]


class Explainer:
    """`fresh` is the student's code in workers that have seen no hidden case."""

    def __init__(self, graded: FollowThrough, fresh: Student, *, shrinks: bool) -> None:
        self._graded, self._student, self._fresh = graded, graded.student, fresh
        self._assignment, self._suite = graded.assignment, graded.assignment.suite
        self._shrinks = shrinks and graded.assignment.has_reference
        # For each wrong function, where among its question's parts its faulty line would go.
        self.places: dict[str, tuple[QuestionResult, int]] = {}

    def passed(self, question: Question, outcomes: list[Outcome]) -> list[Part]:
        if question.provided and not any(map(self._student.has, question.names)):
            return [Part(Role.TEXT, "The provided version is used.")]
        given = self._in_order({name for o in outcomes if not o.own.passed for name in o.given})
        if not given:
            return []
        charged, config = self._graded.charged_in, self._suite.config
        where = listed([*dict.fromkeys(charged.get(f) or config.question_of(f).id for f in given)])
        verb, its = ("are", "Their mistakes count") if given[1:] else ("is", "Its mistake counts")
        return [Part(Role.TEXT, f"Right, once {listed(given)} {verb}. {its} in {where} only.")]

    def forbidden(self, result: QuestionResult, outcomes: list[Outcome]) -> None:
        """Fill in the result of a question whose code has called what it forbids."""
        found = {name: place for o in outcomes for name, place in o.counted.forbidden.items()}
        for name, place in found.items():
            text = f"This question must be answered without {name}, which is used here:"
            result.parts += [Part(Role.HEADING, text), Part(Role.PRINTED, place)]
        result.status = Status.WRONG
        self._locate(result, next(o.counted.blamed[0] for o in outcomes if o.counted.forbidden))

    def explain(self, result: QuestionResult, outcomes: list[Outcome]) -> None:
        """Fill in the result of a question that has failed."""
        failed = [outcome for outcome in outcomes if not outcome.counted.passed]
        visible = [outcome for outcome in failed if not outcome.own.check.options.hidden]
        known = {mistake.id: mistake for mistake in self._suite.mistakes}
        for name in self._in_order({name for o in failed for name in o.counted.blamed}):
            own = [outcome for outcome in outcomes if name in outcome.own.check.functions]
            uses = self._wrong_under(name, own)
            # Over a wrong function, there is no telling its own mistake from one that it passes on.
            if not uses or (self._assignment.has_reference and not any(o.mixed for o in own)):
                isolated = [outcome.isolated for outcome in own]
                named = naming.mistakes(self._suite, name, isolated)
                result.mistakes += named
                result.parts += [Part(Role.HINT, known[id].hint) for id in named]
                result.keeps |= {id: known[id].keeps for id in named if known[id].keeps}
                if len(covered := self._covered(name, own)) < len(outcomes):
                    result.covers |= dict.fromkeys(named, covered)
                with suppress(Exception):  # a remark is never worth a score
                    if not named and (noticed := regularities.noticed(self._suite, name, isolated)):
                        result.parts.append(Part(Role.TEXT, noticed))
            result.parts += [Part(Role.TEXT, text) for text in self._remarks(name, own, uses)]
            self.places[name] = result, len(result.parts)
            result.parts += self._example(name, [o for o in visible if o.counted.blamed[0] == name])
            self._locate(result, name)

        statuses = {f.status for outcome in visible for f in outcome.counted.failures.values()}
        if not any(f.status is Status.MISSING for o in visible for f in o.own.failures.values()):
            statuses.discard(Status.MISSING)  # only the second run left it without a value
        result.status = min(statuses or {Status.WRONG}, key=_GRAVITY.index)
        if statuses == {Status.MISSING}:
            return
        if len(failed) < len(outcomes) or (result.status is Status.WRONG and not result.mistakes):
            titles = [o.own.check.title for o in visible]
            result.parts += failed_checks(titles, len(failed) - len(visible), len(outcomes))
        result.pattern = "" if result.mistakes else naming.pattern([o.isolated for o in visible])

    def _covered(self, name: str, outcomes: list[Outcome]) -> list[str]:
        """The checks that its mistake may keep a share of: those with no other wrong function."""
        verdicts = [outcome.counted for outcome in outcomes]
        if any(verdict.constant for verdict in verdicts):
            return []
        return [
            verdict.check.id
            for verdict in verdicts
            if all(self._is_right(other, verdict) for other in {*verdict.check.functions} - {name})
        ]

    def _is_right(self, name: str, verdict: Verdict) -> bool:
        """A case that has failed on another function may never have looked at this one."""
        if self._graded.is_wrong(name):
            return False
        if any(o.counted.passed and name in o.own.check.functions for o in self._graded.outcomes):
            return True
        suite = self._suite
        replies = (
            (verdict.replies.get(suite.calls[i]), suite.answers[i]) for i in suite.calls_of[name]
        )
        seen = [(reply, wire.decode(answer)) for reply, answer in replies if reply]
        return bool(seen) and all(not r.failure and same(r.value, right) for r, right in seen)

    def _locate(self, result: QuestionResult, name: str) -> None:
        program, function = self._student.program, self._suite.functions[name]
        if not result.file and (path := program.defined_in.get(name)):
            source = program.sources[path]
            definition = source.methods.get(name) or source.definitions[function.top]
            result.function, result.file, result.line = name, path, definition.line

    def _in_order(self, names: set[str]) -> list[str]:
        return [name for name in self._suite.functions if name in names]

    def _wrong_under(self, name: str, outcomes: list[Outcome]) -> list[str]:
        if self._assignment.has_reference:
            return self._in_order({other for outcome in outcomes for other in outcome.uses})
        functions, used = self._suite.functions, self._student.program.calls(name)
        used |= {other for outcome in outcomes for other in outcome.own.check.set_up}
        others = {
            n for n, f in functions.items() if used & {n, f.top} and f.top != functions[name].top
        }
        return self._in_order({*filter(self._graded.is_wrong, others)})

    def _remarks(self, name: str, outcomes: list[Outcome], uses: list[str]) -> Iterator[str]:
        verdicts = [outcome.counted for outcome in outcomes]
        if any(v.constant and len(v.failures) < len(v.check.cases) for v in verdicts):
            yield f"{name} gives the same value whatever its input, which earns nothing."
        if not uses:
            return
        sentences = [f"{name} uses {listed(uses)}, which should be fixed first."]
        question, at_home = self._suite.config.question_of(name), not self._assignment.has_reference
        if free := [f for f in uses if self._graded.charged_in.get(f) == question.id]:
            sentences.append(
                f"No required points are given for {listed(free)}, so that counts here."
            )
        elif any(outcome.mixed for outcome in outcomes):
            sentences.append("The reference cannot answer all such calls, so that may count here.")
        elif given := self._in_order({f for outcome in outcomes for f in outcome.given}):
            # Objects in another process cannot do all that the student's own can.
            is_sure = all(self._suite.functions[f].is_plain for f in given)
            sentences.append(
                f"It fails with a right {listed(given)} too, so it loses points of its own."
                if is_sure
                else f"It fails with a stand-in for {listed(given)} too, so it may be wrong itself."
            )
            sentences.append("The example runs your code as you handed it in.")
        elif at_home and any(self._suite.config.question_of(other).points for other in uses):
            sentences.append("In grading, a mistake made only there does not count again here.")
        yield " ".join(sentences)

    def _example(self, name: str, outcomes: list[Outcome]) -> list[Part]:
        """The call that hung or crashed, or else the failure that is easiest to read."""
        syntax = self._student.language(name).syntax

        def rank(entry: tuple[Outcome, int, Failure]) -> tuple[int, ...]:
            outcome, number, failure = entry
            return (
                not all(call in outcome.own.replies for call, _ in failure.calls),
                number not in outcome.counted.failures,  # it may be another function's doing
                failure.status not in FATAL,
                failure.status is Status.WRONG and not failure.returned,
                outcome.own.check.options.ties,
                failure.size,
            )

        entries = [(o, n, failure) for o in outcomes for n, failure in o.own.failures.items()]
        if not entries:
            return []
        best = min(map(rank, entries))
        outcome, number, failure = min(
            (entry for entry in entries if rank(entry) == best),
            key=lambda entry: examples.length(entry[2], self._suite.functions, syntax),
        )
        check, case, cause = outcome.own.check, outcome.own.check.cases[number], ""
        shrinks = self._shrinks and failure.size in _WORTH_SHRINKING and not outcome.uses
        if failure.status not in FATAL and not case.is_script:
            with suppress(TooSlow), time_limit(self._assignment.check_seconds):
                cause = self._unrepeatable(failure) or self._habits(name, check, case)
                if shrinks and not cause:
                    failure = shrink(self._assignment, self._fresh, check, case, failure)
        shown = examples.example(failure, check, self._suite.functions, syntax)
        return [Part(Role.TEXT, cause), *shown] if cause else shown

    def _unrepeatable(self, failure: Failure) -> str:
        """Pasting the call would not give what is shown, so the student must be told why."""
        for call, reply in failure.calls:
            again = self._fresh.ask(call)
            if again.failure in FATAL:
                break
            if again.failure != reply.failure or not same(again.value, reply.value):
                name = call.function
                now = examples.result_text(again, self._student.language(name).syntax)
                return (
                    f"{name} gives different answers to the same call: a second try of the one "
                    f"below gave {now}. Does it keep something between calls, or use chance?"
                )
        return ""

    def _habits(self, name: str, check: Check, case: Case) -> str:
        """What its accepted functions do besides answering rightly, if that is why it fails."""
        plain = [n for n, function in self._suite.functions.items() if function.is_plain]
        others = self._student.program.may_call(name, plain)
        habits = {f: self._habit(f) for f in self._in_order(others) if not self._graded.is_wrong(f)}
        if not (substitutes := {f: self._without_habits(f) for f in habits if habits[f]}):
            return ""
        with self._student.again(substitutes) as student, suppress(Exception):
            if self._assignment.run(check, case, student.ask) is None and student.used:
                facts = listed([f"{f} {habits[f]}" for f in self._in_order(student.used)])
                return (
                    f"The call below fails because {facts}. That is accepted in its own question, "
                    f"but {name} does not allow for it."
                )
        return ""

    def _habit(self, name: str) -> str:
        checks = [check for check in self._suite.checks if not check.options.hidden]
        cases = [case for check in checks if name in check.functions for case in check.cases]
        calls = (self._suite.calls[index] for case in cases for index in case.student)
        made = [call for call in dict.fromkeys(calls) if call.function == name and not call.key]
        watched = [structs.replace(call, operation="watch") for call in made]
        self._fresh.prefetch(watched)
        replies = list(map(self._fresh.ask, watched))
        parameters = enumerate(self._suite.functions[name].parameters)
        changed = [p for n, p in parameters if any(n in reply.changed for reply in replies)]
        answers = accepted_answer(self._suite, self._student, name)
        habits = [f"changes its argument {listed(changed)}"] * bool(changed)
        habits.append(_other_form(*answers, self._student.language(name).name))
        return " and ".join(filter(None, habits))

    def _without_habits(self, name: str) -> Substitute:
        """Their own function, called in another worker, so on a copy of its arguments."""
        _, right = accepted_answer(self._suite, self._student, name)

        def answer(arguments: list[Any], call_back: object) -> Any:
            if call_back:
                return None
            value = self._fresh.ask(Call(name, wire.encode(arguments, lossy=True))).value
            with suppress(Mismatch):
                return conform(value, right, any_size=True)
            return None

        return by_value(answer)


def _other_form(theirs: Any, right: Any, language: str) -> str:
    if isinstance(right, tuple) and theirs is not None:
        return max(_other_form(*pair, language) for pair in zip(theirs, right, strict=False))
    if isinstance(theirs, list | tuple) and isinstance(right, np.ndarray):
        return f"returns a {'list' if isinstance(theirs, list) else 'tuple'}, not an array"
    match getattr(theirs, "shape", None), getattr(right, "shape", None), language:
        case (1, length), (_,), "octave" if length > 1:
            return "returns a row, not a column"
        case (rows, _), (_,), "python":
            return f"returns a matrix of one {'row' if rows == 1 else 'column'}, not a vector"
    return ""
