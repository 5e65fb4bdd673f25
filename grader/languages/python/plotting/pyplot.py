"""The stand-in for Matplotlib and seaborn.

Counts of axes, lines, bars and colours are the real ones, and so are a histogram's numbers.
"""

import importlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.languages.python.plotting import histogram
from grader.languages.python.plotting.names import EXPORTED
from grader.languages.python.stand_ins import Inert, InertNumber

# Names that give numbers, and not something drawn.
_COMPUTES = re.compile(
    r"get_(?!fig|ax|leg).*|.*_to_.*|to_.*|contains_.*|.*_spectrum|[ax]corr|psd|csd|cohere|specgram|mlab"
    r"|imread|load_dataset|detrend|flatten|date2num|allsegs|vertices|levels|Triangulation"
)
# Of an axis that has not been given any. Finite, for a grid to predict on, and nobody's answer.
_LIMITS = np.float64(-0.0517293), np.float64(1.0486131)
_GREY = 0.5017293


class InertPlot(Inert):
    """A module, a figure, axes or anything on them. One name means one thing on all of these."""

    def _part(self, name: str) -> Any:
        if name in _CALLS:
            return _InertCall(_CALLS[name])
        if name in _VALUES:
            return _VALUES[name]()
        if limits := re.fullmatch(r"(?:[gs]et_)?([xyzc])(?:lim|bound)(?:3d)?", name):
            return _InertCall(partial(_limits, self, limits[1]))
        if name == "gca":  # so that it has the limits that `plt.xlim` has set
            return _InertCall(lambda **_: self)
        if name == "axis":
            return _InertCall(partial(_axis, self))
        return InertNumber() if _COMPUTES.fullmatch(name) else InertPlot()

    def __copy__(self) -> "InertPlot":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return InertPlot, ()  # for a model that keeps its figure, and is copied or saved


class _InertCall(InertPlot):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        try:
            return self._function(*arguments, **options)
        except Exception:  # a plot that cannot be made is no reason to lose a point
            return InertNumber()


class _InertList(InertPlot):
    def __init__(self, items: Iterable[Any]) -> None:
        self._items = list(items)

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


class _InertArtists(InertPlot):
    """Those of some kind on the axes, however many they are."""

    def __bool__(self) -> bool:
        return False  # so that a loop which removes them ends


class _InertColourMap(InertPlot):
    def __init__(self, count: int | None = None) -> None:
        self.N = count or 256

    def __call__(self, /, values: Any = 0, *_: Any, **__: Any) -> Any:
        if isinstance(values, Inert):
            return InertPlot()
        shape = np.shape(values)
        return np.full((*shape, 4), _GREY) if shape else (_GREY,) * 4

    def _part(self, name: str) -> Any:
        if name == "colors":
            return [(_GREY,) * 3] * self.N
        if name == "resampled":
            return _InertColourMap
        return (lambda *_, **__: self) if name in ("copy", "reversed") else InertPlot()


class _InertColourMaps(InertPlot):
    """`cm` and `colormaps`."""

    def _part(self, name: str) -> Any:
        if name in ("get_cmap", "ScalarMappable", "colors"):
            return super()._part(name)
        return _InertColourMap(_COUNTED.get(name))

    def __getitem__(self, name: Any) -> Any:
        return self._part(name)


def module(name: str, *, with_numpy: bool) -> Inert:
    last = name.rpartition(".")[2]
    made = _InertColourMaps() if last == "cm" else InertNumber() if last == "mlab" else InertPlot()
    names: dict[str, Any] = {}
    if last in ("pyplot", "pylab"):
        names["time"] = importlib.import_module("time")
        names |= {"np": np} if with_numpy else {}
    if last == "pylab" and with_numpy:
        for source in (np, np.fft, np.random, np.linalg):
            names |= {n: getattr(source, n) for n in source.__all__ if n[0] != "_"}
        names["datetime"] = importlib.import_module("datetime")
        names |= {f.__name__: f for f in (abs, bool, bytes, max, min, pow, round)}  # as in pylab
    vars(made).update(names, __all__=(*EXPORTED.get(name, "").split(), *names))
    if last in ("pyplot", "pylab"):  # unlike a figure's own, these give the figure too
        vars(made).update(
            subplots=_InertCall(_subplots),
            subplot_mosaic=_InertCall(lambda *a, **k: (InertPlot(), _mosaic(*a, **k))),
        )
    return made


