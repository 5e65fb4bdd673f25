"""What students download. Every file in it is named here, so nothing private comes by accident."""

import tarfile
import tempfile
from pathlib import Path

from msgspec import structs

from grader.assignment import data, suite
from grader.assignment.suite import Suite
from grader.bundles import engine, public_checks, student_install
from grader.bundles.rendering import render
from grader.bundles.student_install import EXPERIMENTS
from grader.errors import InputError
from grader.files import files_in, publish, tar_of
from grader.freezing import store
from grader.intake import kinds
from grader.scoring.grader import program_in
from grader.selfcheck.unpacked import CHECKS, offered, starting_files, stubs

_STATEMENT, _DATA_READER = "statement.md", "data.py"


class Handout:
    def __init__(self, folder: Path, given: Path | None = None) -> None:
        self.folder, self._given = folder, given
        self.suite = _with_public_mistakes(suite.load(store.public(folder, given)))
        self.top = f"{self.suite.name}-handout"  # not NAME, which a hand-in unpacks to

    def left_out(self) -> list[str]:
        """The public checks that have no case but the graded ones."""
        graded, kept = suite.load(store.graded(self.folder, self._given)), self.suite.points
        return [
            check.name for check in graded.checks if check.options.public and check.id not in kept
        ]

    def texts(self) -> dict[str, bytes]:
        """What students read and fill in."""
        files = {"README.md": self._rendered("README.md"), **self._copied(_STATEMENT)}
        return files | starting_files(self.suite)

    def files(self) -> dict[str, bytes]:
        """Everything, by its path inside the top folder."""
        scripts = self._copied(EXPERIMENTS, _DATA_READER)
        for name, script in scripts.items():
            public_checks.require_self_contained(self.folder / name, script, beside=scripts)
        checks = public_checks.files(self.folder, self.suite)
        install = student_install.plan(self.suite.config.packages, checks | scripts)
        wheel, content = engine.wheel()
        needs = [f"./{CHECKS}/{wheel}", *install.assignment]
        checks |= {wheel: content, "requirements.txt": "\n".join([*needs, ""]).encode()}
        return {
            **self.texts(),
            **scripts,
            **self._data(),
            "install.py": render("install.py", install=install),
            f"test_{self.suite.name.replace('.', '_')}.py": self._rendered("test.py"),
            **{f"{CHECKS}/{name}": content for name, content in checks.items()},
        }

    def save_tar(self, out: Path) -> Path:
        path = _outside(self, out / f"{self.suite.name}.tar")
        if path.exists() and not _is_handout(path, self.top):
            raise InputError(
                f"{path} exists and is not a handout, so it may be somebody's work. Move it, or "
                "choose another --out."
            )
        files = {f"{self.top}/{name}": content for name, content in self.files().items()}
        publish(path, tar_of(files))
        return path

    def save_text(self, out: Path) -> Path:
        """The copy that a course's repository keeps, for people to read."""
        top, texts = _outside(self, out / self.suite.name), self.texts()
        if _is_filled_in(self, top):
            raise InputError(f"{top} holds somebody's work. Move it, or choose another --out.")
        for name, content in texts.items():
            publish(top / name, content)
        return top

    def _copied(self, *names: str) -> dict[str, bytes]:
        paths = [self.folder / name for name in names]
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    def _data(self) -> dict[str, bytes]:
        config = self.suite.config
        if not config.data:
            return {}
        with tempfile.TemporaryDirectory() as scratch:
            path = data.provide(self.folder, config, self._given, Path(scratch))
            # A script that leaves variables reads it from its own folder.
            return {f"{self.suite.name}/" * bool(config.variables) + config.data: path.read_bytes()}

    def _rendered(self, template: str) -> bytes:
        config = self.suite.config
        questions = [question for question in config.questions if question.names]
        return render(
            template,
            name=self.suite.name,
            top=self.top,
            config=config,
            synthetic=data.chosen(self.folder, config, self._given) is None,
            python="python" in offered(self.suite),
            octave="octave" in offered(self.suite),
            starter=bool(self.suite.course.starter),
            files=[*stubs(self.suite, "python")],
            statement=bool(self._copied(_STATEMENT)),
            experiments=bool(self._copied(EXPERIMENTS)),
            written=any(question.manual for question in config.questions),
            questions=questions,
            example=next((question for question in questions if not question.provided), None),
        )


def _with_public_mistakes(frozen: Suite) -> Suite:
    """A mistake that no public case shows cannot be named, and its hint might tell the answer."""
    shown = [m for m in frozen.mistakes if any(variant.fails for variant in m.variants)]
    return structs.replace(frozen, mistakes=shown)


def _outside(handout: Handout, path: Path) -> Path:
    if path.resolve().is_relative_to(handout.folder):
        raise InputError(f"{path} is among the assignment's private files. Choose another --out.")
    if path.parent.is_file():
        raise InputError(f"{path.parent} is a file, and --out names a folder.")
    return path


def _is_handout(path: Path, top: str) -> bool:
    try:
        with tarfile.open(path) as archive:
            members = archive.getmembers()
    except (OSError, EOFError, tarfile.TarError):
        return False
    # A student's archive of their whole handout would hold its folders too, which ours never do.
    ours = all(member.isfile() and member.name.startswith(f"{top}/") for member in members)
    return ours and any(member.name.startswith(f"{top}/{CHECKS}/") for member in members)


def _is_filled_in(handout: Handout, top: Path) -> bool:
    """Whether anything that is asked for is attempted in an earlier copy of the handout."""
    files = {name: path.read_bytes() for name, path in files_in(top).items() if kinds.is_code(name)}
    try:
        program = program_in(files, handout.suite)
    except InputError:
        return bool(files)
    asked = [name for name, function in handout.suite.functions.items() if not function.provided]
    return any(name in program.defined_in for name in asked)
