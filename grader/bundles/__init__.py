"""What leaves the course: the handout for students, and the uploads for platforms."""

import json
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader(__name__),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["quoted"] = partial(json.dumps, ensure_ascii=False)


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values).encode()
