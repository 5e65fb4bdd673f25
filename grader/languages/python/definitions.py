"""What Python code defines, found without running any of it."""

import ast
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from grader.languages.python import magics
from grader.languages.sources import Definition, Source
from grader.scripts.steps import Kind

LIBRARIES = {*sys.stdlib_module_names, "numpy", "pandas", "scipy", "sklearn", "torch"}
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def parse_quietly(code: str) -> ast.Module:
    """Python would warn of such things as an unknown escape in a string."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def bound(statements: list[ast.stmt], source: Source) -> dict[str, Definition]:
    """The names that the statements leave behind when the file is imported."""
    names: dict[str, Definition] = {}
    for statement in statements:
        if isinstance(statement, ast.Delete):
            for target in statement.targets:
                names.pop(ast.unparse(target), None)
        for owner, method in _attached(statement):
            if any(name.startswith(f"{owner}.") for name in source.methods) and owner in names:
                source.methods[f"{owner}.{method}"] = added = _definition(statement)
                names[owner] = _joined(names[owner], added)
        for name, new in _bindings(statement, source):
            old = names.get(name)
            if old and new.stub and not old.stub:
                source.unreachable[name] = (
                    f"is defined at {source.place(old.line)}, but an empty version "
                    f"at {source.place(new.line)} replaces it. Delete the empty one"
                )
            elif old and name in new.uses and new.assigned:  # f = np.vectorize(f)
                new = replace(_joined(old, new), stub=old.stub)
            elif old and new.imported_from in magics.modules_written(source.text):
                new = old  # a notebook that imports one of its own cells
            if isinstance(statement, ast.ClassDef) and new.stub:  # it may inherit all that it needs
                bases = (names.get(ast.unparse(base)) for base in statement.bases)
                new = replace(new, stub=not any(base and _is_own_work(base) for base in bases))
            names[name] = new
    return names


def _is_own_work(base: Definition) -> bool:
    """A class that does something, or one from another file of theirs."""
    if base.imported_from:
        return base.imported_from.partition("/")[0] not in LIBRARIES
    return bool(base.kind) and not base.stub


def _attached(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """The class and the method, where a later cell adds one: `KNN.predict = predict`."""
    match statement:
        case ast.Assign([ast.Attribute(ast.Name(owner), method)]):
            yield owner, method
        case ast.Expr(
            ast.Call(ast.Name("setattr"), [ast.Name(owner), ast.Constant(str(method)), _])
        ):
            yield owner, method
        case ast.FunctionDef(method, _, _, [ast.Call(_, [ast.Name(owner)])]):  # @add_to(KNN)
            yield owner, method


def _joined(old: Definition, new: Definition) -> Definition:
    words = {"uses": old.uses + new.uses, "mentions": old.mentions + new.mentions}
    return replace(old, text=f"{old.text}\n{new.text}", stub=False, **words)


def _bindings(node: ast.stmt, source: Source) -> Iterator[tuple[str, Definition]]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            kind = "class" if isinstance(node, ast.ClassDef) else "function"
            _set_aside(node.body, f"inside the {kind} {node.name}", source)
            for method in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(method, _Function):
                    source.methods[f"{node.name}.{method.name}"] = _block(method)
            yield node.name, _block(node)
        case ast.Assign() | ast.AnnAssign() if node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            definition = _definition(node)
            for part in (part for target in targets for part in ast.walk(target)):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    yield part.id, _assigned(part.id, node.value, definition)
        case ast.ImportFrom():
            module = "../" * (node.level - 1) + (node.module or "").replace(".", "/")
            for alias in node.names:
                name, text = alias.asname or alias.name, f"from {module} import {alias.name}"
                origin = module if name == alias.name else ""
                imported = Definition(line=node.lineno, text=text, uses=[alias.name])
                if name != "*":
                    yield name, replace(imported, borrowed=True, imported_from=origin)
        case ast.If(test=ast.Compare(left, [ast.Eq()], [right])) if _tests_for_main(left, right):
            _set_aside(node.body, "under `if __name__ == ...`, which an import skips", source)
            yield from bound(node.orelse, source).items()
        case ast.If(test=ast.Constant(value)):
            yield from bound(node.body if value else node.orelse, source).items()
        case ast.If() | ast.For() | ast.While():
            yield from _either([node.body, node.orelse], source)
        case ast.With():
            yield from bound(node.body, source).items()
        case ast.Try():
            yield from _either([node.body + node.orelse, *(h.body for h in node.handlers)], source)
            yield from bound(node.finalbody, source).items()


def variables(source: Source) -> dict[str, Definition]:
    """Those that running the file may set, each with all that may go into it."""
    setters: dict[str, list[Definition]] = defaultdict(list)
    for statement in parse_quietly(source.runnable).body:
        definition = replace(_definition(statement), stub=_is_blank(statement))
        for name in _set_by(statement):
            setters[name].append(definition)
    return {
        name: Definition(
            line=min(found, key=lambda definition: definition.stub).line,
            text=" ".join(definition.text for definition in found),
            stub=all(definition.stub for definition in found),
            uses=sorted({name for definition in found for name in definition.uses}),
            mentions=sorted({word for definition in found for word in definition.mentions}),
        )
        for name, found in setters.items()
    }


def _set_by(statement: ast.stmt) -> set[str]:
    """With those that it may change: `tall.append(one)`."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Global(declared):
                names.update(declared)
            case _ if isinstance(statement, _Function | ast.ClassDef):
                pass
            case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                names.add(name)
    return names


