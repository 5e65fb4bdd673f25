"""Running one check on one case, and finding which step is to blame where it fails."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from grader.assignment.arguments import Body
from grader.assignment.judging import Failure, Judged, Model
from grader.assignment.suite import Case
from grader.authoring import CheckOptions
from grader.results import Status
from grader.scripts.callbacks import Ungradable
from grader.scripts.chance import Chance
from grader.scripts.paths import without_folders
from grader.scripts.script import KindOf, NeedsScript, Script, Side, result_of
from grader.scripts.steps import Ask, Call
from grader.text import shortened
from grader.values import wire
from grader.values.compare import SAME, accepts, difference, same
from grader.values.mismatch import Comparison, Mismatch
from grader.values.wire import Raised

# What a check raises on a value in a form that it does not expect.
_OF_FORM: tuple[type[Exception], ...] = LookupError, TypeError, ValueError, AttributeError
_OF_FORM += ArithmeticError, RuntimeError, StopIteration, OSError, EOFError


class CaseRun:
    """`model_for` gives the reference's answers, whose form the student's must have.

    The check draws its random numbers from the case's seed. Each side has its own, which `salt`
    changes.
    """

    def __init__(
        self,
        options: CheckOptions,
        kind_of: KindOf,
        student: Ask,
        reference: Ask,
        model_for: Callable[[Call], Model | None] | None,
        case: Case,
        salt: bytes = b"",
    ) -> None:
        def seed_of(side: bytes) -> bytes:
            return hashlib.sha256(case.seed + side + salt).digest() if case.is_script else b""

        self.student = Judged(options, student, kind_of, seed_of(b"student"), model_for)
        self.reference = Script(
            reference, kind_of, seed_of(b"reference"), in_place=options.in_place
        )
        self.chance = Chance(case.seed) if case.seed else None
        self._options, self._case = options, case
        if case.student:  # `list()` of an endless generator would otherwise be the grader's failure
            self.student.most_steps = 1000 + 20 * len(case.student)

    def play(self, body: Body) -> None:
        """Raises what the check raises."""
        __tracebackhide__ = True
        values = wire.decode(self._case.values)
        with self.chance or nullcontext():
            body(student=Side(self.student), reference=Side(self.reference), **values)
        for refuse in self.student.unused * (not self._options.weight):  # it checks only the shape
            refuse()

    def run(self, body: Body) -> Failure | None:
        """None if the case passes. An error of the check's own is raised."""
        try:
            self.play(body)
        except NeedsScript:
            if not self.student.failure:
                raise Ungradable("it takes other steps than it did with the reference") from None
        except BaseException as error:
            if failure := self.student.failure or self._explained(error):
                return failure
            # Told by name, so that a student's self-check need import neither library.
            if type(error).__name__ != "UnsatisfiedAssumption":  # hypothesis.assume
                raise
        return self.student.failure

    def _explained(self, error: BaseException) -> Failure | None:
        student = self.student
        for number, raised in student.errors.items():
            if error is raised:
                return student.failure_at(number, Status.RAISED, message=self._should_raise(number))
        if isinstance(error, Mismatch):
            return self._located(error)
        if type(error).__name__ == "Failed" and str(error).startswith("DID NOT RAISE"):
            last = len(student.steps) - 1
            return student.failure_at(last, message=self._should_raise(last), returned=True)
        if isinstance(error, AssertionError) or type(error).__name__ == "Failed":  # pytest.fail
            message = str(error).strip()
            return (not message and self._unlike_the_reference()) or self._of_all(message)
        # A library may have caught theirs, and raised one of its own, as `cross_val_score` does.
        for number in reversed(student.errors) if isinstance(error, _OF_FORM) else ():
            if number in student.models and not self._should_raise(number):
                return student.failure_at(number, Status.RAISED)
        if isinstance(error, _OF_FORM) and student.doubts:
            number, doubt = student.doubts.popitem()
            return student.failure_at(number, mismatch=doubt, returned=True)
        if isinstance(error, _OF_FORM) and self._is_due_to_an_answer(error):
            said = without_folders(str(error)).partition("\n")[0]
            cause = shortened(f"{type(error).__name__}: {said}", 200)
            return self._of_all(f"The check cannot go on with what this gives ({cause}).")
        return None

    def _is_due_to_an_answer(self, error: BaseException) -> bool:
        """The check has passed on the reference's answers. For calls that stand alone, only a
        label that is out of range tells so much: their other checks settle the rest."""
        student, options = self.student, self._options
        is_telling = self._case.is_script or options.exact or isinstance(error, IndexError)
        if options.ties or options.any_size or not is_telling:
            return False
        pairs = ((student.steps[number][1], model) for number, model in student.models.items())
        return options.exact or any(not same(reply.value, model.value) for reply, model in pairs)

    def _should_raise(self, number: int) -> str:
        model = self.student.models.get(number)
        if not (model and isinstance(model.value, Raised)):
            return ""
        return f"This should raise {model.value.classes[0].rpartition('.')[2]}."

    def _of_all(self, message: str, mismatch: Mismatch | None = None) -> Failure:
        steps, given = self.student.steps[:], self.student.handing.exchange.objects
        return Failure(
            Status.WRONG, steps, message, mismatch, file=self.student.looked_at, given=given
        )

    def _located(self, mismatch: Mismatch) -> Failure:
        """One step shows it, if `expect` refused what that step returned, and wanted its answer."""
        student, comparison = self.student, mismatch.comparison
        assert comparison
        is_alone = len(student.steps) == 1
        # Where several answers are right, the check may want another than the reference's.
        is_free = (self._options.ties and is_alone) or self._options.random
        for number, value in reversed(student.values.items()):
            call, model = student.steps[number][0], student.models.get(number)
            for output, part, right in _outputs(value, model and result_of(call, model.value)):
                if part is comparison.got and (is_free or accepts(comparison, right)):
                    why = mismatch.why * bool(is_alone or call.key)  # or it speaks of the others
                    return student.failure_at(
                        number, message=why, mismatch=mismatch, returned=True, output=output
                    )
        failure = self._of_all(mismatch.why, mismatch)
        return replace(failure, argument=student.argument_link(comparison.got))

    def _unlike_the_reference(self) -> Failure | None:
        """A bare `assert` says nothing, so its last answer is set beside the reference's."""
        student, options = self.student, self._options
        number = len(student.steps) - 1
        model = student.models.get(number)
        is_free = options.ties or options.random or options.any_size or not options.weight
        if is_free or not (model and model.is_exact) or number not in student.values:
            return None
        call, reply = student.steps[number]
        got, right = result_of(call, reply.value), result_of(call, model.value)
        if call.operation == "run" or not (mismatch := difference(got, right)):
            return None
        mismatch.comparison = Comparison(got, right, *SAME)
        return student.failure_at(number, mismatch=mismatch, returned=True)


def _outputs(value: Any, right: Any) -> Iterator[tuple[int | None, Any, Any]]:
    yield None, value, right
    if issubclass(type(value), tuple) and isinstance(right, tuple):
        yield from zip(range(len(value)), value, right, strict=False)
