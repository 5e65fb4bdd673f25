"""Group work. A download names only the group, so a sheet has to say who is in it."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from grader.errors import InputError
from grader.gradebook.roster import Directory
from grader.results import Origin


def key(name: str) -> str:
    """The same for a name in a sheet and in a download, where R&D_1 has become "Ramp;D 1"."""
    text = unicodedata.normalize("NFKD", html.unescape(name)).casefold()
    text = re.sub("[\u0300-\u036f]", "", text)  # accents, which a file's name may have lost
    text = re.sub(r"""(?:amp|lt|gt);|[&<>"`|':\\/]""", "", text)
    return " ".join(re.sub(r"[_*?]", " ", text).split())


def _without_group(name: str, groups: Collection[str]) -> str:
    """Older releases of Moodle give each member a copy, named GROUP-NAME. `groups` holds keys."""
    dashes = [dash.start() for dash in re.finditer("-", name)]
    return next((name[n + 1 :] for n in reversed(dashes) if key(name[:n]) in groups), name)


def _group_named(origin: Origin) -> str:
    """Brightspace adds the name of the member who handed in."""
    name = origin.name or origin.student
    return key(name.rsplit(" - ", 1)[0] if origin.platform == "brightspace" else name)


def split(
    hand_ins: Mapping[str, Origin], directory: Directory, by_staff: Collection[str]
) -> tuple[dict[str, list[int]], dict[str, Origin]]:
    """The members of each hand-in that is a group's, and whose each of the others is.

    `by_staff` are the hand-ins whose owner a marks sheet names.
    """
    members, names = defaultdict(list), defaultdict(set)
    for position, person in enumerate(directory.people):
        if person.group:
            members[key(person.group)].append(position)
            names[key(person.group)].add(person.group)
    if not members:
        return {}, dict(hand_ins)

    named = {student: _group_named(origin) for student, origin in hand_ins.items()}
    fits = {student: set(directory.match(origin)[1]) for student, origin in hand_ins.items()}
    # A member or a stray folder may have a group's name. If others handed in alone, so did they.
    alone = any(fits[s].isdisjoint(members.get(named[s], ())) for s in hand_ins if fits[s])
    shared, own, taken = {}, {}, set()
    for student, origin in hand_ins.items():
        if origin.platform or student in by_staff:
            is_own = bool(fits[student]) and alone
        else:
            is_own = bool(fits[student]) or alone
        if (group := named[student]) in members and not is_own:
            if group in taken or len(names[group]) > 1:
                raise InputError(
                    f"{student} cannot be told from another group of the roster. Give the groups "
                    "other names there, and in a `roster id` column of the marks sheet."
                )
            taken.add(group)
            shared[student] = members[group]
        elif origin.platform == "moodle" and not fits[student]:
            own[student] = replace(origin, name=_without_group(origin.name, members))
        else:
            own[student] = origin
    return shared, own
