"""Matplotlib itself, for an assignment that allows it. Figures are built, and never drawn."""

import importlib
import os
import sys
import tempfile


def load() -> None:
    # With no settings or fonts of this machine's, and none left behind.
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MPLCONFIGDIR=folder, MPL_IGNORE_SYSTEM_FONTS="1", MPLBACKEND="agg")
        plt = importlib.import_module("matplotlib.pyplot")
    matplotlib, animation = plt.matplotlib, importlib.import_module("matplotlib.animation")
    plt.subplots()
    close_figures()
    for owner, names in [
        (matplotlib, ["use"]),
        (plt, ["pause", "savefig", "switch_backend", "waitforbuttonpress"]),
        (plt.style, ["use"]),
        (plt.Figure, ["savefig", "tight_layout", "waitforbuttonpress"]),
        (plt.FigureCanvasBase, ["draw_idle"]),
        (animation.Animation, ["save"]),
    ]:
        for name in names:
            setattr(owner, name, lambda *_, **__: None)


def close_figures() -> None:
    """Between cases, or they would all draw on one figure, and fill the memory."""
    sys.modules["matplotlib.pyplot"].close("all")
