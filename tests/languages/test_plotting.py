"""Code that plots as it computes. Each habit is run on the stand-ins and on Matplotlib itself."""

# ruff: noqa: E501

import subprocess
import sys
import textwrap
from contextlib import contextmanager

import classroom
import pytest
from classroom import failed, needs_octave, score

from grader.languages.adapter import Rules
from grader.languages.file_selection import select_files
from grader.languages.python.plotting.names import EXPORTED
from grader.languages.sources import Function
from grader.results import Status
from grader.sandbox.launch import Limits
from grader.scoring.student import Student
from grader.scripts.steps import Call
from grader.values import wire

PYTHON = """
import numpy as np, matplotlib as mpl, matplotlib.pyplot as plt
def f(code):
    exec(code, names := dict(globals(), x=np.array([0.0, 1, 1, 2, 5, 8])))
    return names.get("y")
"""
# Code, and the `y` that it leaves.
MATPLOTLIB = [
    ("from pylab import *; plot(x); show(); y = mean(x[:2]), norm([3, 4]), max(1, 2)", (0.5, 5, 2)),
    ("from matplotlib.pyplot import *; figure(); title('a'); y = sum([[1]], [])", [1]),
    ("import pylab as p; y = p.max(x), p.abs(-1), p.round(1.2)", (8, 1, 1)),
    ("a = plt.gca()\nwhile a.lines: a.lines[0].remove()\nwhile plt.get_fignums(): plt.close()\ny = 1", 1),
    ("mpl.ticker.FuncFormatter(lambda *_: '').set_offset_string(''); y = 1", 1),
    ("import pylab; y = pylab.zeros(2).tolist()", [0, 0]),
    ("import matplotlib.pylab as p; y = p.inv([[2.0]]).item(), p.np.e > 2", (0.5, True)),
    ("from mpl_toolkits.mplot3d import *; Axes3D(plt.figure()).plot(x, x, x); y = 1", 1),
    ("_, a = plt.subplots(2, 3); y = a.shape, len(a), len([*a.flat]), a.ravel().size", ((2, 3), 2, 6, 6)),
    ("f, a = plt.subplots(ncols=3); y = [k for k, _ in zip(range(9), a)], len(f.axes)", ([0, 1, 2], 3)),
    ("_, ((a, b), (c, *d)) = plt.subplots(2, 2); y = a is b, len(d)", (False, 1)),
    ("y = plt.subplots(squeeze=False)[1].shape, plt.figure().subplots(2).shape", ((1, 1), (2,))),
    ("y = list(plt.subplot_mosaic('AB;C.')[1]), plt.figure().add_gridspec(2, 3).subplots().shape", (["A", "B", "C"], (2, 3))),
    ("import copy, cycler; copy.deepcopy(plt.subplots()); y = copy.copy(plt.cm.jet).N, mpl.__version__[0]", (256, "3")),
    ("y = plt.hist({0: 1, 1: 2, 2: 2}.values(), 'auto')[0].tolist()", [3]),
    ("a = plt.subplots()[1]; y = isinstance(a, plt.Axes), len(np.atleast_1d(a))", (True, 1)),
    ("a = np.array([plt.subplot(121), plt.subplot(122)]); a[1].plot(x); y = a.shape", (2,)),
    ("y = np.ravel(plt.subplots()[1])[0].hist(x, 2)[0].tolist()", [4, 2]),
    ("a, = plt.plot(x); y = len(plt.plot(x, x, 'o', x, np.ones((6, 3))) + [a])", 5),
    ("n, b, p = plt.hist(x, bins=2); y = n.tolist(), b.tolist(), len(p)", ([4, 2], [0, 4, 8], 2)),
    ("y = plt.hist(x[:4], [0, 1, 3], density=True)[0].tolist()", [0.25, 0.375]),
    ("y = plt.hist(x[:4], 2, density=True, cumulative=True)[0].tolist()", [0.25, 1]),
    ("y = plt.hist([x, [8]], 2, stacked=True)[0].tolist()", [[4, 2], [4, 3]]),
    ("y = plt.hist([1, 3, np.nan], 2, weights=[2, 5, 1])[0].tolist()", [2, 5]),
    ("y = plt.hist2d(x, x, bins=2)[0].tolist()", [[4, 0], [0, 2]]),
    ("y = plt.acorr([1.0, 1], maxlags=1)[1].tolist()", [0.5, 1, 0.5]),
    ("a, b = plt.xlim(); y = a < b, len(np.linspace(a, b + 1)), f'{a:.1f}'[-2]", (True, 50, ".")),
    ("plt.ylim(2, 5); plt.ylim(top=6); y = plt.gca().get_ylim(), plt.axis()[3]", ((2, 6), 6)),
    ("y = [b.get_height() for b in plt.bar(['a', 'b'], [3, 4]) if plt.text(b.get_x() / 2, 0, '')]", [3, 4]),
    ("y = [k for k, _ in zip(range(3), plt.boxplot([x, x, x])['boxes'])]", [0, 1, 2]),
    ("y = plt.cm.viridis(x).shape, len(plt.get_cmap('jet', 3)(1)), len(plt.cm.tab10.colors)", ((6, 4), 4, 10)),
    ("from matplotlib import cm; y = len(cm.jet(x)), mpl.colormaps['jet'].resampled(4).N", (6, 4)),
    ("y = len(plt.rcParams['axes.prop_cycle'].by_key()['color'])", 10),
    ("plt.rcParams.update({'font.size': 3}); y = mpl.rcParams['font.size'] * 2", 6),
    ("@plt.rc_context({'font.size': 3})\ndef g(): return 4\nwith plt.style.context('ggplot'): y = g()", 4),
    ("class A(mpl.patches.Circle):\n  def g(self): return 4\ny = A((0, 0), radius=2).g()", 4),
    ("mpl.use('TkAgg'); plt.style.use('old'); plt.pause(60); y = plt.savefig('no/folder.png')", None),
]  # fmt: skip
OTHERS = [
    ("from tqdm import *; y = [*trange(2), *tqdm('a', 'about'), len(tqdm([1, 2]))]", [0, 1, "a", 2]),
    ("import tqdm.notebook; y = list(tqdm.notebook.tqdm(iter([1]), total=1))", [1]),
    ("from tqdm.auto import tqdm\nwith tqdm(total=5, initial=1) as bar:\n"
     "  while bar.n < bar.total: bar.update(2); bar.set_postfix(a=1); tqdm.write('')\ny = bar.n", 5),
    ("from tqdm.contrib import tzip, concurrent as c\n"
     "y = [*tzip([1], [2], desc='')], c.process_map(abs, [-1], max_workers=2)", ([(1, 2)], [1])),
    ("import tqdm\nclass A(tqdm.tqdm): pass\ny = list(A([1]))", [1]),
    ("import seaborn as s; s.set(); y = len(s.color_palette('husl', 3)), s.heatmap(x).set() != 0", (3, True)),
    ("import plotly.express as p; p.bar(x).update_layout().show(); y = 1", 1),
    ("from IPython.display import *; clear_output(); display(HTML('')); y = 1", 1),
    ("from ipywidgets import interact\n@interact(a=(0, 1))\ndef g(a): return a\ny = g(3)", 3),
    ("plt.hist(None); plt.plot([1], [1, 2]); y = 1", 1),
    ("a = plt.gca(); y = a == 0, a == 1, a.get_alpha() == 1, a in [True]", (False,) * 4),
]  # fmt: skip
LIBRARIES = [
    ("t.plot(x='a').set_title(''); y = t.hist().shape, len(t.plot(subplots=True))", ((2, 2), 3)),
    ("y = pandas.plotting.scatter_matrix(t).shape", (3, 3)),
    ("from tqdm import tqdm; tqdm.pandas(); y = t.a.progress_apply(abs).sum()", 17),
    ("from sklearn.metrics import *\n"
     "y = ConfusionMatrixDisplay.from_predictions(x > 1, x > 2).confusion_matrix.tolist()", [[3, 0], [1, 2]]),
    ("from sklearn.metrics import *; y = RocCurveDisplay.from_predictions(x > 1, x).roc_auc", 1),
    ("from sklearn import tree, inspection; m = tree.DecisionTreeClassifier().fit(t[['a', 'b']], x > 1)\n"
     "tree.plot_tree(m, filled=True); inspection.DecisionBoundaryDisplay.from_estimator(m, t[['a', 'b']]); y = 1", 1),
    ("from scipy.cluster.hierarchy import *; y = dendrogram(linkage([[0], [1], [9]]))['leaves']", [2, 0, 1]),
]  # fmt: skip
OCTAVE = [
    ("h = plot(1:3, ones(3, 2), 'r', 1:3, 1:3, 'LineWidth', 2); set(h(3), 'a', 1); y = numel(h)", [3]),
    ("y = [numel(plot(gca, 1:3)), numel(bar(ones(3, 2))), numel(plotyy(1, 1, 1, 1))]", [1, 2, 2]),
    ("[n, c] = hist([0 1 1 4], 2); y = [n, c, hist(gca, [0 4], 2)]", [3, 1, 1, 3, 1, 1]),
    ("[a, b] = stairs([1 2], [3 4]); y = b'", [3, 3, 4]),
    ("axis([1 2 3 4]); axis equal; ylim([5 6]); y = [axis, xlim, get(gca, 'YLim')]", [1, 2, 5, 6, 1, 2, 5, 6]),
    ("y = [get(subplot(2, 1, 1), 'Position')(4) > 0, columns(get(gca, 'ColorOrder'))]", [1, 3]),
    ("h = legend('a'); set(h, 'FontSize', 7); y = get(h, 'fontsize'); delete(h)", [7]),
    ("[c, h] = contour([0 0; 2 2], [1 1], 'LineWidth', 2); clabel(c, h); y = c(2, :)", [2, 1.5, 1.5]),
    ("w = waitbar(0); waitbar(1, w); close(w); colormap(jet(5)); y = size(colormap)", [5, 3]),
    ("peaks; [a, b, c] = sphere(2); m(2) = getframe; linkaxes([gca, gca]); y = [rows(c), figure(4)]", [3, 4]),
    ("y = numel(get(title('a'), 'position') + [0 1 0]) + numel(get(gca, 'children')(2))", [4]),
    ("y = [plot(1), gca, text(1, 1, 'a')] == 1", [0, 0, 0]),
]  # fmt: skip


