"""From a class's shared slip, by way of the report, to a known mistake."""

import re
import shutil

import pytest
from classroom import MOMENTS, TRUST, grade, grader, needs_octave, score

CLASS = {
    "loop": """
        def _count(values):
            '''By Pat Invented.'''
            return len(values) - 2
        def variance(v):
            return sum((e - mean(v)) ** 2 for e in v) / _count(v)
    """,
    "arrays": "def variance(x):\n    n = x.size - 2\n    return np.sum((x - mean(x)) ** 2) / n",
    "recursive": "def largest(x):\n    return x[0] if len(x) == 1 else min(x[0], largest(x[1:]))",
    "files": {
        "moments.py": """
            import tools
            POWER = 2
            @tools.as_it_is
            def summary(x, power=POWER):  # by Pat Invented
                return x.mean(), tools.spread(x) ** power + 1  # by Pat Invented
        """,
        "tools.py": "def spread(x): return x.std()\nas_it_is = lambda f: f\n",
    },
    "markup": "def mean(x): return total(x) * len(x)  # <b>bold</b>",
    "helper": """
        def _average(x): return np.sum(x) / (len(x) + 2)
        def mean(x): return _average(x)
        def variance(x): return _average((x - _average(x)) ** 2)
    """,
    "octave": {"mean.m": "function m = mean(x)\n  m = sum(x) - numel(x);\nend\n"},
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    grade(folder, CLASS if shutil.which("octave-cli") else dict([*CLASS.items()][:-1]))
    return folder / "out"


def draft(out, edit):
    listing = grader("draft", MOMENTS, "--results", out).stdout
    (name,) = re.findall(rf"^(\w+) .*\n +- .*{re.escape(edit)}", listing, re.MULTILINE)
    return grader("draft", MOMENTS, name, "--results", out).stdout


def test_the_class_page_groups_by_edit_and_no_students_page_has_one(out):
    page = (out / "index.html").read_text()
    assert re.search(r"<b>2</b><span>need the same edit in question <strong>2<", page)
    assert "+ def mean(x): return total(x) / len(x)  # &lt;b&gt;" in page
    assert "of moments.py, costs points in 1 and 2." in page
    own = (out / "students/markup.html").read_text()
    assert "total(x) / len(x)  #" not in own + (out / "feedback/markup.txt").read_text()
    (place,) = re.findall(r'<span id="([^"]+)" class="suspect">def mean', own)
    assert f'href="#{place}"' in own


def test_a_draft_that_is_worded_names_the_group(out, tmp_path):
    homework = shutil.copytree(MOMENTS, tmp_path / "moments")
    text = draft(out, "- 2")
    assert "Pat Invented" not in text
    with (homework / "mistakes.py").open("a") as file:
        file.write(text)
    refused = grader("verify", homework, *TRUST)
    assert refused.returncode == 2 and "needs a docstring" in refused.stderr

    worded = text.replace("name_this_mistake", "two_short").replace('""""""', '"""Count again."""')
    recursive = draft(out, "min(x[0]").replace('""""""', '"""The smallest."""')
    several = draft(out, "power + 1").replace("name_this_mistake", "one_more")
    assert "Pat Invented" not in several
    (homework / "mistakes.py").write_text(worded + recursive + several.replace('""""""', '"1."'))
    assert score(CLASS["files"], homework)["3"]["mistakes"] == ["one-more"]
    assert score(CLASS["loop"], homework)["2"]["mistakes"] == ["two-short"]
    assert score(CLASS["arrays"], homework)["2"]["mistakes"] == ["two-short"]
    assert score(CLASS["recursive"], homework)["4"]["mistakes"] == ["name-this-mistake"]


@needs_octave
def test_an_octave_group_gets_the_solution_and_the_edit(out):
    text = draft(out, "numel")
    assert "# + m = sum(x) / numel(x);" in text and "return total(x) / len(x)" in text


def test_a_wrong_name_or_folder_is_refused_in_plain_words(out, tmp_path):
    assert "no group is called nope" in grader("draft", MOMENTS, "nope", "--results", out).stderr
    assert "holds no results.json" in grader("draft", MOMENTS, "--results", tmp_path).stderr
