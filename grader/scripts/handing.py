"""How each argument that is not plain data goes over: as a file, as a copy, or as a callback."""

from typing import Any

from grader.scripts import paths
from grader.scripts.callbacks import Exchange
from grader.scripts.copies import LinkOf, Writer
from grader.values.sharing import Shared
from grader.values.wire import Link


class Handing:
    """For one script. Only a check sends copies, and for that it has `known`: the link to what
    the code has already. With `shared`, changes to the parts of those copies are watched there."""

    def __init__(self, known: LinkOf | None, shared: Shared | None) -> None:
        self.takes_changes = known is None or shared is not None
        self.exchange = Exchange(takes_changes=self.takes_changes)
        self.folder: paths.Folder | None = None  # to which the files that the code writes go
        self._copies, self._shared = Writer(known) if known else None, shared
        self._inside: dict[int, Link] = {}  # by id, the parts of what has been copied

    def link(self, value: Any) -> Link:
        if file := value if type(value) is paths.Given else paths.given(value):
            self.folder = file.folder or self.folder
            return file.link
        return self.exchange.link(value, self._copies)

    def inside(self, value: Any, step: int) -> Link | None:
        """If it is a part of a copy that this step brings, as `w` is in `step(w, SGD([w]))`."""
        link = self._inside.get(id(value))
        return link if link and link.key == step else None

    def pickles(self, step: int) -> bytes:
        """Of the copies that have been linked to since the last step."""
        if not self._copies:
            return b""
        first = len(self._inside)
        for number, part in enumerate(self._copies.parts[first:], first):
            self._inside[id(part)] = link = Link("inside", step, (number,))
            if self._shared:
                self._shared.add(part, link, is_watched=True)
        return self._copies.take()
