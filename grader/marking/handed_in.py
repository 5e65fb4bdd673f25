"""A student's files. They reach the browser as pictures, as cleaned HTML, or as downloads.

Reading them can be slow, so these routes hold the folder only to look the student up.
"""

import re
from collections import Counter
from functools import lru_cache
from pathlib import Path, PurePosixPath

from flask import Blueprint, Response, request, send_file

from grader.errors import InputError
from grader.gradebook.assessing import Assessor
from grader.gradebook.tags import is_aside
from grader.marking import web
from grader.results import OTHER_FILES, Submission
from grader.text import one_line

SHOWN_AT_ONCE = 20  # files; a whole repository can have hundreds, which open when asked for
routes = Blueprint("handed_in", __name__)


@routes.get("/writeups")
def writeups() -> str:
    with web.state().folder.current() as assessor:
        submission, common = web.grade(assessor).submission, _common(assessor)
    paths = sorted(submission.writeups, key=_reading_order)
    hashes = dict(zip(submission.writeups, submission.writeup_hashes, strict=False))
    own = [path for path in paths if hashes.get(path) not in common]
    previews = {path: web.state().previews.of(_file(path)) for path in own[:SHOWN_AT_ONCE]}
    folded = {path: path not in own for path in paths if path not in previews}
    has_answers = not all(is_aside(PurePosixPath(path)) for path in own)
    return web.render(
        "writeups.html",
        submission=submission,
        previews=previews,
        folded=folded,
        has_answers=has_answers,
    )


@routes.get("/writeup")
def writeup() -> str:
    submission = _submission()
    preview = web.state().previews.of(_file(path := _writeup(submission)))
    return web.render("writeup_alone.html", submission=submission, path=path, preview=preview)


@routes.get("/picture")
def picture() -> Response:
    content = web.state().previews.picture(_file(_writeup(_submission())), web.number("page"))
    return Response(content, mimetype="image/jpeg")


@routes.get("/download")
def download() -> Response:
    submission = _submission()
    if "other" not in request.args:
        name = path = _writeup(submission)
    elif found := list(submission.other_files.items())[web.number("other") :]:
        name, path = found[0][0], f"{OTHER_FILES}/{found[0][1]}"
    else:
        raise InputError("The student has no such file.")
    if not _file(path).is_file():
        raise InputError(f"{name} is not in the results folder. Grade again to bring it back.")
    name = one_line(PurePosixPath(name).name)
    return send_file(_file(path), "application/octet-stream", True, name, max_age=0)


def _submission() -> Submission:
    with web.state().folder.current() as assessor:
        return web.grade(assessor).submission


def _writeup(submission: Submission) -> str:
    if not (found := submission.writeups[web.number("file") :]):
        raise InputError("The student has no such write-up.")
    return found[0]


def _file(path: str) -> Path:
    return web.state().folder.path.absolute() / path


@lru_cache(1)
def _common(assessor: Assessor) -> set[str]:
    """The hashes of what most of the class handed back unchanged, such as the statement."""
    submissions = assessor.results.submissions
    uses = Counter(hash for submission in submissions for hash in set(submission.writeup_hashes))
    return {hash for hash, count in uses.items() if count > max(2, len(submissions) / 2)}


def _reading_order(path: str) -> tuple[bool, bool, str]:
    """PDFs first, and page-2.jpg before page-10.jpg."""
    name = re.sub(r"\d+", lambda number: number[0].zfill(9), PurePosixPath(path).name.lower())
    return is_aside(PurePosixPath(path)), not name.endswith(".pdf"), name
