"""What stands in a check for an object that stays with the code. Every use of it is a step."""

from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from grader.scripts.callbacks import Ungradable
from grader.scripts.steps import BUILT_IN, OPERATORS, SYMBOLS
from grader.values import classes, wire
from grader.values.sharing import is_public
from grader.values.wire import Link, Opaque

if TYPE_CHECKING:
    from grader.scripts.script import Script


class Target(NamedTuple):
    """Where an object is, and whose code runs when it is used."""

    link: Link
    function: str  # that made it or, for a method, the method
    kind: Opaque = Opaque("")
    owner: str = ""  # its class, if that is one of the assignment's
    attribute: str = ""  # under which it was found

    def function_for(self, attribute: str) -> str:
        if attribute == "__call__" and "torch.nn.modules.module.Module" in self.kind.classes:
            attribute = "forward"
        return f"{self.owner}.{attribute}" if self.owner else self.function


class Remote(wire.Proxy):
    # Such names, so that none hides an attribute of the object.
    __slots__ = ("__script__", "__target__")
    __script__: "Script"
    __target__: Target
    __array_ufunc__ = None  # so that `array * remote` is left to us

    def __init__(self, target: Target, script: "Script") -> None:
        object.__setattr__(self, "__target__", target)
        object.__setattr__(self, "__script__", script)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """For `isinstance(model, nn.Module)`."""
        return next(classes.known(self.__target__.kind.classes), Remote)

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name == "__array__":  # which an object lacks if it is to be an entry of an array
            array = _step(self, "array", name, (self,))
            if type(array) is not Remote:
                return lambda *_, **__: array
        if name.startswith(("__", "_repr_")) and not is_public(name):  # libraries ask what we are
            raise AttributeError(name)
        return _step(self, "getattr", name, (self, name))

    def __delattr__(self, name: str) -> None:
        _step(self, "delattr", name, (self, name))

    def __mro_entries__(self, _: object) -> NoReturn:
        raise Ungradable(
            "a check cannot derive a class from one of the code's. Put the derived class in the "
            "starter, and take it from `student`"
        )

    def __setattr__(self, name: str, value: Any) -> None:
        _step(self, "setattr", name, (self, name, value))

    def __call__(self, /, *arguments: Any, **by_name: Any) -> Any:
        __tracebackhide__ = True
        return self.__script__.use(
            self.__target__, "apply", "__call__", (self, *arguments), by_name
        )

    def __instancecheck__(self, other: Any) -> Any:
        return _step(self, "isinstance", "", (other, self))

    def __copy__(self) -> Any:
        return _step(self, "copy", "", (self,))

    def __deepcopy__(self, _: object) -> Any:
        return _step(self, "deepcopy", "", (self,))

    __hash__ = object.__hash__


def _step(remote: Remote, operation: str, attribute: str, arguments: tuple[Any, ...]) -> Any:
    __tracebackhide__ = True
    return remote.__script__.use(remote.__target__, operation, attribute, arguments, {})


def _add_operator(operation: str, attribute: str, order: int) -> None:
    def method(self: Remote, *others: Any) -> Any:
        __tracebackhide__ = True
        return _step(self, operation, attribute, (self, *others)[::order])

    setattr(Remote, attribute, method)


for _name in OPERATORS:
    _add_operator(_name, f"__{_name}__", 1)
for _name in SYMBOLS:
    _add_operator(_name, f"__r{_name}__", -1)
for _name in BUILT_IN:
    _add_operator(_name, f"__{_name}__", 1)
