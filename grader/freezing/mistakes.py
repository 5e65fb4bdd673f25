"""Running each known mistake once, so that naming it later needs none of its source."""

from grader.assignment.authors_code import TooSlow, blame, time_limit
from grader.assignment.judging import Failure
from grader.assignment.recorded import Recorded
from grader.assignment.suite import Case, Check, KnownMistake, Variant
from grader.authoring import AnyFunction, Mistake
from grader.errors import InputError
from grader.freezing.earlier import Earlier
from grader.freezing.recording import Recorder
from grader.results import Status
from grader.scripts.steps import Answer, Ask, Call, Reply


def observe(recorder: Recorder, earlier: Earlier, mistake: Mistake) -> KnownMistake:
    folder, function = recorder.private.folder, mistake.function
    digest = earlier.digests.of_mistake(mistake)
    known = KnownMistake(mistake.id, function, mistake.hint, [], mistake.keeps, digest)
    checks = [c for c in recorder.checks.values() if function in c.functions and c.names_mistakes]
    for number, wrong in enumerate(mistake.variants):
        run = _Run(recorder, function, wrong)
        try:
            parts = [earlier.behaviour(known, number, check) or run.on(check) for check in checks]
        except (TooSlow, SystemExit) as error:
            place = blame(error, folder, folder)
            raise InputError(f"{place}\nThe mistake {mistake.id} must return or raise.") from None
        fails = {id: cases for part in parts for id, cases in part.fails.items()}
        answers = {index: answer for part in parts for index, answer in part.answers.items()}
        known.variants.append(Variant(fails, dict(sorted(answers.items()))))
    return known


class _Run:
    """One variant of a mistake, in the student's place."""

    def __init__(self, recorder: Recorder, function: str, wrong: AnyFunction) -> None:
        self._recorder, self._local = recorder, recorder.private.local({function: wrong})
        self._replies: dict[Call, Reply] = {}

    def on(self, check: Check) -> Variant:
        recorder, variant = self._recorder, Variant({}, {})
        for number, case in enumerate(check.cases):
            with time_limit(recorder.private.config.limits.function_seconds):
                for index in [] if case.is_script else case.student:  # a student is asked them all
                    self._ask(recorder.calls[index])
                may_fail = case.is_script or self._differences(case)
                if may_fail and (failure := _failure(recorder, check, case, self._ask)):
                    variant.fails.setdefault(check.id, {})[number] = failure.evidence
            variant.answers |= self._differences(case)
        return variant

    def _ask(self, call: Call, answer: Answer | None = None) -> Reply:
        if call.key or call not in self._replies:
            self._replies[call] = self._local.ask(call, answer)
        return self._replies[call]

    def _differences(self, case: Case) -> dict[int, bytes | None]:
        """Its answers so far to the case's frozen calls, where they are not the reference's."""
        calls, right = self._recorder.calls, self._recorder.answers
        replies = {index: self._replies.get(calls[index]) for index in case.student}
        given = {i: None if r.failure else r.encoded for i, r in replies.items() if r}
        return {index: answer for index, answer in given.items() if answer != right[index]}


def _failure(recorder: Recorder, check: Check, case: Case, ask: Ask) -> Failure | None:
    private, salt = recorder.private, b"mistake" * check.options.random  # as no student draws
    recorded = Recorded(recorder, case, lambda: private)
    try:
        run = recorded.against(ask, check.options, private.kind_of, salt)
        return run.run(recorder.bodies[check.id])
    except Exception:
        return Failure(Status.WRONG)
