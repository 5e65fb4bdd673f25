"""What every route needs: the app's state, the request's fields, and the templates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import TypeVar
from urllib.parse import quote, unquote

import jinja2
from flask import current_app, request, url_for

from grader.errors import InputError
from grader.files import content_hash
from grader.gradebook.assessing import Assessor
from grader.gradebook.entries import Column, Kind, QuestionPoints
from grader.gradebook.grades import Grade
from grader.marking.answers import Turns
from grader.marking.open_folder import OpenFolder
from grader.previews import Previews
from grader.reports import html

MARKER_COOKIE = "mlgrader-marker"
MAX_TEXT = 10_000  # characters in one field
T = TypeVar("T")


@dataclass
class AppState:
    folder: OpenFolder
    previews: Previews
    turns: Turns = field(default_factory=Turns)


def state() -> AppState:
    found: AppState = current_app.extensions["marking"]
    return found


def with_folder(route: Callable[[Assessor], T]) -> Callable[[], T]:
    @wraps(route)
    def locked() -> T:
        with state().folder.current() as assessor:
            return route(assessor)

    return locked


def marker() -> str:
    return request.cookies.get(MARKER_COOKIE, "")


def text(name: str) -> str:
    value = request.values.get(name, "").replace("\r\n", "\n").strip()
    if len(value) > MAX_TEXT:
        raise InputError(f"That text is past the limit of {MAX_TEXT:,} characters.")
    return value


def number(name: str) -> int:
    return max(0, request.values.get(name, 0, type=int))


def question(assessor: Assessor, kind: Kind) -> QuestionPoints:
    id = request.values.get("question", "")
    if not assessor.parser.most(Column(kind, id)):
        which = "written" if kind is Kind.MARK else "automatic"
        raise InputError(f'These results have no question "{id}" with {which} points.')
    return assessor.parser.questions[id]


def grade(assessor: Assessor, student: str | None = None) -> Grade:
    student = request.args.get("student", "") if student is None else student
    if student not in assessor.submissions:
        raise InputError(f'"{student}" has no hand-in in these results.')
    return assessor.grade(student)


def as_shown(grade: Grade) -> str:
    """Names a student in a form, with what the page showed of them."""
    shown = repr([grade.hand_in, *(result.score for result in grade.submission.questions)])
    return f"{content_hash(shown.encode())[:8]}:{quote(grade.student)}"


def grades_shown(assessor: Assessor) -> list[Grade]:
    """A form's students. No decision may land on work that the marker has not seen."""
    grades = []
    for value in request.form.getlist("shown"):
        grades.append(found := grade(assessor, unquote(value.partition(":")[2])))
        if as_shown(found) != value:
            raise InputError(
                f"{found.student} was graded again while you had this open, and has a new hand-in "
                "or score. Load the page again, and look before you decide."
            )
    return grades


def render(template: str, assessor: Assessor | None = None, **values: object) -> str:
    page = _environment().get_template(template)
    return page.render(values, assessor=assessor, marker=marker())


@cache
def _environment() -> jinja2.Environment:
    reports = html.environment()
    loaders = [jinja2.PackageLoader(__package__), jinja2.PackageLoader(html.__name__)]
    environment = reports.overlay(loader=jinja2.ChoiceLoader(loaders))
    names = {"url_for": url_for, "as_shown": as_shown, "Column": Column}
    environment.globals = {**reports.globals, **names}
    return environment
