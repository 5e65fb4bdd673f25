"""The author's own code, taking steps in this process as a student's does in its worker."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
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
        self._methods = [n for n in self._wrong if "." in n and n not in reference.trees]

    def ask(self, call: Call, answer: Answer | None = None) -> Reply:
        try:
            with self._reference.active(), ExitStack() as stack:
                for name in self._methods:
                    owner, _, method = name.partition(".")
                    stack.enter_context(
                        _patched(self._reference.find(owner), method, self._wrong[name])
                    )
                done = self._interpreter.perform(call, answer)
        except Exception as error:
            message = f"{type(error).__name__}: {error}"
            return Reply(None, Status.RAISED, message, raised=raised(error), cause=error)
        return Reply(wire.decode(done.encoded), encoded=done.encoded, changed=done.changed(call))

    def _find(self, name: str) -> Any:
        if name not in self._wrong:
            return self._reference.find(name)
        return self._wrong[name]() if name in self._variables else self._wrong[name]


@contextmanager
def _patched(owner: type, name: str, wrong: Callable[..., Any]) -> Iterator[None]:
    """In the class itself, since its own code makes objects of it too."""
    right = vars(owner).get(name)
    restore = (
        partial(delattr, owner, name) if right is None else partial(setattr, owner, name, right)
    )

    def method(*arguments: Any, **by_name: Any) -> Any:
        was_patched = vars(owner).get(name) is patch
        if was_patched:  # so that the wrong version can build on the right one
            restore()
        try:
            return wrong(*arguments, **by_name)
        finally:
            if was_patched:
                setattr(owner, name, patch)

    is_wrapped = isinstance(right, property | staticmethod | classmethod)
    patch = type(right)(method) if right is not None and is_wrapped else method
    setattr(owner, name, patch)
    try:
        yield
    finally:
        restore()
