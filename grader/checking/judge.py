"""Grading one student: replay the cases, give follow-through credit, name mistakes, explain."""

import warnings
from collections.abc import Collection, Iterable

import numpy as np

from grader.assignment.config import Question
from grader.checking import feedback, naming
from grader.checking.exam import Exam
from grader.checking.feedback import paragraphs, prose
from grader.checking.follow_through import FollowThrough
from grader.checking.replay import Verdict, mark_constants, replay
from grader.checking.student import Student
from grader.checking.trial import Failure
from grader.languages.adapter import Language
from grader.results import CheckResult, QuestionResult, Status
from grader.text import listed


def judge(
    exam: Exam, student: Student, only: Collection[str] | None = None, *, shrink: bool = True
) -> list[QuestionResult]:
    """A result for every question, or for those whose ids are in `only`."""
    questions = [q for q in exam.suite.config.questions if only is None or q.id in only]
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        grading = _Grading(exam, student, questions, shrink)
        return [grading.result(question) for question in questions]


class _Grading:
    def __init__(
        self, exam: Exam, student: Student, questions: list[Question], shrink: bool
    ) -> None:
        self._exam, self._suite, self._student, self._shrink = exam, exam.suite, student, shrink
        self._questions = {f: q for q in self._suite.config.questions for f in q.functions}
        wanted = {name for question in questions for name in question.functions}
        wanted |= {other for name in wanted for other in self._suite.builds_on[name]}
        wanted -= {name for name in wanted if self._uses_provided(name)}
        checks = [check for check in self._suite.checks if wanted & {*check.functions}]

        # Hidden checks go last, so that nothing which is shown can be made to quote them.
        verdicts = replay(exam, student, [check for check in checks if not check.options.hidden])
        hidden = [check for check in checks if check.options.hidden]
        verdicts += replay(exam, student, hidden)
        mark_constants(exam, student, verdicts)
        self._verdicts = verdicts
        self._follow_through = None
        if exam.answers:
            self._follow_through = FollowThrough(exam, exam.answers, student, verdicts)
            self._follow_through.give_credit()
        if hidden:
            student.restart()

    def result(self, question: Question) -> QuestionResult:
        verdicts = [v for v in self._verdicts if v.check.options.question == question.id]
        failed = [verdict for verdict in verdicts if not verdict.passed]
        points = self._suite.points
        result = QuestionResult(
            id=question.id,
            title=question.title,
            score=round(question.points - sum(points[v.check.id] for v in failed), 6) + 0.0,
            max_score=question.points,
            status=Status.PASSED if question.functions else Status.MANUAL,
            manual_points=question.manual,
            bonus=question.bonus,
            checks=[
                CheckResult(
                    id=verdict.check.id,
                    title=verdict.check.title,
                    points=points[verdict.check.id],
                    passed=verdict.passed,
                    hidden=verdict.check.options.hidden,
                )
                for verdict in verdicts
            ],
        )
        if broken := [verdict for verdict in failed if not self._is_their_fault(verdict)]:
            result.score, result.status = None, Status.GRADER_ERROR
            result.feedback = prose(
                f"The grader failed here, so this has no score yet: {broken[0].error}."
            )
        elif failed:
            self._explain(result, question, verdicts)
        elif given := self._causes(name for verdict in verdicts for name in verdict.given):
            where = listed(list(dict.fromkeys(self._questions[name].id for name in given)))
            its = "Its mistake is" if len(given) == 1 else "Their mistakes are"
            result.feedback = prose(
                f"Right, given your {listed(given)}. {its} counted in {where} only."
            )
        elif question.functions and all(map(self._uses_provided, question.functions)):
            result.feedback = "The provided version is used."
        return result

    def _uses_provided(self, name: str) -> bool:
        return self._questions[name].provided and not self._student.has(name)

    def _is_their_fault(self, verdict: Verdict) -> bool:
        """A check may break on a wrong answer. That counts only if another check shows it wrong."""
        functions = set(verdict.check.functions)
        return any(v.failures and functions & {*v.check.functions} for v in self._verdicts)

    def _is_wrong(self, name: str) -> bool:
        return any(name in v.blamed and not v.passed for v in self._verdicts)

    def _causes(self, names: Iterable[str], seen: frozenset[str] = frozenset()) -> list[str]:
        """The functions that really lost points, behind those that were only carried."""
        causes = []
        for name in set(names) - seen:
            given = [n for v in self._verdicts if name in v.check.functions for n in v.given]
            causes += [name] if self._is_wrong(name) else self._causes(given, seen | {name})
        return [name for name in self._suite.functions if name in causes]

    def _explain(self, result: QuestionResult, question: Question, verdicts: list[Verdict]) -> None:
        failed = [verdict for verdict in verdicts if not verdict.passed]
        visible = [verdict for verdict in failed if not verdict.check.options.hidden]
        hints = {mistake.id: mistake.hint for mistake in self._suite.mistakes}
        statuses, texts = [], []
        for name in filter(self._is_wrong, question.functions):
            own = [verdict for verdict in visible if verdict.blamed[0] == name]
            named = self._named(name, verdicts)
            result.mistakes += named
            texts += [prose(hints[id]) for id in named]
            if any(v.constant and len(v.failures) < len(v.check.cases) for v in own):
                texts.append(
                    prose(f"{name} returns the same value for every input, which earns nothing.")
                )
            if not named and name not in self._student.program.missing:
                texts.append(self._fix_first(name))
            language = self._student.language(name)
            if smallest := self._smallest(own, language):
                title, failure = smallest
                statuses.append(failure.status)
                texts.append(feedback.evidence(failure, title, language))
            if not result.file and (path := self._student.program.defined_in.get(name)):
                source = self._student.program.sources[path]
                result.file, result.line = path, source.definitions[name].line
        result.status = statuses[0] if statuses else Status.WRONG
        if any(status is not Status.MISSING for status in statuses) or not visible:
            texts.append(
                _tally(
                    verdicts, explained=bool(result.mistakes) or result.status is not Status.WRONG
                )
            )
            result.pattern = "" if result.mistakes else naming.pattern(visible)
        result.feedback = paragraphs(texts)

    def _smallest(self, verdicts: list[Verdict], language: Language) -> tuple[str, Failure] | None:
        """The failure to show: the call that hung or crashed, or else the easiest to read."""

        def rank(entry: tuple[Verdict, int, Failure]) -> tuple[bool, bool, bool, bool, int]:
            verdict, _, failure = entry
            was_made = all(call in self._student.replies for call, _ in failure.calls)
            fatal = failure.status not in (Status.WRONG, Status.RAISED)
            plain = len(failure.calls) == 1
            return not was_made, not fatal, not plain, verdict.check.options.ties, failure.size

        entries = [(v, number, f) for v in verdicts for number, f in v.failures.items()]
        if not entries:
            return None
        best = min(map(rank, entries))
        verdict, number, failure = min(
            (entry for entry in entries if rank(entry) == best),
            key=lambda entry: feedback.length(entry[2], language),
        )
        if self._shrink and self._exam.answers and failure.status in (Status.WRONG, Status.RAISED):
            from grader.checking.shrinking import WORTH_SHRINKING, shrink

            if failure.size in WORTH_SHRINKING:
                failure = shrink(self._exam, self._student, verdict.check, number, failure)
        return verdict.check.title, failure

    def _named(self, name: str, verdicts: list[Verdict]) -> list[str]:
        named = naming.mistakes(self._suite, self._student, name, verdicts)
        if not self._follow_through:
            return named
        named = named or self._follow_through.mistakes(name, verdicts)
        # A right function that passes on an earlier one's NaN has not made the mistake itself.
        inherited = named and self._follow_through.inherits(name, self._wrong_in(name), verdicts)
        return [] if inherited else named

    def _wrong_in(self, name: str) -> list[str]:
        """The wrong functions that their code for this one uses."""
        used = self._student.called_by(name)
        return [other for other in self._suite.functions if other in used and self._is_wrong(other)]

    def _fix_first(self, name: str) -> str:
        earlier = self._wrong_in(name)
        if not earlier:
            return ""
        text = f"{name} uses {listed(earlier)}, which should be fixed first."
        if not self._exam.answers and any(self._questions[other].points for other in earlier):
            text += (
                " When it is graded, a mistake made only there will not usually count again here."
            )
        return prose(text)


def _tally(verdicts: list[Verdict], *, explained: bool) -> str:
    failed = [verdict.check for verdict in verdicts if not verdict.passed]
    if len(failed) == len(verdicts) and explained:
        return ""
    titles = ["A hidden check" if check.options.hidden else check.title for check in failed]
    return "\n".join(
        [f"Failed {len(failed)} of {len(verdicts)} checks:", *(f"  - {t}" for t in titles)]
    )
