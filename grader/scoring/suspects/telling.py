"""What the search has found, as feedback for the student and as a record for staff."""

import re
import textwrap
from collections.abc import Mapping
from difflib import SequenceMatcher

from grader.edits.tree import Block
from grader.feedback import FeedbackPart as Part
from grader.feedback import Role
from grader.files import content_hash
from grader.results import Mend, QuestionResult, Suspect
from grader.scoring.follow_through import FollowThrough
from grader.scoring.suspects.choice import MOST_LINES
from grader.scoring.suspects.editable import Line, Version
from grader.scoring.suspects.finder import Finder
from grader.text import listed, printable, shortened

_TOKEN = re.compile(r"[A-Za-z_]\w*\(?|[\d.]+|\S")


def point_to_lines(graded: FollowThrough, places: Mapping[str, tuple[QuestionResult, int]]) -> None:
    """`places` has each wrong function's result, and where among its parts the line belongs."""
    finder, known = Finder(graded), graded.assignment.suite.mistakes
    named = {
        m.function for m in known if m.function in places and m.id in places[m.function][0].mistakes
    }
    found = finder.mends(places, named)
    found = {name: each for name, each in found.items() if 0 < len(each.mends) <= MOST_LINES}
    edits = {name: finder.code(name).changed(each.mends[0]) for name, each in found.items()}
    # Last first, so that no insertion moves another one's place.
    for name, (mends, is_clear) in reversed(found.items()):
        result, at = places[name]
        sharing = [places[other][0].id for other in edits if edits[other] == edits[name]]
        others = [id for id in dict.fromkeys(sharing) if id != result.id]
        lines = dict.fromkeys(line for mend in mends for line in mend.lines)
        parts = [Part(Role.HEADING, _sentence(graded, name, mends))]
        parts += [Part(Role.LINE, _shown(graded, line)) for line in lines]
        if others:
            text = f"The same change would mend {listed(others)} too: this is one mistake."
            parts.append(Part(Role.TEXT, text))
        result.parts[at:at] = parts
        if is_clear:
            result.suspect = Suspect(*mends[0].lines[0])
            result.mend = _mend(name, edits[name], others)


def _sentence(graded: FollowThrough, name: str, mends: list[Version]) -> str:
    suite = graded.assignment.suite
    if mends[1:] and any(mend.lines[1:] for mend in mends):
        change = "Small changes among these lines"
    elif mends[1:]:
        change = f"One small change to {'any' if mends[2:] else 'either'} of these lines"
    elif mends[0].lines[1:]:
        change = "A small change to each of these lines"
    else:
        change = f"One small change {mends[0].edit.where}"
    is_all = graded.assignment.has_reference and not any(
        check.options.hidden for check in suite.checks if name in check.functions
    )
    of = f" of {name}" * (len(suite.config.question_of(name).names) > 1)
    return f"{change} would make every {'check' if is_all else 'visible check'}{of} pass:"


def _shown(graded: FollowThrough, line: Line) -> str:
    source = graded.student.program.sources[line[0]]
    code = source.text.split("\n")[line[1] - 1].strip()
    return f"{source.place(line[1])}    {shortened(code, 200)}"


def _mend(name: str, edit: Mapping[Block, Block], shared_with: list[str]) -> Mend:
    old, new = ("".join(block.text for block in side) for side in (edit, edit.values()))
    before, after = _differing(old.split("\n"), new.split("\n"))
    # A name that is not called is a variable, which another student calls something else.
    words = (
        [re.sub(r"^[A-Za-z_]\w*$", "_", word) for word in side]
        for side in _differing(_TOKEN.findall(old), _TOKEN.findall(new))
    )
    tag = content_hash(repr([name, *words]).encode())[:12]
    lines = textwrap.dedent("\n".join(before + after)).split("\n")
    was, now = ("\n".join(side) for side in (lines[: len(before)], lines[len(before) :]))
    return Mend(
        name, printable(shortened(was, 1000)), printable(shortened(now, 1000)), tag, shared_with
    )


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    changes = [c for c in SequenceMatcher(None, old, new, False).get_opcodes() if c[0] != "equal"]
    before = [item for _, start, end, _, _ in changes for item in old[start:end]]
    return before, [item for _, _, _, start, end in changes for item in new[start:end]]
