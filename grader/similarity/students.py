"""What stored results hold about each student: code, wrong answers and declared collaborators."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.results import Status, Submission
from grader.similarity.statements import MAX_CHARACTERS
from grader.text import counted, decode, listed, shortened

_MAX_DECLARATION = 10_000  # bytes
_HANDED_OUT = re.compile(r"# Name everyone you worked with.*nobody")
_WORD = re.compile(r"\w+(?:[-.@]\w+)*")


class WrongAnswer(NamedTuple):
    question: str
    tag: str
    description: str
    strength: float  # about what it adds to a low score, if only two students gave it


@dataclass(eq=False)
class ComparedStudent:
    submission: Submission
    folder: Path  # of results
    is_earlier: bool = False

    @property
    def label(self) -> str:
        name = self.submission.student
        return f"{name} ({self.folder.as_posix()})" if self.is_earlier else name

    @cached_property
    def wrong_answers(self) -> list[WrongAnswer]:
        """A mistake that the author foresaw, or a slip of one edit, is often made unaided."""
        found = []
        for result in self.submission.questions:
            found += [WrongAnswer(result.id, m, f"the mistake {m}", 0.1) for m in result.mistakes]
            # Code that raises or hangs on every case has the same pattern, whatever the cause.
            if result.pattern and result.status is Status.WRONG:
                found.append(WrongAnswer(result.id, result.pattern, "the same wrong values", 0.3))
            if result.mend and not result.mistakes:
                found.append(WrongAnswer(result.id, result.mend.tag, "the same faulty line", 0.1))
        return found

    @cached_property
    def declaration(self) -> str:
        """What they wrote about their collaborators."""
        texts = []
        for path in map(PurePosixPath, self.submission.writeups):
            if "collaborat" not in path.name.lower():
                continue
            try:
                with (self.folder / path).open("rb") as file:
                    content = file.read(_MAX_DECLARATION)
            except OSError:
                texts.append(f"({path.name} cannot be read)")
            else:
                is_text = path.suffix.lower() in ("", ".txt", ".md")
                texts.append(decode(content) if is_text else f"(see {path.name})")
        return _HANDED_OUT.sub("", "\n".join(texts)).strip()

    def declares(self, other: "ComparedStudent") -> bool:
        """Whether a line has the other's id, address or whole name, in any order of its words."""
        return any(alias <= line for alias in other._aliases for line in self._declared)

    def is_same_as(self, other: "ComparedStudent") -> bool:
        return self.is_earlier != other.is_earlier and bool(self._ids & other._ids)

    @cached_property
    def _ids(self) -> set[tuple[str, str]]:
        """Moodle numbers its participants anew for each assignment."""
        ids = {**self.submission.origin.ids, "student": self.submission.student}
        return {(key, id.casefold()) for key, id in ids.items() if id and key != "moodle_id"}

    @cached_property
    def _aliases(self) -> list[set[str]]:
        ids = [id for _, id in self._ids]
        names = [self.submission.origin.name, *ids, *(id.partition("@")[0] for id in ids)]
        return [words for words in map(_words, names) if words]

    @cached_property
    def _declared(self) -> list[set[str]]:
        return [_words(line) for line in {*self.declaration.splitlines()}]


def not_compared(students: list[ComparedStudent]) -> list[str]:
    """Notices of the code that the comparison does not see."""
    sizes = {s.label: max(map(len, s.submission.code.values()), default=0) for s in students}
    causes = {
        "The results hold no code of": [label for label, size in sizes.items() if not size],
        f"Only the first {MAX_CHARACTERS:,} characters of a file are compared, for": [
            label for label, size in sizes.items() if size > MAX_CHARACTERS
        ],
    }
    return [
        f"{cause} {counted(len(labels), 'student')}: {shortened(listed(labels), 200)}"
        for cause, labels in causes.items()
        if labels
    ]


def _words(text: str) -> set[str]:
    return {*_WORD.findall(text.casefold())}