def pandas_backend() -> InertPlot:
    """What `table.plot()` and `table.hist()` call."""

    def plot(table: Any, *_: Any, subplots: bool = False, **options: Any) -> Any:
        return _grid(options.get("layout") or table.shape[1]) if subplots else InertPlot()

    def hist_frame(table: Any, column: Any = None, layout: Any = None, **_: Any) -> Any:
        count = table.select_dtypes("number").shape[1] if column is None else np.size(column)
        side = int(np.ceil(count**0.5))
        return _grid(layout or (side - ((side - 1) * side >= count), side))

    def scatter_matrix(frame: Any, **_: Any) -> Any:
        return _grid((frame.select_dtypes("number").shape[1],) * 2)

    return _having(**{f.__name__: _InertCall(f) for f in (plot, hist_frame, scatter_matrix)})


def _several(count: int) -> list[InertPlot]:
    return [InertPlot() for _ in range(count)]


def _grid(shape: Any) -> Any:
    axes = np.empty(shape, object)
    for index in np.ndindex(axes.shape):
        axes[index] = InertPlot()
    return axes


def _axes(nrows: int = 1, ncols: int = 1, *_: Any, squeeze: bool = True, **__: Any) -> Any:
    axes = _grid((nrows, ncols))
    return axes.squeeze()[()] if squeeze else axes


def _subplots(*arguments: Any, **options: Any) -> tuple[InertPlot, Any]:
    axes = _axes(*arguments, **options)
    every = list(axes.flat) if isinstance(axes, np.ndarray) else [axes]
    return _having(axes=every, get_axes=lambda: every), axes


def _mosaic(layout: Any, **_: Any) -> dict[Any, InertPlot]:
    names = re.findall(r"[^\s;]", layout) if isinstance(layout, str) else np.ravel(layout).tolist()
    return {name: InertPlot() for name in names if name != "."}


def _grid_spec(nrows: int = 1, ncols: int = 1, *_: Any, **__: Any) -> InertPlot:
    return _having(subplots=partial(_axes, nrows, ncols))


def _having(**parts: Any) -> InertPlot:
    vars(made := InertPlot()).update(parts)
    return made


def _plot(*arguments: Any, **_: Any) -> list[InertPlot]:
    """A line for each column, in each group of `x, y, "style"`."""
    if sum(not isinstance(argument, str) for argument in arguments) == 3:  # x, y, z
        return _several(1)
    count, rest = 0, list(arguments)
    while rest:
        group = rest[:2] if len(rest) > 1 and not isinstance(rest[1], str) else rest[:1]
        del rest[: len(group)]
        count += max(shape[1] if len(shape) == 2 else 1 for shape in map(_shape, group))
        if rest and isinstance(rest[0], str):
            del rest[0]
    return _several(count)


def _shape(data: Any) -> tuple[int, ...]:
    """Without turning a long list into an array, as a plot of the loss would at every step."""
    if isinstance(data, list | tuple):
        return (len(data), *_shape(data[0])) if data else (0,)
    return () if isinstance(data, Inert) else tuple(getattr(data, "shape", ()))


def _bar(x: Any, height: Any, *_: Any, **__: Any) -> _InertList:
    return _bars(np.broadcast_arrays(np.atleast_1d(x), height)[1].tolist(), "get_height")


def _barh(y: Any, width: Any, *_: Any, **__: Any) -> _InertList:
    return _bars(np.broadcast_arrays(np.atleast_1d(y), width)[1].tolist(), "get_width")


def _bars(lengths: list[Any], getter: str) -> _InertList:
    bars = _InertList(_having(**{getter: lambda length=length: length}) for length in lengths)
    vars(bars).update(patches=list(bars), datavalues=np.array(lengths))
    return bars


def _hist(*arguments: Any, **options: Any) -> tuple[Any, Any, Any]:
    tops, edges = histogram.heights_and_edges(*arguments, **options)
    bars = [_bars(row, "get_height") for row in tops.tolist()]
    return (tops[0], edges, bars[0]) if len(tops) == 1 else (tops, edges, bars)


def _hist2d(
    x: Any,
    y: Any,
    bins: Any = 10,
    range: Any = None,
    density: bool = False,
    weights: Any = None,
    cmin: float = -np.inf,
    cmax: float = np.inf,
    **_: Any,
) -> tuple[Any, ...]:
    counts, *edges = np.histogram2d(x, y, bins, range, density, weights)
    return np.where((counts < cmin) | (counts > cmax), np.nan, counts), *edges, InertPlot()


def _correlation(
    x: Any, y: Any = None, normed: bool = True, maxlags: int | None = 10, **options: Any
) -> tuple[Any, ...]:
    x, y = (options.get("detrend", np.asarray)(each) for each in (x, x if y is None else y))
    lags = np.arange(1 - len(x), len(x))
    values = np.correlate(x, y, "full") / (np.sqrt(np.dot(x, x) * np.dot(y, y)) if normed else 1)
    kept = abs(lags) <= (len(x) if maxlags is None else maxlags)
    return lags[kept], values[kept], InertPlot(), InertPlot()


