"""Which imports give a stand-in, installed or not, where the assignment does not allow them."""

from collections.abc import Collection
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from typing import Any

from grader.languages.python.plotting import progress, pyplot
from grader.languages.python.stand_ins import Inert

# Libraries get these stand-ins too, so that `table.plot()` works.
PLOTTING = {"cycler", "matplotlib", "mpl_toolkits", "pylab", "seaborn"}
# Only student code gets these: a library that found IPython would take itself to be in a notebook.
FOR_DISPLAY = {
    *"""IPython altair bokeh celluloid graphviz import_ipynb ipympl ipywidgets livelossplot marimo
    matplotlib_inline mpld3 plotly plotnine pydot pydotplus scienceplots torchinfo torchsummary
    torchviz tqdm
    """.split()  # noqa: SIM905
}
_OF_PANDAS = "pandas.plotting._matplotlib"
# What `from ... import *` gives. The names of any other module are not known.
_EXPORTED = {
    "IPython.display": """Audio HTML Image Latex Markdown Math SVG Video clear_output display
        set_matplotlib_formats""",
    "plotly.graph_objects": "Bar Contour Figure Heatmap Histogram Layout Scatter Scatter3d Surface",
    "ipywidgets": """Button Checkbox Dropdown FloatSlider HBox IntSlider Layout Output VBox fixed
        interact interact_manual interactive widgets""",
}


def for_display(name: str) -> Any:
    if name.partition(".")[0] == "tqdm":
        return progress.Package()
    module = Inert()
    module.__all__ = tuple(_EXPORTED.get(name.replace("_objs", "_objects"), "").split())
    vars(module)["interactive"] = lambda *_, **__: Inert()  # takes a function, but is no decorator
    return module


class NoPlots(MetaPathFinder, Loader):
    def __init__(self, importable: Collection[str]) -> None:
        self._has_numpy = "numpy" in importable
        self._replaced = PLOTTING - {*importable}

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        package = "matplotlib" if name == _OF_PANDAS else name.partition(".")[0]
        return ModuleSpec(name, self) if package in self._replaced else None

    def create_module(self, spec: ModuleSpec) -> Any:
        if spec.name == _OF_PANDAS:
            return pyplot.pandas_backend()
        return pyplot.module(spec.name, with_numpy=self._has_numpy)

    def exec_module(self, _: object) -> None:
        pass
