"""What students download. Every file in it is named here, so nothing private comes by accident."""

import tempfile
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import structs

from grader.assignment import data, suite
from grader.assignment.suite import Suite
from grader.bundles.engine import engine_wheel
from grader.bundles.handout import public
from grader.freezing import store
from grader.selfcheck.unpacked import CHECKS, lacking, starting_files

_STATEMENT, _EXPERIMENTS, _DATA_READER = "statement.md", "experiments.py", "data.py"
_TEMPLATES = Environment(
    loader=PackageLoader(__name__),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


class Handout:
    def __init__(self, folder: Path, given: Path | None = None) -> None:
        self.folder, self._given = folder, given
        self.suite = _with_public_mistakes(suite.load(store.public(folder, given)))
        self.top = f"{self.suite.name}-handout"  # not NAME, which a hand-in unpacks to

    def texts(self) -> dict[str, bytes]:
        """What students read and fill in."""
        files = {"README.md": self._rendered("README.md"), **self._copied(_STATEMENT)}
        return files | starting_files(self.suite)

    def files(self) -> dict[str, bytes]:
        """Everything, by its path inside the top folder."""
        scripts = self._copied(_EXPERIMENTS, _DATA_READER)
        for name, script in scripts.items():
            public.require_self_contained(self.folder / name, script, beside=scripts)
        wheel, engine = engine_wheel()
        needs = [f"./{CHECKS}/{wheel}", *self._distributions()]
        checks = public.checks(self.folder, self.suite)
        checks |= {wheel: engine, "requirements.txt": "\n".join([*needs, ""]).encode()}
        return {
            **self.texts(),
            **scripts,
            **self._data(),
            "install.py": self._rendered("install.py"),
            f"test_{self.suite.name.replace('.', '_')}.py": self._rendered("test.py"),
            **{f"{CHECKS}/{name}": content for name, content in checks.items()},
        }

    def _copied(self, *names: str) -> dict[str, bytes]:
        paths = [self.folder / name for name in names]
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    def _data(self) -> dict[str, bytes]:
        config = self.suite.config
        if not config.data:
            return {}
        with tempfile.TemporaryDirectory() as scratch:
            path = data.provide(self.folder, config, self._given, Path(scratch))
            return {config.data: path.read_bytes()}

    def _distributions(self) -> list[str]:
        """What pip calls the allowed packages: scikit-learn, for sklearn."""
        known = metadata.packages_distributions()
        names = {name for package in self.suite.config.packages for name in known.get(package, [])}
        return sorted(names | ({"matplotlib"} if self._copied(_EXPERIMENTS) else set()))

    def _rendered(self, template: str) -> bytes:
        config = self.suite.config
        questions = [question for question in config.questions if question.functions]
        text = _TEMPLATES.get_template(f"{template}.jinja").render(
            name=self.suite.name,
            top=self.top,
            config=config,
            synthetic=data.chosen(self.folder, config, self._given) is None,
            octave=not lacking(self.suite, "octave"),
            statement=bool(self._copied(_STATEMENT)),
            experiments=bool(self._copied(_EXPERIMENTS)),
            written=any(question.manual for question in config.questions),
            questions=questions,
            example=next((question for question in questions if not question.provided), None),
        )
        return text.encode()


def _with_public_mistakes(frozen: Suite) -> Suite:
    """A mistake that no public case shows cannot be named, and its hint might tell the answer."""
    shown = [m for m in frozen.mistakes if any(variant.fails for variant in m.variants)]
    return structs.replace(frozen, mistakes=shown)
