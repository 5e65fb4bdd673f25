"""Taking a function whose name differs only in letter case for the one that is asked for."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from grader.languages.sources import Definition, Source, stem
from grader.scripts.steps import Kind


def only_spelling(
    name: str, kind: Kind, asked: Collection[str], found: Collection[Mapping[str, Definition]]
) -> str | None:
    """The one other spelling among the definitions that are `found`, if there is no doubt."""
    if sum(other.lower() == name.lower() for other in asked) > 1:
        return None
    spellings: set[str] = set()
    for definitions in found:
        alike = [
            (other, d)
            for other, d in definitions.items()
            if other.lower() == name.lower() and other != name and d.kind is kind and not d.stub
        ]
        # An Octave function goes by its file's name, whatever its first line calls it.
        alike.sort(key=lambda item: not item[1].local)
        spellings.update({d.line: other for other, d in alike}.values())
    return spellings.pop() if len(spellings) == 1 else None


def also_as(name: str, theirs: str, source: Source) -> Source:
    """With their function or class under the name that is asked for too."""
    if not (definition := source.definitions.get(theirs)) or definition.stub or not definition.kind:
        return source
    methods = {
        name + method.removeprefix(theirs): each
        for method, each in source.methods.items()
        if method.startswith(f"{theirs}.")
    }
    is_stubbed = name in source.definitions and source.definitions[name].stub
    return replace(
        source,
        definitions=source.definitions | {name: replace(definition, is_fallback=True)},
        methods=source.methods | methods,
        replaced_stubs=source.replaced_stubs + [name] * is_stubbed,
    )


def method_spelling(name: str, asked: Collection[str], sources: Sequence[Source]) -> str | None:
    """As `only_spelling`, for a method that their class neither has nor inherits. It may be a base
    class's, such as Model.Fit for KNN.fit. The file that defines the class comes last."""
    owner, _, method = name.partition(".")
    classes = {n: s for s in sources for n, d in s.definitions.items() if d.kind is Kind.CLASS}
    lineage = [owner] * (owner in classes)
    for each in lineage:
        if (own := classes[each].methods.get(f"{each}.{method}")) and not own.stub:
            return None
        bases = classes[each].definitions[each].bases
        lineage += [base for base in bases if base in classes and base not in lineage]
    for each in lineage:
        wanted = f"{each}.{method}"
        methods = {n: d for n, d in classes[each].methods.items() if n.startswith(f"{each}.")}
        if wanted.lower() in map(str.lower, methods):
            as_inherited = {other.replace(f"{owner}.", f"{each}.") for other in asked}
            return only_spelling(wanted, Kind.FUNCTION, as_inherited, [methods])
    return None


def with_method(name: str, theirs: str, source: Source) -> Source:
    """Unless it is inherited from another file."""
    own = source.methods.get(theirs)
    return replace(source, methods=source.methods | {name: own}) if own else source


def calling_as_asked(
    sources: Mapping[str, Source], spellings: Mapping[str, str], aliases: Mapping[str, str]
) -> dict[str, Source]:
    """As if the code called each function by its proper name, which follow-through and the search
    for a faulty line go by. The other arguments are as in Program."""
    asked_as = {theirs: name for name, theirs in spellings.items()}
    called = {w: stem(path) for w, path in aliases.items() if sources[path].language == "octave"}
    names = asked_as | {word: asked_as.get(name, name) for word, name in called.items()}

    def proper(definition: Definition) -> Definition:
        uses = [names.get(word, word) for word in definition.uses]
        return replace(
            definition, uses=uses, mentions=[names.get(w, w) for w in definition.mentions]
        )

    return {
        path: replace(source, definitions={n: proper(d) for n, d in source.definitions.items()})
        for path, source in sources.items()
    }