@contextmanager
def running(files, *packages):
    """Yields a way to run some code inside the student's function, which gives its `y`."""
    function = Function(name="f", parameters=["code"])
    program = select_files({name: text.encode() for name, text in files.items()}, "hw", [function])
    rules = Rules({"f": function}, ["numpy", *packages], Limits())

    def run(code):
        reply = student.ask(Call("f", wire.encode([code])))
        if reply.failure is Status.NOT_GRADED:
            return reply.message
        assert not reply.failure, f"{code}\n{reply.message}"
        return reply.value

    with Student(program, rules, classroom.sandbox()) as student:
        yield run


@pytest.mark.parametrize("packages", [[], ["matplotlib"]])
def test_stand_ins_give_what_matplotlib_gives(packages):
    with running({"hw.py": PYTHON}, *packages) as run:
        assert [(code, run(code)) for code, _ in MATPLOTLIB] == MATPLOTLIB


def test_progress_bars_and_other_displays():
    with running({"hw.py": PYTHON}) as run:
        assert [(code, run(code)) for code, _ in OTHERS] == OTHERS


@pytest.mark.slow
@pytest.mark.parametrize("packages", [[], ["matplotlib"]])
def test_libraries_plot_too(packages):
    table = "import pandas; t = pandas.DataFrame({'a': x, 'b': -x, 'c': x})\n"
    with running({"hw.py": PYTHON}, "pandas", "sklearn", *packages) as run:
        assert [(code, run(table + code)) for code, _ in LIBRARIES] == LIBRARIES


