"""Scoring in CI: the threshold, JUnit XML, and what GitHub Actions makes of our output."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from classroom import MOMENTS, TRUST, grader, hand_in
from markdown_it import MarkdownIt

from grader.reports import github
from grader.results import Origin, QuestionResult, Results, Status, Submission

NASTY = (
    "\n::error::a\n  ::add-mask::b\r::stop-commands::c\nsee ##[error]d %0A::warning::e"
    "\n```\n<img src=x> [link](x) ]]> \x00\x1b[31m [[ATTACHMENT|secret]]"
)
RAISES = f"def largest(x):\n    print({NASTY!r})\n    raise ValueError({NASTY!r})\n"


def on_github(tmp_path, *arguments):
    variables = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "steps.md")}
    variables["GITHUB_WORKSPACE"] = str(tmp_path)
    return grader("grade", MOMENTS, *arguments, *TRUST, cwd=tmp_path, env=os.environ | variables)


def commands(done):
    """The lines that the runner would obey."""
    lines = re.split("[\r\n]", f"{done.stdout}\n{done.stderr}")
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


def markup(markdown):
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    table = {"table", "thead", "tbody", "tr", "th", "td"}
    return set(re.findall(r"<(\w+)", html)) - {"h2", "h3", "p", "strong", "code", "pre", *table}


def submission(*questions, student="s"):
    """Each question is its score, its maximum, and whether it is a bonus."""
    results = [
        QuestionResult(
            id=str(number),
            title="",
            score=score,
            max_score=most,
            bonus=bonus,
            status=Status.PASSED if score == most else Status.WRONG,
        )
        for number, (score, most, bonus) in enumerate(questions)
    ]
    scores = [q.score for q in results]
    return Submission(
        student=student,
        score=None if None in scores else sum(scores),
        max_score=sum(q.max_score for q in results if not q.bonus),
        questions=results,
        origin=Origin(student=student),
    )


@pytest.mark.parametrize(
    ("questions", "percent", "reached"),
    [
        ([(5.7, 10, False)], 57, True),
        ([(5.7, 10, False)], 57.01, False),
        ([(5, 10, False), (5, 5, True)], 51, False),
        ([(10, 10, False), (0, 5, True)], 100, True),
        ([(10, 10, False), (None, 1, False)], 0, False),
    ],
)
def test_the_threshold(questions, percent, reached):
    assert submission(*questions).reaches(percent) is reached


def test_a_students_words_stay_text_everywhere(tmp_path):
    hand_in(tmp_path, {"work": RAISES})
    (tmp_path / "work/moments.py").rename(tmp_path / "work/a,b ##[error] `x`.py")
    (tmp_path / "steps.md").write_text("earlier\n")
    flags = ["--one", "--fail-under", "90", "--junit", "junit.xml", "--summary", "summary.md"]
    done = on_github(tmp_path, "work", *flags)
    assert done.returncode == 0, done.stderr
    assert "add-mask" in done.stdout
    (ours,) = commands(done)
    assert re.match(
        r"::error file=work/a%2Cb [^,:]*,line=\d+,title=work%3A 4 largest%2C 0 / 1::", ours
    )
    assert "##[" not in ours and "%250A" in ours

    summary = (tmp_path / "summary.md").read_text()
    assert (tmp_path / "steps.md").read_text() == f"earlier\n{summary}"
    assert "**9 / 10**" in summary and "<img src=x>" in summary and not markup(summary)

    report = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (report.get("tests"), report.get("failures"), report.get("errors")) == ("5", "1", "0")
    failure = report.find(".//testcase[@name='4 largest']/failure").text
    assert "<img src=x>" in failure and "[[ATTACHMENT|" not in failure


def test_one_student_of_a_class_misses_the_threshold(tmp_path):
    name = "::warning::a ##[error] | <b> `"
    hand_in(tmp_path / "class", {"right": "", name: RAISES})
    done = on_github(tmp_path, "class", "--fail-under", "95", "--jobs", "1")
    assert done.returncode == 1
    assert "under 95%" in done.stderr and "right" not in done.stderr
    assert [line[:14] for line in commands(done)] == ["::error title="]
    assert not markup((tmp_path / "steps.md").read_text())


def test_an_error_message_issues_no_command(tmp_path):
    done = on_github(tmp_path, "no ##[error]such\n::error::folder", "--one")
    assert done.returncode == 2 and "such" in done.stderr and not commands(done)


@pytest.mark.parametrize(
    ("files", "percent", "verdict"),
    [
        ({"moments.py": "import os\nos._exit(0)\ndef mean(x):\n    os._exit(0)\n"}, 1, "failure"),
        ({"moments.zip": "PK\x03\x04cut short"}, 0, "error"),
    ],
    ids=["exits", "refused"],
)
def test_nothing_turns_green_without_answers(tmp_path, files, percent, verdict):
    hand_in(tmp_path, {"work": files})
    done = on_github(tmp_path, "work", "--one", "--fail-under", percent, "--junit", "junit.xml")
    assert done.returncode == 1
    case = ElementTree.parse(tmp_path / "junit.xml").find(".//testcase[@name='1 mean']")
    assert [child.tag for child in case] == [verdict]


def test_a_huge_class_stays_within_githubs_limits():
    students = [submission((0, 1, False), student=f"{n:0200}") for n in range(6000)]
    record = Results(
        assignment="a", title="A", fingerprint="", confinement="", submissions=students
    )
    assert len(github.summary(record).encode()) < 2**20
    assert len(github.annotations(record).splitlines()) == 10


def test_the_workflow_puts_no_input_into_a_script_and_keeps_no_token():
    workflow = yaml.safe_load((Path(__file__).parents[2] / "docs/grade.yml").read_text())
    steps = workflow["jobs"]["grade"]["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")]
    checkouts = [step for step in steps if "actions/checkout" in step.get("uses", "")]
    assert [step["with"]["persist-credentials"] for step in checkouts] == [False, False]
