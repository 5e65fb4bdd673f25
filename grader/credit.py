"""A question's automatic points: those of its checks, or the share that a named mistake keeps."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from grader.feedback import FeedbackPart, Role
from grader.results import CheckResult, QuestionResult
from grader.text import points


def earned(result: QuestionResult, keeps: Mapping[str, float], void: Collection[str] = ()) -> float:
    """`keeps` has a share by mistake, and `void` the ids of checks that count as passed."""
    groups: dict[float, list[CheckResult]] = defaultdict(list)
    for check in result.checks:
        named = [id for id in result.mistakes if check.id in result.covers.get(id, [check.id])]
        groups[min((keeps.get(id, 0) for id in named), default=0)].append(check)
    lost = 0.0
    for share, checks in groups.items():
        failed = sum(c.points for c in checks if not c.passed and c.id not in void)
        lost += min(failed, (1 - share) * sum(check.points for check in checks))
    return round(result.max_score - lost, 6) + 0.0


def explanation(result: QuestionResult, keeps: Mapping[str, float]) -> list[FeedbackPart]:
    """Nothing, where the checks alone give as much."""
    if not (gain := round(earned(result, keeps) - earned(result, {}), 6)):
        return []
    more = f"{points(gain)} point{'s' * (gain != 1)} more"
    text = f"As a near miss, this earns {more} than its checks alone would give."
    return [FeedbackPart(Role.CREDIT, text)]
