"""Running each known mistake once, so that naming it later needs none of its source."""

from functools import cache

from grader.assignment.authors_code import TooSlow, blame, time_limit
from grader.assignment.case_run import CaseRun
from grader.assignment.judging import Failure
from grader.assignment.recorded import Recorded
from grader.assignment.suite import KnownMistake, Variant
from grader.authoring import AnyFunction, Mistake
from grader.errors import InputError
from grader.freezing.recording import Recorder
from grader.results import Status
from grader.scripts.steps import Answer, Call, Reply


def observe(recorder: Recorder, mistake: Mistake) -> KnownMistake:
    folder = recorder.private.folder
    try:
        variants = [_variant(recorder, mistake.function, wrong) for wrong in mistake.variants]
    except (TooSlow, SystemExit) as error:
        place = blame(error, folder, folder)
        raise InputError(f"{place}\nThe mistake {mistake.id} must return or raise.") from None
    return KnownMistake(mistake.id, mistake.function, mistake.hint, variants)


def _variant(recorder: Recorder, function: str, wrong: AnyFunction) -> Variant:
    private, variant = recorder.private, Variant({}, {})
    local = private.local({function: wrong})

    def step(call: Call, answer: Answer | None) -> Reply:
        with time_limit(private.config.limits.function_seconds):
            reply = local.ask(call, answer)
        index, given = recorder.index.get(call), None if reply.failure else reply.encoded
        if index is not None and given != recorder.answers[index]:
            variant.answers[index] = given
        return reply

    alone = cache(lambda call: step(call, None))

    def ask(call: Call, answer: Answer | None) -> Reply:
        return step(call, answer) if call.key else alone(call)

    for check in recorder.checks.values():
        if function not in check.functions or not check.names_mistakes:
            continue
        salt = b"mistake" * check.options.random  # no student draws just as this code does
        for number, case in enumerate(check.cases):
            for index in [] if case.is_script else case.student:  # a student is asked them all
                alone(recorder.calls[index])
            recorded = Recorded(recorder, case, lambda: private)
            sides = ask, recorded.reference, recorded.model_for
            try:
                run = CaseRun(check.options, private.kind_of, *sides, case, salt)
                failure = run.run(recorder.bodies[check.id])
            except Exception:
                failure = Failure(Status.WRONG)
            if failure:
                variant.fails.setdefault(check.id, {})[number] = failure.evidence
    return variant
