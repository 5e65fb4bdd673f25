"""What the search has found, as feedback for the student and as a record for staff."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

from msgspec import structs

from grader.edits.candidates import ADDED, LEVELS
from grader.edits.tree import Block
from grader.feedback import FeedbackPart as Part
from grader.feedback import Role
from grader.files import content_hash
from grader.results import Mend, QuestionResult, Suspect
from grader.scoring.follow_through import FollowThrough
from grader.scoring.suspects.editable import Line, Version
from grader.scoring.suspects.finder import Finder
from grader.text import listed, printable, shortened

_MOST_LINES = 3
_TOKEN = re.compile(r"[A-Za-z_]\w*\(?|[\d.]+|\S")


def point_to_lines(graded: FollowThrough, results: list[QuestionResult]) -> None:
    suite, finder = graded.assignment.suite, Finder(graded)
    by_id = {result.id: result for result in results if result.score is not None}
    of = {name: by_id.get(suite.config.question_of(name).id) for name in suite.functions}
    wrong = {name: result for name, result in of.items() if result and graded.is_wrong(name)}
    named = {m.function for m in suite.mistakes for r in results if m.id in r.mistakes}
    # A named mistake is explained already, so it is not worth a long search.
    found = finder.mends({name: ADDED if name in named else LEVELS[-1] for name in wrong})
    edits = {name: finder.changed(name, mends[0]) for name, mends in found.items() if mends}
    for name, edit in edits.items():
        result, mends = wrong[name], found[name]
        if len(mends) > _MOST_LINES:
            continue
        sharing = [wrong[other].id for other in edits if edits[other] == edit]
        others = [id for id in dict.fromkeys(sharing) if id != result.id]
        parts = [Part(Role.HEADING, _sentence(graded, name, mends))]
        lines = sorted({line for mend in mends for line in mend.lines})
        parts += [Part(Role.LINE, _shown(graded, line)) for line in lines]
        if others:
            parts.append(
                Part(Role.TEXT, f"The same change mends {listed(others)}: it is one mistake.")
            )
        at = sum(part.role is Role.HINT for part in result.parts[:1])
        result.parts[at:at] = parts
        if len(mends) == 1 and not result.suspect:
            result.suspect = Suspect(*mends[0].lines[0])
            result.mend = structs.replace(_mend(name, edit), shared_with=others)


def _sentence(graded: FollowThrough, name: str, mends: list[Version]) -> str:
    suite = graded.assignment.suite
    if mends[1:]:
        change = "A small change to any one of these lines"
    elif mends[0].lines[1:]:
        change = "A small change to each of these lines"
    else:
        change = "One small change to this line"
    is_all = graded.assignment.has_reference and not any(
        check.options.hidden for check in suite.checks if name in check.functions
    )
    of = f" of {name}" * (len(suite.config.question_of(name).names) > 1)
    return f"{change} would make every {'check' if is_all else 'visible check'}{of} pass:"


def _shown(graded: FollowThrough, line: Line) -> str:
    source = graded.student.program.sources[line[0]]
    code = source.text.split("\n")[line[1] - 1].strip()
    return f"{source.place(line[1])}    {shortened(code, 200)}"


def _mend(name: str, edit: Mapping[Block, Block]) -> Mend:
    old, new = ("".join(block.text for block in side) for side in (edit, edit.values()))
    before, after = _differing(old.split("\n"), new.split("\n"))
    # A name that is not called is a variable, which another student calls something else.
    words = (
        [re.sub(r"^[A-Za-z_]\w*$", "_", word) for word in side]
        for side in _differing(_TOKEN.findall(old), _TOKEN.findall(new))
    )
    tag = content_hash(repr([name, *words]).encode())[:12]
    was, now = (printable(shortened("\n".join(side), 1000)) for side in (before, after))
    return Mend(name, was, now, tag)


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    changes = [c for c in SequenceMatcher(None, old, new, False).get_opcodes() if c[0] != "equal"]
    before = [item for _, start, end, _, _ in changes for item in old[start:end]]
    return before, [item for _, _, _, start, end in changes for item in new[start:end]]
