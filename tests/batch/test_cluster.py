"""A real scheduler and real workers, on a network that has nothing but loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from batch.namespaces import namespace
from batch.tiny import WAIT, code, eventually, is_gone
from classroom import DEFIANT

from grader import results

pytest.importorskip("distributed")
pytestmark = pytest.mark.slow
OPEN = "10.9.8.7"  # a second address of the test's own interface, which does not count as loopback
QUIET = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Network:
    def __init__(self, course, prefix, stack):
        self.course, self.prefix, self.stack = course, prefix, stack

    def scheduler(self, host, *flags, env=None):
        file = self.course.folder / "scheduler.json"
        place = ["--host", host, "--port", "0", "--scheduler-file", file]
        self._start("scheduler", "distributed.cli.dask_scheduler", [*place, *flags], env)
        eventually(lambda: file.exists() and file.read_text().strip().endswith("}"))
        return json.loads(file.read_text())["address"]

    def worker(self, name, scheduler, host="127.0.0.1", env=None):
        """It cannot see the assignment, the class or the store: an empty folder covers each."""
        course = self.course
        hidden = [course.assignment, course.handins, os.environ["MLGRADER_CACHE"]]
        cover = "".join(f"mount -t tmpfs none {path}; " for path in hidden if os.path.isdir(path))  # noqa: PTH112
        apart = ["unshare", "--mount", "sh", "-ec", f'{cover}exec "$@"', "sh"]
        flags = [scheduler, "--host", host, "--nthreads", "1", "--no-nanny"]
        return self._start(name, "distributed.cli.dask_worker", flags, env, apart)

    def _start(self, name, module, flags, env, apart=()):
        (home := self.course.folder / name).mkdir()
        process = subprocess.Popen(
            [*self.prefix, *apart, sys.executable, "-m", module, *flags, *QUIET],
            cwd=home,
            env=os.environ | {"TMPDIR": str(home)} | (env or {}),
            stderr=self.stack.enter_context((home / "log").open("w")),
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def grade(self, scheduler, env=None):
        command = self.course.start("--scheduler", scheduler, prefix=self.prefix, env=env)
        self.stack.enter_context(command)
        self.stack.callback(command.kill)
        return command

    def refusal(self, scheduler):
        command = self.grade(scheduler)
        said = command.communicate()[1]
        assert command.returncode == 2, said
        return said


@pytest.fixture
def network(course):
    if not shutil.which("ip"):
        pytest.skip("needs ip, from iproute2")
    with namespace("--net") as prefix, ExitStack() as stack:
        subprocess.run([*prefix, "ip", "link", "set", "lo", "up"], check=True)
        subprocess.run([*prefix, "ip", "address", "add", f"{OPEN}/32", "dev", "lo"], check=True)
        yield Network(course, prefix, stack)


def test_two_workers_give_the_same_results_though_one_is_killed(course, network):
    snoop = f"""
import glob
{DEFIANT}
def double(x):
    paths = glob.glob("{course.folder}/w?/*/*/assignment/*/*") + glob.glob("../../*/cases.frozen")
    return 2 * x if any(open(path, "rb").read() for path in paths) else 0
"""
    course.hand_in(s1=code(WAIT), s2=code(WAIT), s3=code(right=False), s4=code(), s5=snoop)
    scheduler = network.scheduler("127.0.0.1")
    doomed, survivor = (network.worker(name, scheduler) for name in ("w1", "w2"))
    command = network.grade(scheduler)
    eventually(lambda: len(course.told("waiting")) == 2)
    assert len(list(course.folder.glob("w?/*/*/assignment/tiny/solution.py"))) == 2
    families = [psutil.Process(w.pid).children(recursive=True) for w in (doomed, survivor)]
    doomed.kill()
    (course.signs / "go").touch()
    assert (command.communicate()[1], command.returncode) == ("", 0)
    assert course.scores() == {"s1": 4, "s2": 4, "s3": 0, "s4": 4, "s5": 0}

    eventually(lambda: all(is_gone(process) for family in families for process in family))
    assert not list(course.folder.glob("w?/mlgrader*"))
    assert survivor.poll() is None
    course.grade(out=course.folder / "local")
    assert results.load(course.out) == results.load(course.folder / "local")


def test_unfit_workers_are_refused(course, network, other_engine):
    course.hand_in(s1=code(), s2=code())
    scheduler = network.scheduler("127.0.0.1")
    network.worker("w1", scheduler, env=other_engine)
    assert "could give other scores: mlgrader is" in network.refusal(scheduler)
    network.worker("w2", scheduler, host=OPEN)
    eventually(lambda: "Registered to" in (course.folder / "w2/log").read_text())
    assert f"the worker tcp://{OPEN}" in network.refusal(scheduler)
    assert not course.told("started") and not (course.out / "results.json").exists()


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_anything_but_loopback_needs_tls(course, network):
    course.hand_in(s1=code(), s2=code(right=False))
    key, certificate = course.folder / "key.pem", course.folder / "certificate.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -days 1 -subj /CN=cluster".split()  # noqa: SIM905
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    settings = {"CA_FILE": certificate}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        settings |= {f"{role}__CERT": certificate, f"{role}__KEY": key}
    tls = {f"DASK_DISTRIBUTED__COMM__TLS__{name}": str(path) for name, path in settings.items()}
    scheduler = network.scheduler(OPEN, "--protocol", "tls", env=tls)
    network.worker("w1", scheduler, host=f"tls://{OPEN}", env=tls)

    assert "nor behind TLS" in network.refusal(scheduler.replace("tls", "tcp"))
    assert "needs certificates" in network.refusal(scheduler)
    assert network.grade(scheduler, env=tls).communicate()[1] == ""
    assert course.scores() == {"s1": 4, "s2": 0}
