"""The allowed packages: their versions, and their files, which alone a worker may read.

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


def version(package: str) -> str | None:
    """None where no number says what its code is: it has none, or is installed from a folder."""
    found = _distributions(package)
    if not found or any(map(_is_from_a_folder, found)):
        return None
    return ", ".join(distribution.version for distribution in found)


def locations(package: str) -> list[Path]:
    """Its own folders, or its one file."""
    spec = util.find_spec(package)
    if spec is None:
        raise InputError(
            f"assignment.toml allows the package {package}, which is not installed. Install it, "
            "and list it by the name that is imported."
        )
    return [*filter(Path.exists, map(Path, spec.submodule_search_locations or [spec.origin or ""]))]


def _is_from_a_folder(distribution: metadata.Distribution) -> bool:
    # Conda builds every package from a folder, and its versions can be trusted.
    by_conda = "conda" in (distribution.read_text("INSTALLER") or "")
    in_place = distribution.read_text("RECORD") is None  # an .egg-info beside its source
    return not by_conda and (
        in_place or "dir_info" in (distribution.read_text("direct_url.json") or "")
    )


def _files_of(package: str) -> Iterator[Path]:
    yield from locations(package)
    yield from _with_requirements([distribution.name for distribution in _distributions(package)])


def _distributions(package: str) -> list[metadata.Distribution]:
    try:
        return [metadata.distribution(package)]
    except metadata.PackageNotFoundError:  # imported by another name, as sklearn is
        names = sorted(metadata.packages_distributions().get(package, []))
        return [metadata.distribution(name) for name in names]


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
