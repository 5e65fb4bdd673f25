"""What a worker puts in place of a script's printing, plots, progress bars and prompts."""

import dis
import importlib
import io
import sys
from collections.abc import Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from typing import Any

PLOTTING = {"matplotlib", "mpl_toolkits", "pylab", "seaborn"}
PRINTED_CHARACTERS = 400


class Printed(io.TextIOBase):
    """Keeps the start of what each call prints."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.buffer = sys.stdout.buffer  # leads nowhere

    def write(self, text: str) -> int:
        self.text += text[: PRINTED_CHARACTERS + 1 - len(self.text)]
        return len(text)

    def fileno(self) -> int:
        return self.buffer.fileno()

    def reconfigure(self, **_: object) -> None:
        pass

    def take(self) -> str:
        text, self.text = self.text, ""
        return text and text.encode(errors="replace").decode()

    def print(self, *values: object, **options: Any) -> None:
        # Formatting an array is slow, and printing is meant to cost nothing.
        if len(self.text) <= PRINTED_CHARACTERS or (options.get("file") or sys.stdout) is not self:
            print(*values, **options)


def no_input(_prompt: object = "") -> str:
    raise EOFError("input() has nobody to answer it. Use the function's arguments.")


class Inert:
    """Any attribute, call or item of it is itself."""

    __path__: tuple[str, ...] = ()
    __all__: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def _itself(self, *_: object, **__: object) -> "Inert":
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __add__ = __radd__ = __mul__ = _itself

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator["Inert"]:
        # `fig, (left, right) = plt.subplots(1, 2)`: give as many items as the caller unpacks.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1))


class ProgressBar(Inert):
    """All of tqdm. A loop over a bar is a loop over what it was given."""

    __all__ = ("tqdm", "tqdm_notebook", "tnrange", "trange")
    tenumerate, tmap, tzip = enumerate, map, zip

    def __init__(self, iterable: Any = None, total: int | None = None) -> None:
        self._items, self.n, self._total = iterable, 0, total

    def __getattr__(self, name: str) -> Any:
        if name in ("trange", "tnrange"):
            return lambda *ends, **_: ProgressBar(range(*ends))
        return ProgressBar() if name[0] != "_" else super().__getattr__(name)

    @property
    def total(self) -> int:
        return len(self) if self._total is None else self._total

    def update(self, n: int = 1) -> None:
        self.n += n

    def pandas(self, **_: object) -> None:
        pandas = importlib.import_module("pandas")
        groups = pandas.api.typing.DataFrameGroupBy, pandas.api.typing.SeriesGroupBy
        for kind in (pandas.DataFrame, pandas.Series, *groups):
            kind.progress_apply, kind.progress_map = kind.apply, getattr(kind, "map", None)

    def __call__(self, iterable: Any = None, *_: object, **options: Any) -> "ProgressBar":
        return ProgressBar(iterable, options.get("total"))

    def __iter__(self) -> Iterator[Any]:
        for item in self._items:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return len(self._items)


class NoPlots(MetaPathFinder, Loader):
    """Imports every plotting package as an Inert, whether it is installed or not."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        is_of_pandas = name == "pandas.plotting._matplotlib"  # which `table.plot()` loads
        return (
            ModuleSpec(name, self) if name.partition(".")[0] in PLOTTING or is_of_pandas else None
        )

    def create_module(self, _: ModuleSpec) -> Any:
        return Inert()

    def exec_module(self, _: object) -> None:
        pass
