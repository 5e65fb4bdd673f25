"""From a hand-in's files to the program that is graded, in whatever language."""

from collections.abc import Collection, Mapping, Sequence

from grader.errors import InputError
from grader.languages import letter_case
from grader.languages.absence import (
    exports_not_run,
    files_not_run,
    not_attempted,
    other_case,
    some,
    why_absent,
)
from grader.languages.claims import Claims
from grader.languages.contents import Contents
from grader.languages.data_files import DataFiles
from grader.languages.helper_files import HelperFiles
from grader.languages.known import LANGUAGES
from grader.languages.sources import Course, Function, Program
from grader.scripts.steps import Kind
from grader.text import one_line


def select_files(
    files: Mapping[str, bytes],
    assignment: str,
    functions: Sequence[Function],
    course: Course = Course(),  # noqa: B008
    unread: Collection[str] = (),
) -> Program:
    """Raises InputError where there is no code, or no telling which copy of it was meant.

    `unread` are the paths of files that were too large to read.
    """
    contents = Contents(files, assignment, functions, course)
    sources, tops = dict(contents.sources), {function.top: function for function in functions}
    asked = {*tops, *(function.name for function in functions), *course.helpers}
    asked |= contents.given_alike(asked)
    claims = Claims(contents, assignment, tops, asked)
    defined_in, spellings = claims.defined_in, claims.spellings
    for name, theirs in spellings.items():
        sources[defined_in[name]] = letter_case.also_as(name, theirs, sources[defined_in[name]])
    absent = [name for name in tops if name not in defined_in and not tops[name].provided]
    missing = claims.conflicts
    if not all(function.provided for function in functions):  # or a write-up is all that is due
        missing = _why_missing(absent, contents, defined_in, asked) | missing
    notes = claims.notes + [
        f"{name} is a variable here, and not defined as a function, but {doubt}"
        for name, path in defined_in.items()
        if tops[name].kind is Kind.FUNCTION and sources[path].definitions[name].assigned
        if (doubt := other_case(name, asked, sources))
    ]
    defined_in |= contents.helpers()

    helpers = HelperFiles({*defined_in.values()}, contents.given, sources, asked)
    for name, chosen in list(defined_in.items()):
        if problem := sources[chosen].definitions[name].problem:
            missing[name] = problem
            del defined_in[name]
    # Checks also call methods that no question names, such as `fit`.
    for name, chosen in defined_in.items():
        for each in sorted({m for f in functions if f.top == name for m in f.methods}):
            in_reach = [sources[path] for path in (*helpers.paths, chosen)]
            if spelt := letter_case.method_spelling(each, asked | {each}, in_reach):
                spellings[each] = spelt
                sources[chosen] = letter_case.with_method(each, spelt, sources[chosen])
    for method in (function for function in functions if function.kind is Kind.METHOD):
        if method.top in missing:
            missing[method.name] = missing[method.top]
        elif path := defined_in.get(method.top):
            if (own := sources[path].methods.get(method.name)) and own.stub:
                missing[method.name] = not_attempted(method.name, own, sources[path])
            else:
                defined_in[method.name] = path
    graded = {path: sources[path] for path in helpers.paths}
    graded = letter_case.calling_as_asked(graded, spellings, helpers.aliases)
    notes += [s.problem for s in sources.values() if s.problem and s.path not in graded]
    others = {p: c for p, c in contents.files.items() if p not in sources or sources[p].misnamed}
    data = DataFiles(others, unread, contents.data(defined_in.values()), graded)
    notices = [source.misnamed for source in graded.values() if source.misnamed]
    notices += [
        f"{theirs} was graded as {name}. Its letter case differs: name it exactly {name}."
        for name, theirs in spellings.items()
    ]
    return Program(
        sources=graded,
        defined_in=defined_in,
        missing=missing,
        data=data.passed,
        withheld=data.other_kinds,
        notes=notes,
        notices=[*notices, *helpers.notices, *data.notices],
        spellings=spellings,
        aliases=helpers.aliases,
        modules=contents.modules(),
        root=contents.root,
        given=contents.given,
    )


def _why_missing(
    absent: list[str], contents: Contents, defined_in: dict[str, str], asked: set[str]
) -> dict[str, str]:
    files, sources = contents.files, contents.sources
    not_run = files_not_run(absent, {p: files[p] for p in files.keys() - sources.keys()})
    unreadable = [source.problem for source in sources.values() if source.problem]
    if not defined_in and unreadable:
        raise InputError(one_line(" ".join(unreadable[:3])))
    # A handout has stubs in every language: point to those in the student's.
    used = {sources[chosen].language for chosen in defined_in.values()} or {"python"}
    theirs_first = dict(sorted(sources.items(), key=lambda item: item[1].language not in used))
    missing = {name: why_absent(name, asked, theirs_first, not_run) for name in absent}
    if not defined_in and contents.refused:
        raise InputError(contents.refused)
    exports = "" if defined_in else exports_not_run(contents.handed_in)
    if not contents.has_code:
        kinds = ", ".join(s for name in contents.languages for s in LANGUAGES[name].suffixes)
        holds = f"The hand-in has no code ({kinds}). It holds {some(contents.handed_in)}."
        raise InputError(f"{holds} {exports or next(iter(not_run.values()), '')}".strip())
    looked_in = [path for path, source in sources.items() if not source.is_fallback]
    looked = f"It was looked for in {some({*looked_in, *defined_in.values()} or files)}."
    nowhere = " ".join([looked, *unreadable[:3], exports]).strip()
    return {name: why or f"{name} is not defined. {nowhere}" for name, why in missing.items()}
