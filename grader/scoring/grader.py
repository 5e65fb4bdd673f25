"""The one route from a hand-in's files to its record. Callers only choose the arguments."""

import math
import warnings
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from grader.assignment.loaded import LoadedAssignment
from grader.assignment.reference import as_hand_in
from grader.assignment.suite import Check, Suite
from grader.errors import GraderError, InputError, Unconfinable
from grader.languages.adapter import Rules
from grader.languages.data_files import not_opened
from grader.languages.file_selection import select_files
from grader.languages.python import packages
from grader.languages.python.runner import PythonRunner
from grader.languages.sources import Program
from grader.results import QuestionResult, Status, Submission
from grader.sandbox import probe
from grader.sandbox.launch import Limits
from grader.sandbox.sandboxes import Confined, Sandbox, Unconfined
from grader.scoring.explanation import Explainer
from grader.scoring.follow_through import FollowThrough
from grader.scoring.question_results import in_words, result_for, with_all_points
from grader.scoring.replay import replay
from grader.scoring.student import Student
from grader.scoring.substitutes import reference_program
from grader.scoring.suspects.telling import point_to_lines
from grader.text import listed, printable

Files = Mapping[str, bytes]
_THE_HANDOUT = "This looks like the handout as it was downloaded: no question is answered in it."


def open_sandbox(
    assignment: LoadedAssignment, private: Sequence[Path], *, confined: bool = True
) -> Sandbox:
    """One in which the allowed packages load. If `confined`, it has also been shown to keep the
    `private` paths from student code."""
    allowed = assignment.suite.config.packages
    # Students mostly import what the solution does.
    solution = (code.decode(errors="replace") for code in as_hand_in(assignment.folder).values())
    launch = packages.launch_for(allowed, solution)
    with ExitStack() as unless_ready:
        try:
            sandbox = Confined(private) if confined else Unconfined()
            unless_ready.callback(sandbox.close)
            sandbox.preload(launch)
            assignment.import_checks()  # meanwhile
            if isinstance(sandbox, Confined):
                probe.prove(sandbox, launch)
        except Unconfinable as refusal:
            raise Unconfinable(refusal.cause, packages.pip_names(allowed)) from None
        # With no code at all, so that a package which does not load stops the run before it begins.
        nothing, rules = Program(sources={}, defined_in={}), Rules({}, allowed, Limits())
        PythonRunner(nothing, rules).start(sandbox, rules.limits, (), lambda _: None).close()
        unless_ready.pop_all()
    return sandbox


