"""The allowed packages: their versions, and their files, which alone a worker may read.

An editable install puts a whole checkout on `sys.path`, with its reference solutions.
"""

import inspect
import re
import sysconfig
import zoneinfo
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata, util
from pathlib import Path

from msgspec import structs
from packaging.requirements import Requirement

from grader.errors import InputError
from grader.sandbox.launch import Launch

_PARTS_OF_SCIPY = re.compile("linalg|optimize|sparse|special|stats")


def launch_for(packages: Sequence[str], code: Iterable[str]) -> Launch:
    """It loads the parts of SciPy that the code names, which take up to a second each. SciPy loads
    them on first use, so having one loaded for an earlier student changes nothing for a later."""
    launch = _launch(tuple(packages))
    if "scipy" not in importable(tuple(packages)):
        return launch
    used = {part for text in code if "scipy" in text for part in _PARTS_OF_SCIPY.findall(text)}
    return structs.replace(launch, preload=[*launch.preload, *(f"scipy.{n}" for n in sorted(used))])


@cache
def _launch(packages: tuple[str, ...]) -> Launch:
    standard = [sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED")]
    standard += zoneinfo.TZPATH  # conda has its own, and where there is none, tzdata serves
    paths = {path for package in {"numpy", "tzdata", *packages} for path in _files_of(package)}
    own = [module for package in packages for module in modules(package)]
    if "matplotlib" in importable(packages):  # first, since it is set up before it is used
        own = list(dict.fromkeys(["matplotlib", *own]))
    return Launch(
        module="grader.languages.python.worker",
        readable=sorted({*filter(None, standard), *map(str, paths)}),
        listable=sorted(
            {str(path.parent) for path in paths if path.parent.name.endswith("-packages")}
        ),
        preload=own,
        large=[module for module in own if module not in ("numpy", "scipy")],
    )


@cache
def importable(packages: tuple[str, ...]) -> list[str]:
    """The top-level modules of these, and of all that they need."""
    wanted = {*packages, *["numpy"] * ("torch" in packages)}  # which it uses, and does not list
    return _module_names(path for package in wanted for path in _files_of(package))


@cache
def modules(package: str) -> list[str]:
    """What it is imported by. It may be listed by that name, or by the one that pip knows."""
    if package.isidentifier() and util.find_spec(package):
        return [package]
    with suppress(metadata.PackageNotFoundError, ValueError):
        names = _module_names(_tops(metadata.distribution(package)))
        if found := [name for name in names if name[0] != "_"]:
            return found
    raise InputError(
        f"assignment.toml allows the package {package}, which is not installed. Install it where "
        "the grader is."
    )


def version(package: str) -> str | None:
    """None where no number says what its code is: it has none, or is installed from a folder."""
    found = distributions(package)
    if not found or any(map(_is_from_a_folder, found)):
        return None
    return ", ".join(distribution.version for distribution in found)


def locations(package: str) -> list[Path]:
    """Its own folders, or its one file."""
    specs = filter(None, map(util.find_spec, modules(package)))
    places = [place for s in specs for place in s.submodule_search_locations or [s.origin or ""]]
    return [*filter(Path.exists, map(Path, places))]


def _is_from_a_folder(distribution: metadata.Distribution) -> bool:
    # Conda builds every package from a folder, and its versions can be trusted.
    by_conda = "conda" in (distribution.read_text("INSTALLER") or "")
    in_place = distribution.read_text("RECORD") is None  # an .egg-info beside its source
    return not by_conda and (
        in_place or "dir_info" in (distribution.read_text("direct_url.json") or "")
    )


@cache
def _files_of(package: str) -> list[Path]:
    names = [distribution.name for distribution in distributions(package)]
    return [*locations(package), *_with_requirements(names)]


def distributions(package: str) -> list[metadata.Distribution]:
    try:
        return [metadata.distribution(package)]
    except metadata.PackageNotFoundError:  # imported by another name, as sklearn is
        names = sorted(metadata.packages_distributions().get(package, []))
        return [metadata.distribution(name) for name in names]


def pip_names(packages: Iterable[str]) -> list[str]:
    """What pip calls them: scikit-learn, for sklearn."""
    return sorted({found.name for package in packages for found in distributions(package)})


def _with_requirements(names: list[str]) -> Iterator[Path]:
    """The top-level files and folders of these distributions, and of all that they need."""
    seen = set(names)
    while names:
        try:
            distribution = metadata.distribution(names.pop())
        except metadata.PackageNotFoundError:
            continue
        yield from _tops(distribution)
        for need in map(Requirement, distribution.requires or []):
            if need.name not in seen and (not need.marker or need.marker.evaluate({"extra": ""})):
                seen.add(need.name)
                names.append(need.name)


def _module_names(paths: Iterable[Path]) -> list[str]:
    names = {path.name if path.is_dir() else inspect.getmodulename(path) or "" for path in paths}
    return sorted(filter(str.isidentifier, names))


def _tops(distribution: metadata.Distribution) -> Iterator[Path]:
    tops = set(re.findall(r"^\w[^/,\n]*", distribution.read_text("RECORD") or "", re.MULTILINE))
    return filter(Path.exists, (Path(str(distribution.locate_file(top))) for top in tops))
