"""Whatever code returns, in whatever form of homework, its student gets a score."""

import re

import pytest
from classroom import score
from recipes import RECIPES, recipe, solution

pytestmark = pytest.mark.slow
PLAIN = """None; 10**400; 10**4000; [10**30, 0.5]; float("nan"); "text"; b"bytes"; len; True; 1j
np.array([10**30]); np.array([None, "a"]); np.array([["a"], ["b"]]); np.array("a"); np.zeros((0, 3))
np.array([1, 2], "M8[D]"); {1, 2}; {frozenset(): (a := [], a.append(a))}; {object()}; {"a": {1: ()}}
(); ((), ()); (None, None); [[1], [2, 3]]; collections.Counter("ab"); datetime.date(2030, 1, 1)
collections.namedtuple("P", "a b")(1, [2]); iter([1, "a"]); ValueError("returned")"""
OF_PACKAGES = {
    "pandas": """pd.DataFrame(); pd.Series([[1], {}]); pd.NaT; pd.NA; pd.Timedelta(1); pd.Index([1])
        pd.DataFrame([[1, 2]], columns=["total", "total"]); rain.groupby("day"); rain.T; rain.dtypes
        rain.set_index(["day", "mm"]); pd.DataFrame({"total": [[1]], "days": [len]}, [1])
        pd.DataFrame({"total": [np.ones(2)], "days": pd.array([None], "Int64")}, [np.nan])
        pd.DataFrame({"total": [10**400], "days": [1j]}, [1])
        pd.DataFrame(1, [[1]], [("a", 1), 2])""",
    "torch": """x.long(); x.bool(); x * 1j; x.bfloat16(); x.to_sparse(); x.to("meta"); x.sum()
        x[:0]; (x, x); [*x]; self; x.detach().numpy(); x * np.inf; x.shape""",
}
HEAD = "import collections, datetime, numpy as np\n"


@pytest.mark.parametrize("name", [name for name in RECIPES if name not in ("program", "in_place")])
def test_no_answer_breaks_the_grader(name):
    head = HEAD + "import pandas as pd\n" * (name == "pandas")
    answers = r"(?m)^( +return |median = |above = | +self.low, self.high = ).*"
    problems = {}
    for odd in map(str.strip, re.split("[;\n]", OF_PACKAGES.get(name, PLAIN))):
        files = {
            p: head + re.sub(answers, rf"\g<1>{odd}", text) for p, text in solution(name).items()
        }
        problems[odd] = score(files, recipe(name))["problem"]
    assert {odd: problem for odd, problem in problems.items() if problem} == {}