@needs_octave
def test_octave_handles_properties_and_numbers():
    mentions = " ".join(code for code, _ in OCTAVE)
    with running({"f.m": f"function y = f(code)\n  eval([code ';']);\n  % {mentions}\nend"}) as run:
        assert [(code, run(code).ravel().tolist()) for code, _ in OCTAVE] == OCTAVE
        assert "needs Octave to draw" in run("y = rgbplot(jet(3))")


@pytest.mark.parametrize(
    ("code", "real"),
    [
        ("y = mpl.colors.rgb_to_hsv([1, 0, 0])[2] * 2", 2),
        ("y = -float(mpl.colors.to_rgb('r')[0]) * np.ones(2).sum()", -2),
        ("y = np.array(mpl.colors.to_rgba_array('r'))[0, 3]", 1),
        ("y = len(list(mpl.lines.Line2D.filled_markers)[2])", 1),
        ("y = np.sum(mpl.path.Path.unit_circle().contains_points([[0, 0]]))", 1),
    ],
)
def test_a_number_that_only_matplotlib_knows_is_never_a_zero(code, real):
    with running({"hw.py": PYTHON}) as run:
        assert "list matplotlib" in run(code)
    with running({"hw.py": PYTHON}, "matplotlib") as run:
        assert run(code) == real


def test_such_a_number_holds_up_only_its_own_question():
    result = score("import pylab\ndef mean(x): return pylab.imread('x.png').mean() * 2")
    assert [result[id]["score"] for id in "1234"] == [None, 3, 2, 1]
    assert result["problem"].startswith("1: mean needs a value that only the real plotting")


def test_a_wrong_answer_that_plots_is_wrong():
    result = score(
        textwrap.dedent("""
        import matplotlib.pyplot as plt
        def largest(x):
            return plt.gca()
        def summary(x):
            plt.text(plt.gca().get_position().x0 + 1, 0, "inertia")
            for label in plt.gca().get_xticklabels(): pass
            raise ValueError("Inertia")
        """)
    )
    assert (result["score"], failed(result)) == (7, {"3", "4"})


def test_every_exported_name_is_a_real_one():
    exported = {module: names for module, names in EXPORTED.items() if module != "seaborn"}
    code = "\n".join(f"from {m} import {', '.join(names.split())}" for m, names in exported.items())
    subprocess.run([sys.executable, "-c", code], check=True)
