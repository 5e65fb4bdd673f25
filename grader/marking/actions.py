"""What the forms and the keys send. Each answers with JSON, and the page then shows itself anew."""

from flask import Blueprint, Response, jsonify, request

from grader.errors import InputError
from grader.gradebook.assessing import Assessor
from grader.gradebook.entries import Column, Kind
from grader.gradebook.grades import Grade
from grader.gradebook.roster import loose
from grader.marking import undoing, web
from grader.marking.changes import Changes
from grader.text import one_line

MAX_NAME = 60
_YEAR = 365 * 24 * 3600
routes = Blueprint("actions", __name__)
Reply = dict[str, str]


@routes.post("/marker")
def marker() -> Response:
    """It says who did what, and is no password. An empty name makes the app ask again."""
    reply, name = jsonify({}), one_line(web.text("name"))[:MAX_NAME]
    reply.set_cookie(web.MARKER_COOKIE, name, max_age=_YEAR, httponly=True, samesite="Lax")
    return reply


@routes.post("/mark")
@web.with_folder
def mark(assessor: Assessor) -> Reply:
    changes, grade, question = (
        _changes(assessor),
        _grade(assessor),
        web.question(assessor, Kind.MARK),
    )
    if "item" in request.form:
        changes.toggle(grade, question, web.text("item"))
    elif "points" in request.form:
        changes.set_points(grade, question, web.text("points"))
    elif "comment" in request.form:
        changes.set_comment(grade, question, web.text("comment"))
    return {}


@routes.post("/item")
@web.with_folder
def item(assessor: Assessor) -> Reply:
    changes, question = _changes(assessor), web.question(assessor, Kind.MARK)
    id, deduct, comment = map(web.text, ("id", "deduct", "comment"))
    if "remove" in request.form:
        changes.remove_item(question, id)
    elif id:
        changes.change_item(question, id, deduct, comment)
    else:
        changes.add_item(_grade(assessor), question, deduct, comment)
    return {}


@routes.post("/override")
@web.with_folder
def override(assessor: Assessor) -> Reply:
    grades, question = web.grades_shown(assessor), web.question(assessor, Kind.OVERRIDE)
    _changes(assessor).override(grades, question, web.text("points"), web.text("comment"))
    return {}


@routes.post("/zero")
@web.with_folder
def zero(assessor: Assessor) -> Reply:
    _changes(assessor).give_zero(_grade(assessor))
    return {}


@routes.post("/entry")
@web.with_folder
def entry(assessor: Assessor) -> Reply:
    _changes(assessor).enter(_grade(assessor).student, _general_kind(), web.text("text"))
    return {}


@routes.post("/absent")
@web.with_folder
def absent(assessor: Assessor) -> Reply:
    if not (name := one_line(web.text("name"))):
        raise InputError("Give the student's id or email address, as the roster has it.")
    if found := assessor.directory.find(name):
        student = assessor.directory.people[found[0]].student
        raise InputError(f"{student} has a hand-in, so use their own page.")
    _changes(assessor).enter(loose(name), _general_kind(), web.text("text"))
    return {}


@routes.post("/keep")
@web.with_folder
def keep(assessor: Assessor) -> Reply:
    _changes(assessor).keep(_grade(assessor), Column(_kind(), web.text("question")))
    return {}


@routes.post("/undo")
@web.with_folder
def undo(assessor: Assessor) -> Reply:
    """A step by its id, or else this marker's latest on a written question."""
    if id := web.number("step"):
        if not (found := [step for step in assessor.journal.steps[id - 1 : id] if step.who]):
            raise InputError("There is no such change.")
        step = found[0]
    else:
        step = undoing.latest(assessor, web.marker(), web.text("question"))
    said = undoing.undo(assessor, web.marker(), step)
    return {"said": said, "student": assessor.student_named(next(iter(step.changes)).student) or ""}


def _changes(assessor: Assessor) -> Changes:
    return Changes(assessor, web.marker(), web.number("seen"))


def _grade(assessor: Assessor) -> Grade:
    if len(grades := web.grades_shown(assessor)) != 1:
        raise InputError("This needs one student.")
    return grades[0]


def _kind() -> Kind:
    try:
        return Kind(web.text("kind"))
    except ValueError:
        raise InputError("There is no such kind of entry.") from None


def _general_kind() -> Kind:
    if (kind := _kind()) in (Kind.MARK, Kind.OVERRIDE):
        raise InputError(f"A {kind} needs a question.")
    return kind
