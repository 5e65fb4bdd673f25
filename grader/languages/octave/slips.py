"""What students get wrong in Octave. The tables are read as `Dialect` says."""

from grader.edits.candidates import ADDED, REPLACED, TERM, USUAL, VARIABLE
from grader.edits.tree import Dialect
from grader.languages.octave.tree import block, parse

_OPERATORS = [
    *("+ - * /", "+ - .* ./", "* .*", "/ ./ \\", "^ .^", "* ^", ".* .^"),
    *("< <= > >=", "== ~=", "!= ==", "~= > <", "&& & || |", "= += -= *= /="),
]
_FUNCTIONS = [
    "sum mean prod max",
    "mean median mode",
    "log log2 log10 exp",
    "max min",
    "sort unique",
    "any all",
    "var std mean",
    "zeros ones eye",
    "floor ceil round",
    "sqrt abs",
    "length numel rows columns",
    "size numel rows columns",
    "inv pinv transpose",
    "cumsum diff",
    "gamma gammaln",
    "horzcat vertcat",
]
_OPTIONS = {
    "sum mean prod any all cumsum size mode zeros ones": "1 ; 2",
    "var std": "1 ; 0 ; 1, 1",
    "max min": "[], 1 ; [], 2 ; 0",
    "sort": "'descend'",
}
_USUAL = """
    break -> continue
    continue -> break
    A = B -> A += B
    A * B -> A .* B
    A / B -> A ./ B
    A ^ B -> A .^ B
    2:A ; 0:A ; 1:A - 1 -> 1:A
    length(A) -> rows(A) ; columns(A)
"""
_REPLACED = """
    A + B ; A - B ; A * B ; A / B ; A .* B ; A ./ B ; A ^ B ; A .^ B ; A && B ; A || B -> A ; B
    A & B ; A | B -> A ; B
    A - B -> B - A
    A / B -> B / A
    A ./ B -> B ./ A
    A ^ B -> B ^ A
    A * B ; A .* B -> B * A ; A' * B ; A * B'
    -A ; ~A ; !A ; A' ; A(B) ; A(:) -> A
    A == B -> strcmp(A, B) ; abs(A - B) < 1e-9
    A ~= B ; A != B -> abs(A - B) > 1e-9
    isequal(A, B) -> norm(A - B) < 1e-9
    true -> false
    false -> true
    return -> continue ; break
    A = B -> A = A && B ; A = A || B
    A:B -> (A:B)' ; A:B + 1 ; A:B - 1 ; A - 1:B - 1 ; A + 1:B + 1
    size(A, B) -> numel(A)
    length(A) ; numel(A) -> sum(A)
    A(B) -> A * B ; A(B, :) ; A(:, B) ; A(B, 2) ; A{B} ; A(B - 1) ; A(B + 1) ; A(1:B)
    A{B} -> A(B)
    A(B, :) ; A(:, B) -> A(B)
    A(2:end) -> A(1:end - 1)
    A(1:end - 1) -> A(2:end)
    [A, B] -> [A, B] ; [A; B] ; A ; B
    log(prod(A)) -> sum(log(A))
    log(sum(A)) -> sum(log(A))
    prod(A) -> sum(log(A))
    log(A * B) -> log(A) + log(B)
    log(A ^ B * C ^ D) -> B * log(A) + D * log(C)
    log(factorial(A)) -> gammaln(A + 1)
    1 - log(A) -> log(1 - A)
"""
_ADDED = """
    A -> -A ; 1 - A ; A + 1 ; A - 1 ; A * 2 ; A / 2 ; A .^ 2 ; 1 ./ A ; A' ; A / sum(A(:))
    A -> A(:) ; A(1) ; A(2:end) ; A(1:end - 1) ; A(A > 0) ; flip(A) ; max(A, 0)
    A -> sqrt(A) ; log(A) ; exp(A) ; abs(A) ; sum(A) ; sum(A, 2) ; mean(A) ; A == 1
    A -> unique(A) ; diff(A) ; diag(A) ; [ones(rows(A), 1), A]
    R -> R > 0 ; R >= 0.5 ; numel(R) ; all(R) ; R(:, 2:end) ; R - 2
    S -> V = S
    I -> I + 1 ; I - 1 ; 3 - I ; ~I ; flip(I)
    Q -> ~Q ; all(Q(:)) ; any(Q(:)) ; 2 - Q
    log(A) -> log(A + (A == 0))
    log2(A) -> log2(A + (A == 0))
"""
_VARIABLE = """
    A -> N ; A .* V ; A ./ V ; A * N ; A / N ; A(V) ; V(A) ; A(1:V, :) ; A + M ; A - M
    I -> V ; N ; V(I)
    R -> V ; F(R)
"""
_TERM = """
    A -> V ; V .^ 2 ; A + V ; A - V ; A .* (1 - V) ; A / sum(V) ; A .* sign(V) ; A * eye(N)
    I -> V(1) ; V - 1 ; I * N ; I * V ; E
    R -> F(V) ; sum(V, 1) ; sum(V, 2) ; R + sum(V) ; R + log(V) ; R + V(1) ; R * V
    Q -> Q && V ; Q && V > 0
    A -> E ; A .* E ; A ./ E ; A + E ; F(A)
"""
DIALECT = Dialect(
    parse,
    block,
    _OPERATORS,
    _FUNCTIONS,
    _OPTIONS,
    {USUAL: _USUAL, REPLACED: _REPLACED, ADDED: _ADDED, VARIABLE: _VARIABLE, TERM: _TERM},
    sizes=["rows(V)", "columns(V)"],
    library=lambda _: "",
)
