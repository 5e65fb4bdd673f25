"""JUnit XML: a suite for each student, and a test case for each automatic question."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.reports import text
from grader.results import Results, Status, Submission
from grader.text import printable


def report(results: Results) -> bytes:
    root = Element("testsuites", name=_plain(results.assignment))
    root.extend(map(_suite, results.submissions))
    indent(_counted(root))
    xml: bytes = tostring(root, "utf-8", xml_declaration=True)
    return xml


def _suite(submission: Submission) -> Element:
    student = _plain(submission.student)
    suite = Element("testsuite", name=student)
    for question in submission.questions:
        if question.status is Status.MANUAL:
            continue
        name = " ".join(text.heading(question).split())
        case = SubElement(suite, "testcase", classname=student, name=_plain(name))
        if question.file:
            case.set("file", _plain(question.file))
        verdict = text.verdict(question)
        if question.status is Status.PASSED:
            detail = SubElement(case, "system-out")
        else:  # not `skipped`, which would show as green
            kind = "error" if question.score is None else "failure"
            detail = SubElement(case, kind, type=question.status, message=verdict)
        problem = submission.problem if question.score is None else ""
        detail.text = _plain(text.paragraphs([verdict, problem, text.explanation(question)]))
    return _counted(suite)


def _counted(element: Element) -> Element:
    for key, tag in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")]:
        element.set(key, str(len(element.findall(f".//{tag}"))))
    return element


def _plain(words: str) -> str:
    """GitLab and Jenkins would publish the file that follows the marker."""
    return printable(words).replace("[[ATTACHMENT|", "[[ATTACHMENT |")
