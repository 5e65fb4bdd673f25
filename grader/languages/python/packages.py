"""Which files a Python worker may read: the allowed packages, and nothing else on the path.

An editable install puts a whole checkout on `sys.path`, with its reference solutions.
"""

import re
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib import metadata, util
from pathlib import Path

from packaging.requirements import Requirement

from grader.errors import InputError
from grader.sandbox.launch import Launch


@cache
def launch(packages: tuple[str, ...]) -> Launch:
    standard = [sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED")]
    paths = {path for package in {"numpy", *packages} for path in _files_of(package)}
    return Launch(
        module="grader.languages.python.worker",
        readable=sorted({*filter(None, standard), *map(str, paths)}),
        listable=sorted(
            {str(path.parent) for path in paths if path.parent.name.endswith("-packages")}
        ),
    )


def _files_of(package: str) -> Iterator[Path]:
    spec = util.find_spec(package)
    if spec is None:
        raise InputError(
            f"assignment.toml allows the package {package}, which is not installed. Install it, "
            "and list it by the name that is imported."
        )
    locations = spec.submodule_search_locations or [spec.origin or ""]
    yield from (Path(location) for location in locations if Path(location).exists())
    try:
        names = [metadata.distribution(package).name]
    except metadata.PackageNotFoundError:  # imported by another name, as sklearn is
        names = list(metadata.packages_distributions().get(package, []))
    yield from _with_requirements(names)


def _with_requirements(names: list[str]) -> Iterator[Path]:
    """The top-level files and folders of these distributions, and of all that they need."""
    seen = set(names)
    while names:
        try:
            distribution = metadata.distribution(names.pop())
        except metadata.PackageNotFoundError:
            continue
        tops = set(re.findall(r"^\w[^/,\n]*", distribution.read_text("RECORD") or "", re.MULTILINE))
        yield from filter(Path.exists, (Path(str(distribution.locate_file(top))) for top in tops))
        for need in map(Requirement, distribution.requires or []):
            if need.name not in seen and (not need.marker or need.marker.evaluate({"extra": ""})):
                seen.add(need.name)
                names.append(need.name)
