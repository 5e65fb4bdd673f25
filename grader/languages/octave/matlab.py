"""Telling a student that an error comes from what MATLAB has and Octave lacks."""

import re
from functools import cache
from pathlib import Path

# What to write in place of those that homework meets most.
_INSTEAD = {
    "allfinite": "all(isfinite(x(:)))",
    "anynan": "any(isnan(x(:)))",
    "betapdf": "x .^ (a - 1) .* (1 - x) .^ (b - 1) / beta(a, b)",
    "binopdf": "bincoeff(n, k) .* p .^ k .* (1 - p) .^ (n - k)",
    "categorical grp2idx findgroups": "the third output of unique",
    "clip": "min(max(x, low), high)",
    "confusionmat crosstab": "accumarray([a(:), b(:)], 1)",
    "contains": "~isempty(strfind(text, part))",
    "datasample randsample": "randi or randperm",
    "dictionary": "containers.Map",
    "dummyvar onehotencode ind2vec": "y(:) == 1:k",
    "fitlm regress": "X \\ y",
    "groupcounts histcounts tabulate": "unique and accumarray, or histc",
    "height": "size(x, 1)",
    "logsig sigmoid": "1 ./ (1 + exp(-z))",
    "maxk mink": "sort",
    "mvnpdf": "the formula, with det and \\",
    "nanmax nanmin": "max or min, which skip NaN",
    "nanmean nanstd nansum nanvar rmmissing": "x(~isnan(x))",
    "normalize": "zscore",
    "normcdf": "erfc((mu - x) ./ (sigma * sqrt(2))) / 2",
    "normpdf": "exp(-((x - mu) ./ sigma) .^ 2 / 2) ./ (sigma * sqrt(2 * pi))",
    "normrnd": "mu + sigma .* randn(m, n)",
    "pagemtimes": "a loop over the pages",
    "pdist2 knnsearch": "sum((A - b) .^ 2, 2) for each row b",
    "readmatrix readtable": "dlmread or csvread",
    "rms rmse": "sqrt(mean(x .^ 2))",
    "softmax": "exp(z) ./ sum(exp(z))",
    "string": "char arrays, with num2str or sprintf",
    "strlength": "numel",
    "sumsqr": "sumsq(x(:))",
    "table array2table": "a matrix or a struct",
    "width": "size(x, 2)",
}
_BY_NAME = {name: instead for names, instead in _INSTEAD.items() for name in names.split()}
# Octave's list lacks most of the toolboxes' models.
_TOOLBOX = re.compile(r"fit[cr][a-z]+|fit(glm|gmdist|dist)|(mnr|glm)(fit|val)|cvpartition|dlarray")
_MAY_LACK = "Your code is run by Octave, which may lack MATLAB's"
ARGUMENTS = f"{_MAY_LACK} `arguments` blocks. Delete the block, and use nargin for defaults."
# By what the line that failed holds.
_FORMS = {
    r""",\s*(['"])all\1""": "option 'all'. Write sum(x(:)) for sum(x, 'all'), and so on",
    r""",\s*(['"])(omit|include)(nan|missing)\1""": "options for NaN. Use x(~isnan(x))",
    r"""\bcum\w+\(.*(['"])reverse\1""": "option 'reverse'. Use flip before and after",
    r"\bround\((?:[^()]|\([^()]*\))*,": "round(x, n). Write round(x * 10^n) / 10^n",
    r"\w\(.*,\s*[A-Z]\w+\s*=(?!=)": "Name=value arguments. Write 'Name', value",
}


def missing_function(name: str, octave: Path) -> str:
    """`octave` is the folder that it is installed in. Nothing, for a name that is not MATLAB's."""
    if not (name in _BY_NAME or _TOOLBOX.fullmatch(name) or name in _unimplemented(octave)):
        return ""
    instead = (
        f"Use {_BY_NAME[name]}" if name in _BY_NAME else "Write it with Octave's own functions"
    )
    return (
        f"{name} is a function of MATLAB or of a toolbox. Your code is run by Octave, with no "
        f"packages, which lacks it. {instead}."
    )


def missing_form(line: str, error: str) -> str:
    """Going by the line that failed."""
    if "scalar cannot be indexed with ." in error and re.search(r"\.[A-Z][a-z]", line):
        return f"{_MAY_LACK} dot for the properties of a plot. Use set(h, 'Name', value) and get."
    found = (what for pattern, what in _FORMS.items() if re.search(pattern, line))
    return next((f"{_MAY_LACK} {what}." for what in found), "")


def is_in_arguments(line: str, function: str) -> bool:
    blocks = re.findall(r"(?ms)^[ \t]*+(arguments\b[^\n=]*+$.*?)(?:^[ \t]*+end|\Z)", function)
    return any(line.strip() in block for block in blocks)


@cache
def _unimplemented(octave: Path) -> set[str]:
    """Octave's own list. Asking it would start a process, to format the answer."""
    files = octave.glob("share/octave/*/m/help/__unimplemented__.m")
    return {name for file in files for name in re.findall(r'"(\w+)"', file.read_text("latin-1"))}
