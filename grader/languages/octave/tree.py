"""A student's Octave as blocks and trees, for editing. What is not understood is left alone."""

from contextlib import suppress
from itertools import pairwise

from grader.edits.tree import TIGHTEST, Block, Is, Node
from grader.languages.octave.reading import outline, routines
from grader.languages.octave.tokens import CLOSERS, OPENERS, Statement, Token, statements

# From the loosest to the tightest. A sign before an operand binds more loosely than a power.
_LEVELS = ["||", "&&", "|", "&", "< <= == != ~= >= >", ":", "+ -", "* / \\ .* ./ .\\", "", "^ .^"]
_BINDS = {sign: binds for binds, level in enumerate(_LEVELS, 1) for sign in level.split()}
_PREFIX = _LEVELS.index("") + 1
_ASSIGNING = {"=", "+=", "-=", "*=", "/="}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_KINDS = {"function": Is.DEFINITION} | dict.fromkeys(["for", "parfor", "while", "do"], Is.LOOP)
_CHANGES_FILES = {"copyfile", "delete", "fopen", "movefile", "rename", "rmdir", "save", "unlink"}
_CLAUSES = {"else", "elseif", "case", "otherwise", "catch", "unwind_protect_cleanup"}


def block(path: str, code: str, name: str, line: int) -> Block | None:
    found = routines(path, outline(code))
    # Their name for it may be in another letter case.
    routine = found.get(name)
    if not routine or routine.line != line:
        routine = next(each for each in found.values() if each.line == line)
    # A self-check is not confined, and an edit could aim one of these at another file.
    if routine.words & _CHANGES_FILES:
        return None
    return Block(path, routine.line, routine.called(routine.name).code + "\n")


def parse(text: str) -> Node:
    parts = [_joined(statement) for statement in statements(text)]
    variables = {name for statement in parts for name in _set_by(statement)}
    # Each open block: its first token, its finished parts, and the statements of its latest body.
    blocks: list[tuple[Token, list[Node], list[Node]]] = [(Token("sign", "", 0), [], [])]
    for statement in parts:
        first, reader = statement[0], _Reader(statement, variables)
        word = first.text if first.kind == "keyword" else ""
        if word in OPENERS:
            blocks.append((first, [], []))
        elif word in CLOSERS | _CLAUSES and blocks[1:]:
            blocks[-1][1].append(_body(blocks[-1][2], first.start))
            blocks[-1][2].clear()
        header, simple = reader.statement()
        blocks[-1][1].extend(header)
        if word in CLOSERS and blocks[1:]:
            opener, inside, _ = blocks.pop()
            kind = _KINDS.get(opener.text, Is.BRANCH)
            simple = [Node(kind, opener.text, opener.start, statement[-1].end, inside)]
        blocks[-1][2].extend(simple)
    if blocks[1:]:
        raise SyntaxError("a block has no end")
    return _body(blocks[0][2], 0)


def _body(parts: list[Node], at: int) -> Node:
    start, end = (parts[0].start, parts[-1].end) if parts else (at, at)
    return Node(Is.BODY, "", start, end, parts[:])


def _joined(statement: Statement) -> Statement:
    """With `.*`, `&&`, `1e-9` and `.5` each as one token."""
    tokens = statement[:1]
    for token in statement[1:]:
        last = tokens[-1]
        both = last.text + token.text if last.end == token.start else ""
        if both in _BINDS.keys() | _ASSIGNING:
            tokens[-1] = Token("sign", both, last.start)
        elif last.kind == "number" and both.endswith((".*", "./", ".^")):
            tokens[-1:] = [
                last._replace(text=last.text[:-1]),
                Token("sign", both[-2:], last.end - 1),
            ]
        elif (last.kind == "number" or last.text == ".") and _is_number(both + "0"):
            tokens[-1] = Token("number", both, last.start)
        else:
            tokens.append(token)
    return tokens


def _is_number(text: str) -> bool:
    with suppress(ValueError):
        return text != "0" and float(text) is not None
    return False


def _set_by(statement: Statement) -> list[str]:
    texts = [token.text for token in statement]
    if texts[0] in ("function", "global", "persistent"):
        return [a.text for a, b in pairwise([*statement, statement[0]]) if b.text != "("]
    left = next((statement[:at] for at, text in enumerate(texts) if text in _ASSIGNING), [])
    names = [token.text for token in left if token.kind == "name"]
    lambdas = (texts[at:] for at, pair in enumerate(pairwise(texts)) if pair == ("@", "("))
    parameters = [text for rest in lambdas if ")" in rest for text in rest[: rest.index(")")]]
    return (names if texts[0] == "[" else names[:1]) + parameters


