"""What students get wrong in Python. The tables are read as `Dialect` says."""

from grader.edits.candidates import ADDED, REPLACED, TERM, USUAL, VARIABLE
from grader.edits.tree import Dialect
from grader.languages.python.tree import block, library, parse

_OPERATORS = [
    "+ - * /",
    "/ //",
    "* @",
    "* ** ^",
    "< <= > >=",
    "== !=",
    "!= > <",
    "and or",
    "& |",
    "= += -= *= /=",
]
_FUNCTIONS = [
    "sum mean prod max len count_nonzero",
    "mean median average",
    "log log2 log10 log1p exp",
    "max min maximum minimum",
    "argmax argmin max min",
    "argsort sort sorted unique",
    "set unique sorted",
    "any all bool",
    "var std mean",
    "zeros ones empty eye",
    "zeros_like ones_like",
    "floor ceil round",
    "int float round",
    "sqrt square abs",
    "dot outer multiply matmul",
    "inv pinv transpose",
    "vstack hstack column_stack stack concatenate array",
    "append extend",
    "array_equal allclose isclose",
    "cumsum diff",
    "range arange",
    "pdf logpdf",
    "pmf logpmf",
    "comb perm",
    "gamma gammaln",
    "factorial gammaln",
    "keys values items",
    "sigmoid tanh relu softmax log_softmax",
]
_OPTIONS = {
    "sum mean prod max min amax amin argmax argmin any all var std norm logsumexp cumsum diff flip "
    "concatenate stack sort argsort": "axis=0 ; axis=1 ; keepdims=True ; axis=1, keepdims=True",
    "var std cov": "ddof=0 ; ddof=1",
    "sort sorted": "reverse=True",
    "max min sort sorted": "key=V.get ; key=lambda each: each[1]",
    "zeros ones zeros_like ones_like empty_like full array asarray": "dtype=float ; dtype=int",
    "allclose isclose": "atol=1e-9 ; rtol=0 ; atol=0",
    "bincount": "minlength=2",
    "log": "2",
    "enumerate": "1",
}
_USUAL = """
    break -> continue
    continue -> break
    A = B -> A += B
    A // B -> A / B
    range(1, A) ; range(A - 1) -> range(A)
"""
_REPLACED = """
    A + B ; A - B ; A * B ; A / B ; A ** B ; A @ B ; A and B ; A or B ; A & B ; A | B -> A ; B
    A - B -> B - A
    A / B -> B / A
    A ** B -> B ** A
    A @ B -> B @ A ; A.T @ B ; A @ B.T
    A * B -> np.outer(A, B) ; np.dot(A, B)
    A + B -> list(A) + list(B) ; B + A
    -A ; ~A ; not A ; A.T ; A[B] ; A[B:] ; A[:B] -> A
    A ** -1 ; 1 / A -> np.linalg.inv(A)
    A == B -> np.allclose(A, B) ; np.isclose(A, B)
    A != B -> not np.allclose(A, B) ; ~np.isclose(A, B)
    isclose(A, B) ; allclose(A, B) -> A == B
    A if B else C -> C if B else A ; np.where(B, A, C) ; A ; C
    True -> False
    False -> True
    break ; continue -> pass
    return A -> continue ; break
    print(A) -> return A
    print(A, B) -> return B ; return A, B
    print(A, B, C, D) -> return B, D
    A = B -> A = A and B ; A = A or B
    A(B) -> A * B ; A[B]
    len(A) -> A.shape[1] ; A.size ; np.sum(A) ; len(A[0]) ; A.shape[-1]
    len(A.shape) ; A.ndim -> len(A) ; A.shape[-1]
    A.size ; A.shape -> len(A) ; A.shape[1] ; np.sum(A)
    A.shape[B] -> A.size
    range(A) -> range(1, A) ; range(A - 1) ; range(A + 1) ; range(1, A + 1)
    range(A, B) -> range(A, B + 1) ; range(A, B - 1) ; range(A - 1, B - 1) ; range(A + 1, B + 1)
    arange(A) -> np.arange(1, A + 1)
    arange(A, B) -> np.arange(A - 1, B - 1)
    A[B] -> A.pop(B) ; A[:, B] ; A[B - 1] ; A[B + 1] ; A[int(B)] ; A[:B] ; A[B:]
    A[:, B] -> A[B]
    A[B, :] -> A[:, B]
    A[B:] -> A[:B] ; A[:-B]
    A[:B] -> A[B:] ; A[-B:] ; A[:B + 1] ; A[:B - 1]
    A[-B:] -> A[:B]
    A[:-B] -> A[B:]
    A[B:C] -> A[:C] ; A[B:]
    A[::-1] -> A
    log(prod(A)) -> np.sum(np.log(A))
    log(prod(A, axis=B)) -> np.sum(np.log(A), axis=B)
    log(sum(A)) -> np.sum(np.log(A))
    sum(log(A)) -> np.log(np.sum(A))
    prod(A) -> np.sum(np.log(A))
    log(A * B) -> np.log(A) + np.log(B)
    log(A ** B) -> B * np.log(A)
    log(A ** B * C ** D) -> B * np.log(A) + D * np.log(C)
    A * log(B) + C * log(D) -> np.log(A * B + C * D)
    log(A) -> __import__("math").log(A)
    log(factorial(A)) -> __import__("math").lgamma(A + 1)
    1 - log(A) -> np.log(1 - A)
    ravel(A) ; flatten(A) -> A.sum(axis=0) ; A.sum(axis=1)
    list(set(A)) -> sorted(set(A))
    {A, B} -> (A, B)
    {A for B in C} -> [A for B in C]
    {A for B in C if D} -> [A for B in C if D]
    A = B = C -> A, B = C, C
    reshape(A, B, C) -> A.T
    reshape(A, B, C, D) -> np.moveaxis(A, -1, 0)
    [A] * B -> [A for _ in range(B)]
"""
_ADDED = """
    A -> -A ; 1 - A ; A + 1 ; A - 1 ; A * 2 ; A / 2 ; A ** 2 ; 1 / A ; A.T ; A / np.sum(A)
    A -> A[0] ; A[1:] ; A[:-1] ; A[::-1] ; A[A > 0] ; A[:, None] ; np.maximum(A, 0)
    A -> np.sqrt(A) ; np.log(A) ; np.exp(A) ; abs(A) ; np.sum(A) ; np.mean(A) ; np.sum(A, axis=0)
    A -> np.sum(A, axis=1) ; int(A) ; list(A) ; np.array(A) ; A.astype(int) ; np.ravel(A)
    A -> A == 1 ; np.unique(A) ; np.diff(A) ; np.diag(A) ; np.column_stack([np.ones(len(A)), A])
    R -> R > 0 ; R >= 0.5 ; len(R) ; R[1] ; np.all(R) ; list(zip(*R)) ; np.moveaxis(R, -1, 0)
    R -> [each[0] for each in R] ; [each[1] for each in R] ; R[:, 0] ; R[:, 1:] ; R - 2
    R -> [R] ; np.copy(R)
    S -> V = S ; return S
    I -> I + 1 ; I - 1 ; 1 - I ; int(I) ; ~I ; I[::-1] ; I.astype(int)
    Q -> not Q ; np.all(Q) ; np.any(Q) ; Q is not None ; np.where(Q, 1, 2)
    [A for B in C] -> [A for B in C if B > 0] ; [A for B in C if np.any(B)]
    (A for B in C) -> (A for B in C if B > 0) ; (A for B in C if np.any(B))
    log(A) -> np.log(np.where(A > 0, A, 1))
    log2(A) -> np.log2(np.where(A > 0, A, 1))
    A += B -> A += B if V != 0 else 0 ; A[0] += B
    A -= B -> A -= B if V != 0 else 0
"""
_VARIABLE = """
    A -> N ; A * V ; A / V ; A * N ; A / N ; A[V] ; V[A] ; A[:V] ; A + M ; A - M
    I -> V ; N ; V[I]
    R -> V ; range(N) ; F(R)
    A[B] -> A.get(B, V)
    A = B -> A[V] = B
    A = B -> return B
"""
_TERM = """
    A -> V ; V ** 2 ; A + V ; A - V ; A * (1 - V) ; A / np.sum(V) ; A * np.sign(V) ; A * np.eye(N)
    I -> V[0] ; V - 1 ; I * N ; I * V ; E
    R -> F(V) ; np.sum(V, axis=0) ; np.sum(V, axis=1) ; R + np.sum(V) ; R + np.log(V) ; R + V[0]
    Q -> Q and V ; Q and V > 0
    A -> E ; A * E ; A / E ; A + E ; F(A)
"""
DIALECT = Dialect(
    parse,
    block,
    _OPERATORS,
    _FUNCTIONS,
    _OPTIONS,
    {USUAL: _USUAL, REPLACED: _REPLACED, ADDED: _ADDED, VARIABLE: _VARIABLE, TERM: _TERM},
    sizes=["len(V)", "V.shape[1]"],
    library=library,
)
