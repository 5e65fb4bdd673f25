"""The packages that a bundle needs, at the versions that drew its cases."""

from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

_ENGINE = "mlgrader"  # it travels in the bundle
_THERE = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "extra": ""}


def requirements(modules: Iterable[str]) -> list[str]:
    """For the engine and these top-level modules, with all that they need on Linux."""
    known = metadata.packages_distributions()
    waiting = [Requirement(n) for n in [_ENGINE, *(n for m in modules for n in known.get(m, []))]]
    pins: dict[str, str] = {}
    while waiting:
        need = waiting.pop()
        if (name := canonicalize_name(need.name)) in pins:
            continue
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:  # only Linux needs it, and this is not Linux
            pins[name] = f"{name}{need.specifier}"
            continue
        pins[name] = f"{name}=={Version(distribution.version).public}"
        needs = map(Requirement, distribution.requires or [])
        waiting += [n for n in needs if not n.marker or n.marker.evaluate(_THERE)]
    return [pin for name, pin in sorted(pins.items()) if name != _ENGINE]
