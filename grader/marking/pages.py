"""The pages. None of them changes a mark."""

from flask import Blueprint, Response, request

from grader.gradebook import rubric
from grader.gradebook.assessing import Assessor
from grader.gradebook.entries import Kind
from grader.marking import web
from grader.marking.answers import WrittenAnswers
from grader.marking.groups import groups
from grader.reports import html
from grader.results import Rubric

GROUPS_SHOWN, STEPS_SHOWN = 40, 200
routes = Blueprint("pages", __name__)


@routes.get("/")
@web.with_folder
def overview(assessor: Assessor) -> str:
    questions = assessor.questions
    return web.render(
        "overview.html",
        assessor,
        assessment=assessor.assessment(),
        written=[WrittenAnswers(assessor, question) for question in questions if question.written],
        automatic={q: groups(assessor, q) for q in questions if q.automatic},
    )


@routes.get("/written")
@web.with_folder
def written(assessor: Assessor) -> str:
    return web.render("written.html", assessor, question=web.question(assessor, Kind.MARK))


@routes.get("/answer")
@web.with_folder
def answer(assessor: Assessor) -> str:
    """The rubric beside one student's write-up: this student's, or the one that `move` leads to."""
    answers, turns = WrittenAnswers(assessor, web.question(assessor, Kind.MARK)), web.state().turns
    student = web.grade(assessor).student if "student" in request.args else None
    others = answers.after(student)
    match request.args.get("move"):
        case "next" if others:
            student = others[0]
        case "previous" if others:
            student = others[-1]
        case move if move == "unmarked" or student is None:
            student = turns.next(web.marker(), answers, student) or student
    grade = assessor.grade(student or others[0])
    upcoming, also_open = turns.open(web.marker(), answers, grade.student)
    items = assessor.rubric.items(answers.question)
    numbered = [id for id in items if id != rubric.NO_ANSWER]
    return web.render(
        "answer.html",
        assessor,
        answers=answers,
        grade=grade,
        upcoming=upcoming and assessor.grade(upcoming),
        also_open=also_open,
        items=items,
        keys=dict(zip(numbered, "123456789", strict=False)) | {rubric.NO_ANSWER: "0"},
        mark=assessor.decision(grade.student, answers.column),
    )


@routes.get("/automatic")
@web.with_folder
def automatic(assessor: Assessor) -> str:
    question, start = web.question(assessor, Kind.OVERRIDE), web.number("start")
    found, end = groups(assessor, question), start + GROUPS_SHOWN
    more = {"start": end, "count": len(found[end:])}
    return web.render(
        "automatic.html", assessor, question=question, groups=found[start:end], more=more
    )


@routes.get("/students")
@web.with_folder
def students(assessor: Assessor) -> str:
    return web.render("everyone.html", assessor, assessment=assessor.assessment())


@routes.get("/student")
@web.with_folder
def student(assessor: Assessor) -> str:
    grade = web.grade(assessor)
    names = {grade.student, *(cell.student for cell in assessor.cells(grade.student))}
    steps = assessor.journal.steps_of(names)[::-1]
    return web.render("one.html", assessor, grade=grade, steps=steps)


@routes.get("/feedback")
@web.with_folder
def feedback(assessor: Assessor) -> Response:
    """The page that the student will get. It holds its own style, and no script."""
    page = html.student_page(assessor.results.title, web.grade(assessor), [])
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
    return Response(page, headers={"Content-Security-Policy": policy})


@routes.get("/history")
@web.with_folder
def history(assessor: Assessor) -> str:
    steps = [step for step in assessor.journal.steps[: web.number("before") or None] if step.who]
    earlier = steps[-STEPS_SHOWN].id - 1 if steps[:-STEPS_SHOWN] else 0
    return web.render("history.html", assessor, steps=steps[::-1][:STEPS_SHOWN], earlier=earlier)


@routes.get("/rubric.toml")
@web.with_folder
def rubric_file(assessor: Assessor) -> Response:
    items = [item for q in assessor.questions for item in assessor.rubric.own(q.id).values()]
    text = rubric.as_toml(Rubric(assessor.results.rubric.answers, items))
    return Response(
        text, mimetype="application/toml", headers={"Content-Disposition": "attachment"}
    )
