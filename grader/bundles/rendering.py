"""The files of a handout or a bundle that are made from a template."""

import json
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("grader.bundles"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["quoted"] = partial(json.dumps, ensure_ascii=False)


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values).encode()
