"""How each argument that is not plain data goes over: as a file, as a copy, or as a callback."""

from typing import Any

from grader.scripts import paths
from grader.scripts.callbacks import Exchange, Ungradable
from grader.scripts.copies import LinkOf, Writer
from grader.values.sharing import Shared
from grader.values.wire import Link


class Handing:
    """For one script. Only a check sends copies, and for that it has `known`: the link to what
    the code has already. Changes to the parts of those copies are watched in `shared`."""

    def __init__(self, known: LinkOf | None, shared: Shared, *, in_place: bool) -> None:
        self.exchange = Exchange()
        self.folder: paths.Folder | None = None  # to which the files that the code writes go
        self._copies = Writer(known, in_place=in_place) if known else None
        self._shared, self._keeps_changes = shared, in_place or not known
        self._watched = 0  # of the parts of what has been copied

    def end_step(self) -> None:
        """Unless a check is in place, its objects are left as they were, as if they were copies."""
        for name in () if self._keeps_changes else self.exchange.changes.undo():
            self.exchange.refusal = self.exchange.refusal or Ungradable(
                f"the code changes `{name}` of an object of the check's. That lasts only with "
                "in_place=True"
            )

    def link(self, value: Any) -> Link:
        if file := value if type(value) is paths.Given else paths.given(value):
            self.folder = file.folder or self.folder
            return file.link
        return self.exchange.link(value, self._copies)

    def pickles(self, step: int) -> bytes:
        """Of the copies that have been linked to since the last step."""
        if not self._copies:
            return b""
        for number, part in enumerate(self._copies.parts[self._watched :], self._watched):
            self._shared.add(part, Link("inside", step, (number,)), is_watched=True)
        self._watched = len(self._copies.parts)
        return self._copies.take()
