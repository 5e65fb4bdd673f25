import pytest

from grader.previews.headings import find

QUESTIONS = ["1.1", "1.2a", "1.2b", "2.1", "2.2", "2.3", "3a", "3b", "4.2.1", "logProd"]


@pytest.mark.parametrize(
    ("line", "question"),
    [
        *[
            (line, "1.1")
            for line in [
                "1.1",
                "1.1)",
                "1.1. we have",
                "1.1: by Bayes",
                "Q1.1",
                "Q 1.1 2V + 1",
                "QUESTION 1.1",
                "Answer to question 1.1:",
                "1.1 Bayes' theorem (6 points)",
                "1.1 P(A | B) = 0.5",
                "1.1 (a) First",
                "# 1.1",
                r"\subsection*{1.1 Bayes}",
            ]
        ],
        *[(line, "1.2b") for line in ["1.2b", "1.2 (b) it is", "1.2.b", "1.2 b)", "1.2B No"]],
        ("Problem 3 (a)", "3a"),
        ("3(b)", "3b"),
        ("4.2.1 Overfitting", "4.2.1"),
        ("logProd (5 points)", "logProd"),
    ],
)
def test_a_heading_is_found(line, question):
    assert find(["Ada Lovelace", line, "Some text."], QUESTIONS) == {question: 1}


@pytest.mark.parametrize(
    "text",
    [
        "As in 1.1, it holds.",
        "This follows from\n1.1. So it holds.",
        "1.1 times as many",
        "Question 1.1 shows that",
        "2.15",
        "11.1",
        "2.1 = x",
        "2.1 0.35 0.7",
        "2.1%",
        "2.1e-3",
        "2.0\n2.1\n2.2\n2.3",
        "1.1 Bayes . . . . . . 2",
        "Contents\n1 Probability 2\n1.1 Bayes 2\n2.1 Likelihood 3",
        "Problem 3\nP(A)\nP(B) = 1",
        "1.2\n1.3 Something else\n(b) No",
        "1.2\n2 Maximum likelihood\n(b) No",
        "logProd is used here",
    ],
)
def test_other_text_is_not(text):
    assert find(text.split("\n"), QUESTIONS) == {}


def test_a_letter_belongs_to_the_heading_above():
    lines = ["1.2 Tartan", "(a) Yes", "1. A step", "Problem 1", "b) No", "Problem 3", "Part b:"]
    assert find(lines, QUESTIONS) == {"1.2a": 1, "1.2b": 4, "3b": 6}


def test_answers_come_after_the_contents_and_in_any_order():
    lines = ["Contents", "1.1 Bayes", "2.1 Coins", "2.1 Coins", "Text.", "1.1 Bayes", "2.1 Again"]
    assert find(lines, QUESTIONS) == {"2.1": 3, "1.1": 5}


def test_a_numbered_step_is_not_a_problem():
    lines = ["1. Trees", "1. Split", "2. Prune", "3. Test", "2. Networks"]
    assert find(lines, ["1", "2", "3"]) == {"1": 0, "2": 4}
    assert find(["1.1 Trees", "1. Split", "3. Test", "2 Networks"], ["2", "3"]) == {"2": 3}
    assert find(["Problem 1", "2. Prune", "Problem 2"], ["q1", "q2"]) == {"q1": 0, "q2": 2}
