"""The grader's side of follow-through: the reference, answering calls that a student's code makes.

Their arguments are not trusted, so it runs in a confined worker of its own, as a submission does.
"""

import ast
from collections.abc import Callable, Collection
from importlib.util import find_spec
from sys import stdlib_module_names
from typing import Any

import numpy as np
from msgspec import structs

from grader.assignment import excerpts
from grader.assignment.loaded import LoadedAssignment
from grader.assignment.reference import as_hand_in
from grader.errors import GraderError
from grader.languages.adapter import Rules
from grader.languages.file_selection import select_files
from grader.languages.python import packages
from grader.languages.sources import Program
from grader.results import Status
from grader.scoring.student import Student, Substitute
from grader.scripts.callbacks import raised
from grader.scripts.steps import OF_ATTRIBUTES, Answer, Call, Reply
from grader.values import wire
from grader.values.sharing import is_public
from grader.values.wire import Link


def reference_program(assignment: LoadedAssignment, rules: Rules) -> tuple[Program, Rules]:
    """The solution as a submission, which may import and call more than students may."""
    files, course = as_hand_in(assignment.folder), assignment.suite.course
    trees = [ast.parse(content) for path, content in files.items() if path.endswith(".py")]
    modules = excerpts.imported([s for tree in trees for s in tree.body]) - stdlib_module_names
    modules -= {part.removesuffix(".py") for p in files | course.starter for part in p.split("/")}
    modules -= {*packages.importable(tuple(rules.packages))}
    allowed = [*rules.packages, *filter(find_spec, sorted(modules))]
    course = structs.replace(course, languages=["python"])
    program = select_files(files, "", list(rules.functions.values()), course)
    return program, structs.replace(rules, packages=allowed, forbidden=[])


def by_value(answer: Callable[[list[Any], Answer | None], Any]) -> Substitute:
    """For a function of plain data and, in Octave, of functions: then `answer` gets a way to call
    those. Where it gives None, their own version is called."""

    def substitute(call: Call, call_back: Answer | None) -> Reply | None:
        links: list[Link] = []

        def vetted(link: Link) -> Link:
            if link.kind != "callback":
                raise ValueError("not a function of theirs")
            links.append(link)
            return link

        if not isinstance(arguments := wire.decode(call.arguments, vetted), list):
            raise ValueError("not a call")
        if (value := answer(arguments, call_back if links else None)) is None:
            return None
        encoded = wire.encode(value, lossy=True)
        return Reply(value, encoded=encoded, from_numpy=isinstance(value, np.ndarray))

    return substitute


def by_script(reference: Student, names: Collection[str]) -> Substitute:
    """For classes, variables, and functions of more than data: their steps are passed on as they
    are. None may lead to another of the reference's names, to its code, or to a pickle."""

    def vetted(link: Link) -> Link:
        if link.kind in ("object", "returned", "inside") or (
            link.kind == "name" and link.key not in names
        ):
            raise ValueError("not one of the substitutes")
        return link

    def substitute(call: Call, call_back: Answer | None) -> Reply:
        if call.operation == "read":
            call = structs.replace(call, arguments=wire.encode([]))
        arguments = wire.decode(call.arguments, vetted)
        if (
            call.pickles
            or call.operation == "run"
            or (call.is_by_name and call.function not in names)
        ):
            raise ValueError("not one of the substitutes")
        if call.operation in OF_ATTRIBUTES and not is_public(arguments[1:] and arguments[1]):
            if call.operation != "getattr":  # scikit-learn leaves notes of its own on an estimator
                return Reply(None, encoded=wire.encode((None, {}) if call.in_place else None))
            return Reply(None, Status.RAISED, raised=raised(AttributeError("it is private")))
        return ask_reference(reference, call, call_back)

    return substitute


def ask_reference(reference: Student, call: Call, answer: Answer | None = None) -> Reply:
    reply = reference.ask_and_forget(call, answer)
    if reply.failure and reference.notes:
        raise GraderError("the solution does not load in the sandbox. `grader verify` says why.")
    return reply
