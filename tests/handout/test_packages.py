"""A handout and a bundle, run with only the packages that they ask for."""

import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from importlib import metadata

import pytest
from classroom import MOMENTS, RIGHT, needs_confinement
from packaging.requirements import Requirement

from grader.bundles import job, platforms, student_install
from grader.bundles.handout import Handout
from grader.files import tar_of

PUBLIC = """

@check("1", public=True)
@given(x=st.integers(1, 1000))
def test_with_pytests_helpers(student, x):
    assert student.mean(np.array([x, x + 2.0])) == pytest.approx(x + 1)
"""


def python_with(folder, names, their_needs):
    """A new environment, with links to these distributions of ours."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (site,) = folder.glob("lib/*/site-packages")
    for name in names:
        found = metadata.distribution(name)
        for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(found.locate_file(top))
        needs = map(Requirement, (their_needs and found.requires) or [])
        names += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return folder / "bin" / "python", site


def installed(top):
    """What `pip install -r .grader/requirements.txt` gives. Returns a way to run its Python."""
    wheel, *names = (top / ".grader" / "requirements.txt").read_text().split()
    with zipfile.ZipFile(top / wheel) as archive:
        archive.extractall(top / "engine")
    (engine,) = metadata.distributions(path=[str(top / "engine")])
    needs = list(map(Requirement, engine.requires))
    assert [str(need) for need in needs if not need.marker] == ["mlgrader[student]"]
    names += [n.name for n in needs if n.marker and n.marker.evaluate({"extra": "student"})]
    python, site = python_with(top / ".venv", names, their_needs=True)
    (site / "engine.pth").write_text(str(top / "engine"))

    def run(*arguments):
        done = subprocess.run([python, *arguments], cwd=top, capture_output=True, text=True)
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    return run


@pytest.mark.slow
def test_the_self_check_needs_only_what_a_handout_installs(tmp_path, unpack):
    folder = shutil.copytree(MOMENTS, tmp_path / "moments")
    with (folder / "test_moments.py").open("a") as checks:
        checks.write(f"import pytest\n{PUBLIC}")
    top = unpack(Handout(folder).save_tar(tmp_path))
    run = installed(top)
    slip = "import matplotlib.pyplot as plt\ndef mean(x):\n    return sum(x) / len(x) - 1  # é\n"
    (top / "moments" / "moments.py").write_bytes((RIGHT + slip).encode("cp1252"))

    status, shown = run("-m", "grader", "check", "--pack")
    assert (status, "One small change" in shown, "Hand in" in shown) == (0, True, True), shown
    assert "1 failed, 1 passed, 3 skipped" in run("-m", "pytest", "-q")[1]
    status, shown = run("-m", "grader", "grade", folder)
    assert (status, "need the full install" in shown) == (2, True), shown
    absent = "scipy hypothesis matplotlib jinja2 yaml openpyxl dateutil py_landlock".split()
    assert run("-c", f"import importlib.util as u; print(any(map(u.find_spec, {absent})))") == (0, "False")


@pytest.mark.slow
def test_the_experiments_say_how_to_get_matplotlib(top):
    status, shown = installed(top)("experiments.py")
    assert status == 1
    assert shown.startswith("The pictures need Matplotlib")
    assert shown.endswith("python install.py --experiments")


@pytest.mark.parametrize(
    ("files", "first", "later"),
    [
        ({"test_a.py": "import json, numpy, pytest, grader"}, [], []),
        ({"test_a.py": "def test():\n from hypothesis import assume"}, ["hypothesis"], []),
        ({"data.py": "import scipy.io", "experiments.py": "import data"}, ["scipy"], ["matplotlib"]),
        ({"experiments.py": "import matplotlib.pyplot"}, ["matplotlib"], []),
        ({"experiments.py": "try: import pandas\nexcept: pass"}, [], ["matplotlib", "pandas"]),
    ],
)
def test_what_the_handed_out_files_import_is_installed(files, first, later):
    install = student_install.plan(["numpy"], {name: code.encode() for name, code in files.items()})
    assert (install.assignment, install.experiments) == (first, later)


@pytest.mark.slow
@needs_confinement
def test_a_job_needs_only_its_pins_and_compiles_nothing(tmp_path):
    bundle = platforms.Bundle(MOMENTS, None, job.Terms(180))
    pins = bundle.rendered("requirements.txt").decode().split()
    names = [Requirement(pin).name for pin in pins]
    python, site = python_with(tmp_path / "venv", names, their_needs=False)
    (site / "engine.pth").write_text(str(tmp_path / "job" / "engine"))
    (tmp_path / "bundle.tar").write_bytes(tar_of(bundle.files()))
    with tarfile.open(tmp_path / "bundle.tar") as archive:
        archive.extractall(tmp_path / "job", filter="data")
    (tmp_path / "job" / "moments.py").write_text(f"{RIGHT}\ndef largest(x): return min(x)")
    command = [python, "-v", "-m", "grader.bundles.job", "autolab", ".", "moments.py"]
    done = subprocess.run(command, cwd=tmp_path / "job", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert sum(json.loads(done.stdout.splitlines()[-1])["scores"].values()) == 9
    loaded = [line for line in done.stderr.splitlines() if line.startswith("# code object from")]
    ours = [line for line in loaded if "/engine/" in line]
    assert ours and all(line.endswith(".pyc'") for line in ours)
