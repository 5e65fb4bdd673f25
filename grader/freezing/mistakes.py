"""Running each known mistake once, so that naming it later needs none of its source."""

from grader.assignment.authors_code import TooSlow, blame, time_limit
from grader.assignment.judging import Failure
from grader.assignment.recorded import Recorded
from grader.assignment.suite import Case, Check, KnownMistake, Variant
from grader.authoring import AnyFunction, Mistake
from grader.errors import InputError
from grader.freezing.recording import Recorder
from grader.results import Status
from grader.scripts.steps import Answer, Ask, Call, Reply


def observe(recorder: Recorder, mistake: Mistake) -> KnownMistake:
    folder = recorder.private.folder
    try:
        variants = [_variant(recorder, mistake.function, wrong) for wrong in mistake.variants]
    except (TooSlow, SystemExit) as error:
        place = blame(error, folder, folder)
        raise InputError(f"{place}\nThe mistake {mistake.id} must return or raise.") from None
    return KnownMistake(mistake.id, mistake.function, mistake.hint, variants, mistake.keeps)


def _variant(recorder: Recorder, function: str, wrong: AnyFunction) -> Variant:
    private, variant = recorder.private, Variant({}, {})
    local, alone = private.local({function: wrong}), dict[Call, Reply]()

    def ask(call: Call, answer: Answer | None = None) -> Reply:
        if call.key or call not in alone:
            alone[call] = reply = local.ask(call, answer)
            index, given = recorder.index.get(call), None if reply.failure else reply.encoded
            if index is not None and given != recorder.answers[index]:
                variant.answers[index] = given
        return alone[call]

    for check in recorder.checks.values():
        if function not in check.functions or not check.names_mistakes:
            continue
        for number, case in enumerate(check.cases):
            with time_limit(private.config.limits.function_seconds):
                for index in [] if case.is_script else case.student:  # a student is asked them all
                    ask(recorder.calls[index])
                may_fail = case.is_script or variant.answers.keys() & case.student
                if may_fail and (failure := _failure(recorder, check, case, ask)):
                    variant.fails.setdefault(check.id, {})[number] = failure.evidence
    return variant


def _failure(recorder: Recorder, check: Check, case: Case, ask: Ask) -> Failure | None:
    private, salt = recorder.private, b"mistake" * check.options.random  # as no student draws
    recorded = Recorded(recorder, case, lambda: private)
    try:
        run = recorded.against(ask, check.options, private.kind_of, salt)
        return run.run(recorder.bodies[check.id])
    except Exception:
        return Failure(Status.WRONG)
