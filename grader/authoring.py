"""What an author writes with: the decorators for checks and known mistakes, and `run`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, TypeVar

from msgspec import Struct

from grader.scripts.script import Script, Side
from grader.text import listed

AnyFunction = Callable[..., Any]
F = TypeVar("F", bound=AnyFunction)


class CheckOptions(Struct, frozen=True):
    question: str
    weight: float
    hidden: bool
    public: bool
    ties: bool
    any_size: bool
    in_place: bool = False
    random: bool = False
    exact: bool = False


def check(
    question: str,
    *,
    weight: float = 1,
    hidden: bool = False,
    public: bool = False,
    ties: bool = False,
    any_size: bool = False,
    in_place: bool = False,
    random: bool = False,
    exact: bool = False,
) -> Callable[[F], F]:
    """Mark a pytest test as a check of a question. Its docstring is its title."""
    if not isinstance(question, str):
        raise TypeError('name the question in quotes, as in @check("1.2")')
    if not weight >= 0:
        raise ValueError(f"weight={weight} must be 0 or more")
    if hidden and public:
        raise ValueError("a check cannot be both hidden and public")
    options = CheckOptions(
        question, float(weight), hidden, public, ties, any_size, in_place, random, exact
    )

    def mark(test: F) -> F:
        vars(test)["grader_options"] = options
        return test

    return mark


def options_of(test: AnyFunction) -> CheckOptions | None:
    return getattr(test, "grader_options", None)


@dataclass(eq=False)
class Mistake:
    """A wrong version of one function, class, variable or program, in one or more variants."""

    id: str
    function: str
    hint: str
    variants: list[AnyFunction]
    keeps: float = 0
    file: Path | None = None

    def variant(self, wrong: F) -> F:
        """Add another way to make the same mistake, such as the other tie-break."""
        self.variants.append(wrong)
        return wrong

    def __call__(self, *arguments: Any, **by_name: Any) -> Any:
        return self.variants[0](*arguments, **by_name)


def mistake(function: str, *, keeps: float = 0) -> Callable[[AnyFunction], Mistake]:
    """Mark a wrong version of `function`. Its name is the id, and its docstring the hint.

    `keeps` is the least share of the points that a student who makes it is left with.
    """
    if not isinstance(function, str):
        raise TypeError('name the function in quotes, as in @mistake("mean")')
    if not (isinstance(keeps, int | float) and 0 <= keeps < 1):
        raise ValueError(f"keeps={keeps!r} must be a share, from 0 to less than 1, such as 0.5")

    def mark(wrong: AnyFunction) -> Mistake:
        hint = " ".join((wrong.__doc__ or "").split())
        if not hint:
            raise ValueError(f"{wrong.__name__} needs a docstring: it is the student's hint")
        id = wrong.__name__.strip("_").replace("_", "-")
        return Mistake(id, function, hint, [wrong], float(keeps))

    return mark


class Ran:
    """What a program has left. Feedback shows the part that the check last looked at."""

    def __init__(self, script: Script, stdout: str, files: dict[str, Any]) -> None:
        self._script, self._stdout = script, stdout
        self.files = _Files(script, files)  # that it wrote: text or, if it is not text, bytes

    @property
    def stdout(self) -> str:
        self._script.looked_at = ""
        return self._stdout


class _Files(dict[str, Any]):
    def __init__(self, script: Script, files: dict[str, Any]) -> None:
        super().__init__(files)
        self._script = script

    def __getitem__(self, path: str) -> Any:
        __tracebackhide__ = True
        self._script.looked_at = path
        if path not in self:
            written = f"It wrote only {listed(sorted(self)[:5])}." if self else "It wrote no file."
            raise AssertionError(f"The program should write {path}. {written}")
        return super().__getitem__(path)


def run(
    side: Side,
    program: str,
    args: Iterable[object] = (),
    files: Mapping[str, str | bytes] | None = None,
    stdin: str = "",
) -> Ran:
    """Run a program of `student` or `reference`, in a new folder that holds `files`.

    An exit status other than 0 fails the case.
    """
    __tracebackhide__ = True
    if isinstance(args, str):
        raise TypeError(f"give the arguments as a list: args={args.split()!r}")
    for path in map(PurePath, files or ()):
        if path.is_absolute() or ".." in path.parts:
            raise ValueError(f"{path} is outside the program's folder")
    argv = [program, *map(str, args)]
    side.__script__.on_name(program)
    done = side.__script__.step(program, "run", (argv, dict(files or {}), stdin))
    return Ran(side.__script__, done["stdout"], done["files"])
