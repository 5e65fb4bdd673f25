"""The report as static pages. Each holds its own style and script, and may load nothing else."""

import base64
import hashlib
import statistics
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from grader.gradebook import policy
from grader.gradebook.grades import Assessment, Grade, State
from grader.reports import insights, marked
from grader.text import counted, decode, points, printable

TEMPLATES = Path(__file__).parent / "templates"
LINES_SHOWN = 3000  # of one file of code
VIEWERS = "writeup-viewers"
# These open in a viewer: the first could run scripts, and a browser would only save the others.
WEB_PAGES = {".html", ".htm", ".xhtml", ".svg"}
TEXTS = {"", ".md", ".markdown", ".rmd", ".qmd", ".rst", ".tex"}


class Hyperlink(NamedTuple):
    text: str
    href: str


def class_page(assessment: Assessment, names: dict[str, str]) -> str:
    results, grades = assessment.results, assessment.grades
    measure, percents = insights.scores(assessment)
    script = _asset("table.js")
    return render(
        "class.html",
        assessment=assessment,
        results=results,
        names=names,
        ungraded=[grade for grade in grades if grade.state is State.NOT_GRADED],
        flagged=[grade for grade in grades if grade.attention],
        told=list(insights.notices(results).items()),
        measure=measure,
        median=statistics.median(percents) if percents else None,
        bands=insights.distribution(percents),
        rates=insights.pass_rates(assessment),
        mistakes=insights.named_mistakes(results),
        groups=insights.unnamed_groups(results),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def student_page(title: str, grade: Grade, writeups: list[Hyperlink]) -> str:
    """It is given one grade and nothing of the class, so it can be sent to that student."""
    results = grade.submission.questions
    marks = {(result.file, result.line): "" for result in results if result.line}
    marks |= {(r.suspect.file, r.suspect.line): ' class="suspect"' for r in results if r.suspect}
    files = {
        path: _listing(
            code, n, {line: mark for (file, line), mark in marks.items() if file == path}
        )
        for n, (path, code) in enumerate(grade.submission.code.items())
    }
    return render("student.html", title=title, grade=grade, files=files, writeups=writeups)


def writeups(folder: Path, grade: Grade, name: str) -> tuple[list[Hyperlink], dict[str, str]]:
    """Links from the student's page, and the viewer pages that they need, by path."""
    links, viewers = [], {}
    for n, writeup in enumerate(grade.submission.writeups, start=1):
        path = PurePosixPath(writeup)
        if not (folder / path).is_file():
            continue
        if path.suffix.lower() in WEB_PAGES | TEXTS:
            content = decode((folder / path).read_bytes())
            is_page = path.suffix.lower() in WEB_PAGES
            writeup = f"{VIEWERS}/{name}.{n}.html"
            viewers[writeup] = render(
                "writeup.html", title=path.name, content=content, is_page=is_page
            )
        links.append(Hyperlink(path.name, f"../{quote(writeup, errors='replace')}"))
    return links, viewers


def _listing(code: str, file: int, marks: dict[int, str]) -> Markup:
    """Escaped in one piece, which is many times quicker than a line at a time in the template."""
    lines = str(escape(printable(code))).rstrip("\n").split("\n")
    shown = [
        f'<span id="f{file}-{n}"{marks[n]}>{line}</span>' if n in marks else f"<span>{line}</span>"
        for n, line in enumerate(lines[:LINES_SHOWN], start=1)
    ]
    if rest := len(lines[LINES_SHOWN:]):
        shown.append(f"<span>... and {rest:,} more lines</span>")
    return Markup("\n".join(shown))


def render(template: str, **values: object) -> str:
    return environment().get_template(template).render(values)


def prepare() -> None:
    """Compile the templates of the reports now, which the first page would otherwise wait for."""
    for name in environment().list_templates(["html"]):
        environment().get_template(name)


@cache
def environment() -> jinja2.Environment:
    found = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    found.filters.update(counted=counted, points=points, time=policy.shown)
    found.globals.update(marked=marked, style=_asset("style.css"))
    return found


def _asset(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text("utf-8"))