class _Reader:
    """Of one statement. Its methods raise SyntaxError."""

    def __init__(self, tokens: Statement, variables: set[str]) -> None:
        self._tokens, self._variables, self._at = tokens, variables, 0
        self._open: list[str] = []

    def statement(self) -> tuple[list[Node], list[Node]]:
        """What heads a block, and a statement that holds none. One line may have both."""
        first, header = self._tokens[0], []
        with suppress(SyntaxError):
            if first.kind == "keyword":
                self._take()
                if first.text in ("break", "continue", "return"):
                    return [], [Node(Is.STATEMENT, first.text, first.start, first.end)]
                if first.text == "function":
                    return self._signature(), []
                if first.text in ("for", "parfor"):
                    self._at += self._next() == "("
                    header = self._simple().parts
                    self._at += self._next() == ")"
                elif first.text in ("if", "elseif", "while", "until", "switch", "case"):
                    header = [self._expression()]
            return header, [self._simple()] if self._next() else []
        return header, []

    def _signature(self) -> list[Node]:
        """The outputs, as a list that may be in the wrong order, and then the parameters."""
        outputs = [self._set(self._primary())] if self._next() == "[" else []
        texts = [token.text for token in self._tokens]
        inside = self._tokens[texts.index("(") :] if "(" in texts else []
        return outputs + [_leaf(Is.TARGET, token) for token in inside if token.kind == "name"]

    def _simple(self) -> Node:
        left = self._expression()
        if self._next() not in _ASSIGNING:
            return Node(Is.STATEMENT, "", left.start, left.end, [left])
        sign, right = self._take().text, self._expression()
        return Node(Is.ASSIGNMENT, sign, left.start, right.end, [self._set(left), right])

    def _set(self, node: Node) -> Node:
        node.is_set = True
        if node.kind is Is.NAME:
            node.kind = Is.TARGET
        for part in node.parts if node.kind is Is.LIST else node.parts[:1]:
            self._set(part)
        return node

    def _expression(self, least: int = 0) -> Node:
        left = self._prefixed()
        while (binds := _BINDS.get(self._next(), -1)) >= least and not self._starts_an_item():
            sign, right = self._take().text, self._expression(binds + 1)
            left.needs, right.needs = binds, binds + 1
            left = Node(Is.BINARY, sign, left.start, right.end, [left, right], binds)
        return left

    def _prefixed(self) -> Node:
        if self._next() in ("-", "+", "!", "~") and self._next(1) not in (",", "]"):
            sign, operand = self._take(), self._expression(_PREFIX)
            operand.needs = _PREFIX
            return Node(Is.UNARY, sign.text, sign.start, operand.end, [operand], _PREFIX)
        node = self._primary()
        while self._next() in ("'", ".'", "(", "{", ".") and not self._starts_an_item():
            node.needs, sign = TIGHTEST, self._take()
            if sign.text not in _CLOSING:
                last = self._take() if sign.text == "." else sign
                node = Node(Is.VALUE, f".{last.text}", node.start, last.end, [node])
                continue
            items, end = self._items(sign.text)
            name = node.label if node.kind is Is.NAME else ""
            # In a rule, a capital letter stands for something.
            if name and name not in self._variables and not (name.isupper() and len(name) == 1):
                node.kind = Is.WORD
            kind = Is.CALL if node.kind is Is.WORD else Is.INDEX
            node = Node(kind, sign.text, node.start, end, [node, *items])
        return node

    def _primary(self) -> Node:
        token = self._take()
        if token.text in _CLOSING:
            items, end = self._items(token.text)
            kind = Is.BRACKETS if token.text == "(" and len(items) == 1 else Is.LIST
            return Node(kind, token.text, token.start, end, items)
        if token.text == "@":
            head = self._primary()
            parts = [self._set(head.bare), self._expression()] if head.label == "(" else []
            return Node(Is.OTHER, "@", token.start, [head, *parts][-1].end, parts, binds=0)
        if token.kind == "number" and _is_number(token.text + "0"):
            return Node(Is.NUMBER, f"{float(token.text):.12g}", token.start, token.end)
        if token.text in ("end", "true", "false", "pi", "Inf", "inf", "NaN"):
            return _leaf(Is.VALUE, token)
        kinds = {"name": Is.NAME, "string": Is.STRING, "number": Is.OTHER}
        if kind := kinds.get(token.kind) or {":": Is.SLICE, "~": Is.OTHER}.get(token.text):  # type: ignore[assignment]
            return _leaf(kind, token)
        raise SyntaxError(token.text)

    def _items(self, opening: str) -> tuple[list[Node], int]:
        items = []
        self._open.append(opening)
        while self._next() != _CLOSING[opening]:
            if self._next() in (",", ";", "\n"):
                self._take()
            else:
                items.append(self._expression())
        self._open.pop()
        return items, self._take().end

    def _starts_an_item(self) -> bool:
        """In square brackets, a space may part two items: `[a -b]`, `[a (b)]`."""
        before, token, *after = self._tokens[self._at - 1 : self._at + 2]
        if self._open[-1:] not in (["["], ["{"]) or before.end == token.start:
            return False
        is_sign = token.text in ("+", "-") and bool(after) and after[0].start == token.end
        return is_sign or token.text in _CLOSING

    def _next(self, ahead: int = 0) -> str:
        at = self._at + ahead
        return self._tokens[at].text if at < len(self._tokens) else ""

    def _take(self) -> Token:
        if not self._next():
            raise SyntaxError("it ends too soon")
        self._at += 1
        return self._tokens[self._at - 1]


def _leaf(kind: Is, token: Token) -> Node:
    return Node(kind, token.text, token.start, token.end, is_set=kind is Is.TARGET)