class Grader(AbstractContextManager["Grader"]):
    """It closes its sandbox. After `deadline`, by time.monotonic, it calls no more student code."""

    def __init__(
        self,
        assignment: LoadedAssignment,
        sandbox: Sandbox,
        limits: Limits | None = None,
        deadline: float = math.inf,
    ) -> None:
        assignment.import_checks()
        self.assignment, self.suite, self.sandbox = assignment, assignment.suite, sandbox
        config = self.suite.config
        self.rules = Rules(
            self.suite.functions,
            config.packages,
            limits or config.limits,
            config.forbidden,
            self.suite.iterated,
        )
        self._deadline = deadline

    def grade(
        self,
        files: Files,
        only: Collection[str] | None = None,
        *,
        brief: bool = False,
        unread: Collection[str] = (),
    ) -> Submission:
        """Never raises: what goes wrong is in the record. `unread` are files too large to read."""
        try:
            with self.student(files, unread) as student:
                results = self.score(student, only, brief=brief)
        except InputError as error:
            return ungraded(self.suite, Status.NOT_GRADED, str(error))
        except Exception as error:
            cause = error if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
            return ungraded(self.suite, Status.GRADER_ERROR, f"The grader failed: {cause}")
        program, problem = student.program, _problem(results)
        syntax = [note for source in program.sources.values() for note in source.notes]
        errors = _errors(program, results) + student.notes
        notices = [*map(printable, program.notices + not_opened(program.withheld, errors))]
        if _is_the_handout(files, results):
            notices.append(_THE_HANDOUT)
        return Submission(
            score=None if problem else round(sum(q.score or 0 for q in results), 6),
            max_score=sum(question.max_score for question in results if not question.bonus),
            questions=results,
            problem=problem,
            notes=[*notices, *map(printable, [*program.notes, *syntax, *student.notes])],
            notices=notices,
            code={
                path: s.text for path, s in program.sources.items() if not program.is_given(path)
            },
        )

    def student(self, files: Files, unread: Collection[str] = ()) -> Student:
        """Their functions, ready to be called. Raises InputError where they cannot be graded."""
        program = program_in(files, self.suite, unread)
        student = Student(program, self.rules, self.sandbox, self._deadline)
        _require_provided(student, self.suite)
        return student

    def score(
        self, student: Student, only: Collection[str] | None = None, *, brief: bool = False
    ) -> list[QuestionResult]:
        """A result for every question, or for those whose ids are in `only`.

        If `brief`, the scores are the same, but no smaller input or faulty line is looked for.
        """
        suite = self.suite
        questions = [q for q in suite.config.questions if only is None or q.id in only]
        wanted = {name for question in questions for name in question.names}
        if only is not None:  # with all that follow-through may need to know about
            wanted |= {
                n for c in suite.checks if wanted.intersection(c.functions) for n in c.set_up
            }
            tops = {function.top for function in suite.functions.values()}
            reached = {top for name in wanted for top in student.program.may_call(name, tops)}
            wanted |= {name for name, f in suite.functions.items() if f.top in reached}
        wanted = {f for f in wanted if student.has(f) or not suite.functions[f].provided}
        checks = [check for check in suite.checks if wanted.intersection(check.functions)]
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            graded = self._followed(student, checks)
            with student.again() as fresh:
                explainer = Explainer(graded, fresh, shrinks=not brief)
                limits = self.rules.limits
                results = [result_for(q, suite, limits, graded, explainer) for q in questions]
            if not brief:
                with suppress(Exception):  # which costs a line of feedback, and never a score
                    point_to_lines(graded, explainer.places)
        return list(map(in_words, results))

    def _followed(self, student: Student, checks: list[Check]) -> FollowThrough:
        """What was cut short gets all its time, unless follow-through gives it every point."""
        reference = (lambda: self._reference) if self.assignment.has_reference else None
        with student.hurrying():
            verdicts = {v.check.id: v for v in replay(self.assignment, student, checks)}
        while True:
            graded = FollowThrough(self.assignment, student, reference, [*verdicts.values()])
            failed = [o.own.check for o in graded.outcomes if not o.counted.passed]
            unsure = student.cut_short & {name for check in failed for name in check.uses}
            if not (unsure and reference):
                return graded
            student.forget_cut_short(unsure)
            again = [check for check in checks if unsure.intersection(check.uses)]
            with student:
                verdicts |= {v.check.id: v for v in replay(self.assignment, student, again)}

    @cached_property
    def _reference(self) -> Student:
        program, rules = reference_program(self.assignment, self.rules)
        return Student(program, rules, self.sandbox, self._deadline)

    def __exit__(self, *_: object) -> None:
        self.sandbox.close()


def program_in(files: Files, suite: Suite, unread: Collection[str] = ()) -> Program:
    """Raises InputError where the files cannot be graded."""
    return select_files(files, suite.name, list(suite.functions.values()), suite.course, unread)


def ungraded(suite: Suite, status: Status, problem: str) -> Submission:
    results = [with_all_points(question) for question in suite.config.questions]
    for result in results:
        if result.status is not Status.MANUAL:
            result.score, result.status = None, status
    most = suite.config.max_score
    return Submission(score=None, max_score=most, questions=results, problem=printable(problem))


def _problem(results: list[QuestionResult]) -> str:
    by_cause = defaultdict(list)
    for result in results:
        if result.score is None:
            by_cause[result.feedback].append(result.id)
    return " ".join(f"{listed(ids)}: {cause}" for cause, ids in by_cause.items())


def _is_the_handout(files: Files, results: list[QuestionResult]) -> bool:
    is_untouched = all(
        result.status in (Status.MISSING, Status.MANUAL) or not result.max_score
        for result in results
    )
    return is_untouched and any(PurePosixPath(path).name == "install.py" for path in files)


def _errors(program: Program, results: list[QuestionResult]) -> list[str]:
    """Texts that would name a file that could not be opened. Octave's `fopen` raises nothing, so
    the error that follows it names none."""
    raised = [result for result in results if result.status is Status.RAISED]
    sources = {program.sources[result.file].text for result in raised if result.file}
    opening = [line for text in sources for line in text.split("\n") if "fopen" in line]
    return [*opening, *(result.feedback for result in raised)]


def _require_provided(student: Student, suite: Suite) -> None:
    """A provided function that the author never wrote in their language is not their fault."""
    given = [f for f in suite.functions.values() if f.provided and not student.has(f.name)]
    for name in student.program.defined_in:
        language = student.language(name)
        for function in (f for f in given if language.name not in f.provided):
            if function.name in student.program.calls(name):
                raise InputError(
                    f"{name} calls the provided {function.name}, and the assignment has no "
                    f"provided/{function.name}{language.suffixes[0]}. Staff must add it."
                )
