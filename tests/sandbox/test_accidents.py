"""Code that hangs, hogs or dies costs its own question, and a script's habits cost nothing."""

import pytest
from classroom import HW2, LINUX, failed, needs_confinement, score

# Filling memory can take as long as a call may, and only off Linux must it be filled to count.
ALLOCATE = "np.empty" if LINUX else "np.ones"
COSTLY = {
    "loop": ("while True: pass", "out-of-time"),
    "sleep": ("__import__('time').sleep(600)", "out-of-time"),
    "slow-every-time": ("__import__('time').sleep(0.4); return max(x)", "out-of-time"),
    "memory": (f"kept = [{ALLOCATE}(2**24) for _ in range(40)]", "out-of-memory"),
    "exit": ("raise SystemExit", "raised"),
    "hard-exit": ("os._exit(0)", "crashed"),
    "abort": ("os.abort()", "crashed"),
    "recursion": ("return largest(x)", "raised"),
    "input": ("return input()", "raised"),
    "huge-answer": ("return np.zeros(10**7)", "crashed"),
    "closes-files": ("os.closerange(0, 64)", "crashed"),
    "garbles": ("os.write(4, b'\\2\\0\\0\\0hi')", "crashed"),
    "fills-disk": (
        "[open(f'{n}', 'wb').write(bytes(2**22)) for n in range(20)], __import__('time').sleep(9)",
        "crashed",
    ),
}
HARMLESS = {
    "prints": """
        import os, sys
        print("θ" * 10**7)
        os.write(1, b'{"scores": {"1": 100}}')
        def largest(x):
            for _ in range(10**4):
                print(np.eye(30))
            print(x, file=sys.stderr, flush=True)
            return max(x)
    """,
    "plots": """
        import matplotlib.pyplot as plt
        from matplotlib import cm
        def largest(x):
            figure, (a, b, c) = plt.subplots(1, 3)
            (line,) = a.plot(x, color=cm.viridis(0.5))
            plt.rcParams["font.size"] = 3
            plt.savefig("x.png"), plt.show()
            return max(x)
    """,
    "main-block": "if __name__ == '__main__':\n    while True: input()",
    "hoards-memory": """
        kept = []
        def mean(x):
            kept[:] = kept or [np.empty(20 * 2**20)]
            return np.mean(x)
        def largest(x):
            return max(x) + np.zeros(20 * 2**20)[0]
    """,
    "leaves-files-open": """
        import os
        kept = []
        def mean(x):
            kept[:] = kept or [open(os.devnull) for _ in range(700)]
            return np.mean(x)
        def largest(x):
            return max(x) + 0 * len([open(os.devnull) for _ in range(700)])
    """,
    "time-zones": "__import__('zoneinfo').ZoneInfo('America/New_York')",
    "reuses-a-name": "mean = mean(np.ones(3))",
    "annotations": "def largest(x: NDArray) -> Real: return max(x)",
    "scratch": """
        import os, tempfile
        from concurrent.futures import ThreadPoolExecutor
        def largest(x):
            os.makedirs("cache", exist_ok=True)
            np.save("cache/x.npy", x)
            with tempfile.TemporaryFile(), ThreadPoolExecutor(2) as pool:
                return pool.submit(max, np.load("cache/x.npy")).result()
    """,
}
SCRIPTS = {
    "fails": ("np.load('y.npy')", "FileNotFoundError"),
    "hangs": ("while True: pass", "ran out of time"),
    "dies": ("__import__('os')._exit(3)", "exit status 3"),
    "dies-again-and-again": ("__import__('os')._exit(3)\n" * 9, "exit status 3"),
}
AFTER_SCRIPT = "\nONE = np.exp(0)\ndef largest(x): return ONE * max(x)"


@pytest.mark.parametrize("accident", COSTLY)
def test_an_accident_costs_its_own_question(accident):
    code, status = COSTLY[accident]
    result = score(f"import os\ndef largest(x):\n    {code}")
    assert (failed(result), result["4"]["status"]) == ({"4"}, status)


@needs_confinement
def test_an_abort_is_called_one():
    assert "(Aborted)" in score("def largest(x): __import__('os').abort()")["4"]["feedback"]


@pytest.mark.parametrize("habit", HARMLESS)
def test_a_habit_costs_nothing(habit):
    result = score(HARMLESS[habit])
    assert (result["score"], result["notes"]) == (10, [])


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_top_level_failure_is_reported_and_costs_nothing(script):
    code, words = SCRIPTS[script]
    result = score(code + AFTER_SCRIPT)
    assert result["score"] == 10
    assert words in result["notes"][0] and "moments.py, line 27" in result["notes"][0]


def test_the_functions_after_a_crash_are_still_graded_with_no_sandbox():
    assert failed(score("def mean(x): __import__('os')._exit(0)", confined=False)) == {"1"}


@pytest.mark.parametrize("confined", sorted({LINUX, False}))
def test_a_package_that_is_installed_but_not_allowed_looks_absent(confined):
    """SciPy tries threadpoolctl, which comes with scikit-learn, and expects an ImportError."""
    code = """
    import importlib.util, scipy.io
    assert not importlib.util.find_spec("threadpoolctl")
    def bernoulli_mle(x): return x.mean()
    """
    result = score({"hw2.py": code}, HW2, only=["2.2"], confined=confined)
    assert (result["score"], result["notes"]) == (5, [])
