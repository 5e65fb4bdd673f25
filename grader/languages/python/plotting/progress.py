"""The stand-in for tqdm. A loop over a bar is a loop over what it was given."""

import importlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sized
from typing import Any

from grader.languages.python.stand_ins import Inert


class ProgressBar:
    def __init__(
        self,
        iterable: Any = None,
        desc: str = "",
        total: float | None = None,
        *_: object,
        initial: float = 0,
        **options: object,
    ) -> None:
        vars(self).update({"disable": False, "postfix": None} | options)
        self.iterable, self.desc, self.n, self.last_print_n = iterable, desc, initial, initial
        self.total = len(iterable) if total is None and isinstance(iterable, Sized) else total

    def __getattr__(self, name: str) -> Inert:
        if name.startswith("_"):
            raise AttributeError(name)
        return Inert()

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __reversed__(self) -> Any:
        return reversed(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable) if isinstance(self.iterable, Sized) else int(self.total or 0)

    def __bool__(self) -> bool:
        return self.total != 0

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, n: float = 1) -> None:
        self.n += n

    def reset(self, total: float | None = None) -> None:
        self.n, self.total = 0, self.total if total is None else total

    @property
    def format_dict(self) -> dict[str, Any]:
        return defaultdict(Inert, n=self.n, total=self.total)

    @staticmethod
    def write(*_: object, **__: object) -> None:
        pass

    # Called on the class, where `__getattr__` is not asked.
    close = refresh = set_description = set_postfix = set_lock = get_lock = write
    external_write_mode = format_interval = _instances = Inert()

    @staticmethod
    def pandas(*_: object, **__: object) -> None:
        pandas = importlib.import_module("pandas")
        others = ("DataFrameGroupBy", "SeriesGroupBy", "Rolling", "Expanding")
        for kind in (pandas.DataFrame, pandas.Series, *map(vars(pandas.api.typing).get, others)):
            for name in ("apply", "map", "aggregate", "transform"):
                setattr(kind, f"progress_{name}", getattr(kind, name, None))
        pandas.DataFrame.progress_applymap = pandas.DataFrame.map


def _without_options(function: Callable[..., Any]) -> Any:
    return staticmethod(lambda *arguments, **_: function(*arguments))


class Package(Inert):
    """`tqdm`, and each module in it."""

    __all__ = ("tqdm", "tqdm_notebook", "tnrange", "trange")
    tqdm = tqdm_notebook = tqdm_gui = ProgressBar
    tmap, tzip = _without_options(map), _without_options(zip)
    thread_map = process_map = _without_options(lambda *arguments: list(map(*arguments)))

    def _part(self, name: str) -> Any:
        return Package()

    @staticmethod
    def trange(*ends: int, **options: Any) -> ProgressBar:
        return ProgressBar(range(*ends), **options)

    tnrange = trange

    @staticmethod
    def tenumerate(iterable: Any, start: int = 0, *_: object, **__: object) -> Any:
        return enumerate(iterable, start)

    @staticmethod
    def product(*iterables: Any, repeat: int = 1, **_: object) -> Any:
        return itertools.product(*iterables, repeat=repeat)
