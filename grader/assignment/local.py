"""The author's own code, taking steps in this process as a student's does in its worker."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from grader.assignment.reference import Reference
from grader.results import Status
from grader.scripts.callbacks import raised
from grader.scripts.interpreter import Interpreter
from grader.scripts.steps import Answer, Call, Reply
from grader.values import wire


class Local:
    """The reference or, with `wrong`, the reference but for those functions, classes, methods,
    variables or programs. Each of the last two is given as a function."""

    def __init__(
        self, reference: Reference, variables: list[str], wrong: Mapping[str, Any] | None = None
    ) -> None:
        self._reference, self._variables, self._wrong = reference, variables, wrong or {}
        self._interpreter = Interpreter(self._find, exact=wrong is None)
        methods = [name for name in self._wrong if "." in name and name not in reference.trees]
        self._patches = [_Patch(reference, name, self._wrong[name]) for name in methods]

    def ask(self, call: Call, answer: Answer | None = None) -> Reply:
        try:
            with self._reference.active(), ExitStack() as stack:
                for patch in self._patches:
                    stack.enter_context(patch.applied(True))
                done = self._interpreter.perform(call, answer)
        except Exception as error:
            message = f"{type(error).__name__}: {error}"
            return Reply(None, Status.RAISED, message, raised=raised(error), cause=error)
        changed = [] if self._wrong else done.changed(call)
        return Reply(wire.decode(done.encoded), encoded=done.encoded, changed=changed)

    def _find(self, name: str) -> Any:
        if name not in self._wrong:
            return self._reference.find(name)
        return self._wrong[name]() if name in self._variables else self._wrong[name]


class _Patch:
    """A wrong method. It goes into the class itself, whose own code makes objects of it too."""

    def __init__(self, reference: Reference, name: str, wrong: Callable[..., Any]) -> None:
        owner, _, self._name = name.partition(".")
        self._owner = reference.find(owner)
        self._right = inspect.getattr_static(self._owner, self._name)

        def method(*arguments: Any, **by_name: Any) -> Any:
            with self.applied(False):  # so that the wrong version can build on the right one
                return wrong(*arguments, **by_name)

        is_wrapped = isinstance(self._right, property | staticmethod | classmethod)
        self._wrong = type(self._right)(method) if is_wrapped else method

    @contextmanager
    def applied(self, is_wrong: bool) -> Iterator[None]:
        before = inspect.getattr_static(self._owner, self._name)
        setattr(self._owner, self._name, self._wrong if is_wrong else self._right)
        try:
            yield
        finally:
            setattr(self._owner, self._name, before)