def _is_blank(statement: ast.stmt) -> bool:
    value = getattr(statement, "value", None)
    return isinstance(value, ast.Constant) and value.value in (None, ...)


def _block(node: _Function | ast.ClassDef) -> Definition:
    if ast.get_docstring(node) is not None:
        node.body = node.body[1:] or [ast.Pass()]
    is_stub = all(map(does_nothing, node.body))
    if isinstance(node, ast.ClassDef):
        bases = [ast.unparse(base).rpartition(".")[2] for base in node.bases]
        return replace(_definition(node), kind=Kind.CLASS, bases=bases, stub=is_stub)
    count = len(node.args.args)
    return replace(_definition(node), kind=Kind.FUNCTION, parameters=count, stub=is_stub)


def _tests_for_main(*sides: ast.expr) -> bool:
    return set(map(ast.unparse, sides)) == {"__name__", "'__main__'"}


def _assigned(name: str, value: ast.expr, definition: Definition) -> Definition:
    match value:
        case ast.Attribute(ast.Name(module), attribute) if attribute == name:
            return replace(definition, borrowed=True, imported_from=module)
        case ast.Name(other):
            return replace(definition, alias_of=other)
        case ast.Lambda():
            return replace(definition, kind=Kind.FUNCTION)
        case ast.Attribute():
            return definition
        case ast.Constant(constant) if constant in (None, ...):
            return replace(definition, stub=True)
    return replace(definition, assigned=True)


def _either(branches: list[list[ast.stmt]], source: Source) -> Iterator[tuple[str, Definition]]:
    """Only running the file would tell which branch is taken, so the best of each name counts."""
    found = [item for branch in reversed(branches) for item in bound(branch, source).items()]
    found.sort(key=lambda item: (not item[1].stub, not item[1].borrowed))
    return iter(dict(found).items())


def _set_aside(body: list[ast.stmt], where: str, source: Source) -> None:
    for node in body:
        if isinstance(node, _Function):
            source.unreachable[node.name] = (
                f"is defined {where} ({source.place(node.lineno)}). "
                "Make it a function at the top level of the file"
            )


def _definition(node: ast.stmt) -> Definition:
    """In one pass over the tree. Unlike ast.unparse, this copes with a sum of 500 terms."""
    outline, read, stored, parameters = [], set[str](), set[str](), set[str]()
    mentions = set[str]()
    waiting: list[Any] = [node]
    while waiting:
        item = waiting.pop()
        if isinstance(item, ast.Name):
            outline.append(f"={item.id}")
            (read if isinstance(item.ctx, ast.Load) else stored).add(item.id)
        elif isinstance(item, ast.AST):
            outline.append(type(item).__name__)
            waiting += [getattr(item, field) for field in item._fields]
            if isinstance(item, ast.arg):
                parameters.add(item.arg)
        elif isinstance(item, list):
            outline.append(f"[{len(item)}")
            waiting += item
        else:
            outline.append(repr(item))
            if isinstance(item, str) and item.isidentifier():
                mentions.add(item)
    own = parameters | stored if isinstance(node, _Function) else parameters
    return Definition(
        line=node.lineno, text=" ".join(outline), uses=sorted(read - own), mentions=sorted(mentions)
    )


def does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name in ("NotImplementedError", "NotImplemented")
        case ast.FunctionDef(body=body):  # a method
            return all(map(does_nothing, body))
    return False