def _pie(x: Any, *_: Any, autopct: Any = None, **__: Any) -> tuple[Any, ...]:
    return tuple(_several(len(x)) for _ in range(2 if autopct is None else 3))


def _limits(axes: InertPlot, axis: str, /, *ends: Any, **options: Any) -> tuple[Any, Any]:
    limits: tuple[Any, Any] = vars(axes).get(f"_{axis}", _LIMITS)
    low, high, *_ = *(ends[0] if len(ends) == 1 and np.iterable(ends[0]) else ends), None, None
    low = options.get("left", options.get("bottom", low))
    high = options.get("right", options.get("top", high))
    limits = limits[0] if low is None else low, limits[1] if high is None else high
    vars(axes)[f"_{axis}"] = limits
    return limits


def _axis(axes: InertPlot, ends: Any = "", /, **_: Any) -> tuple[Any, ...]:
    ends = () if isinstance(ends, str | bool) else ends
    return *_limits(axes, "x", *ends[:2]), *_limits(axes, "y", *ends[2:4])


def _palette(palette: Any = None, n_colors: int | None = None, *_: Any, **options: Any) -> Any:
    if options.get("as_cmap"):
        return importlib.import_module("matplotlib.pyplot").get_cmap()  # which may be the real one
    usual = (
        10 if palette in (None, "deep", "muted", "pastel", "bright", "dark", "colorblind") else 6
    )
    count = len(palette) if isinstance(palette, list) else _COUNTED.get(palette, usual)
    return _InertList([(_GREY,) * 3] * (n_colors or count))


def _named_colours(count: int) -> dict[str, str]:
    return defaultdict(str, {f"C{n}": "#808080" for n in range(count)})


def _colour_cycle() -> _InertList:
    cycle = _InertList({"color": colour} for colour in _named_colours(10))
    vars(cycle)["by_key"] = lambda: {"color": list(_named_colours(10))}
    return cycle


_COUNTED = {"tab10": 10, "tab20": 20, "Set1": 9, "Set2": 8, "Set3": 12, "Paired": 12, "Dark2": 8}
_SETTINGS: dict[str, Any] = defaultdict(
    InertNumber,
    {
        "axes.prop_cycle": _colour_cycle(),
        "figure.dpi": 100.0,
        "figure.figsize": [6.4, 4.8],
        "font.size": 10.0,
    },
)
_CALLS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("plot", "semilogx", "semilogy", "loglog", "step"), _plot),
    **dict.fromkeys(("subplots", "subfigures"), _axes),
    **dict.fromkeys(("GridSpec", "add_gridspec", "subgridspec"), _grid_spec),
    **dict.fromkeys(("dark_palette", "light_palette", "mpl_palette"), _palette),
    **dict.fromkeys(("cubehelix_palette", "hls_palette", "husl_palette"), partial(_palette, "")),
    **dict.fromkeys(("acorr", "xcorr"), _correlation),
    **dict.fromkeys(("show", "savefig", "close"), lambda *_, **__: None),
    **dict.fromkeys(("get_fignums", "get_figlabels"), list),
    # They take a function, but are no decorators.
    **dict.fromkeys(("FuncFormatter", "set_major_formatter"), lambda *_, **__: InertPlot()),
    "ListedColormap": lambda colors, *_, **__: _InertColourMap(len(colors)),
    "bar": _bar,
    "barh": _barh,
    "color_palette": _palette,
    "diverging_palette": lambda *_, n=6, **options: _palette("", n, **options),
    "from_list": lambda *_, **__: _InertColourMap(),
    "get_cmap": lambda name=None, lut=None: _InertColourMap(lut or _COUNTED.get(name)),
    "hist": _hist,
    "hist2d": _hist2d,
    "pie": _pie,
    "subplot_mosaic": _mosaic,
}
_VALUES: dict[str, Callable[[], Any]] = {
    **dict.fromkeys(("cm", "colormaps"), _InertColourMaps),
    **dict.fromkeys(("rcParams", "rcParamsDefault"), lambda: _SETTINGS),
    **dict.fromkeys(("collections", "images", "lines", "patches", "texts"), _InertArtists),
    "MatplotlibDeprecationWarning": lambda: DeprecationWarning,
    **dict.fromkeys(("plt", "pyplot"), partial(importlib.import_module, "matplotlib.pyplot")),
    "BASE_COLORS": partial(_named_colours, 8),
    "CSS4_COLORS": partial(_named_colours, 148),
    "TABLEAU_COLORS": partial(_named_colours, 10),
}
