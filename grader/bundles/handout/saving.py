"""Writing a handout, and never over somebody's work."""

import tarfile
from pathlib import Path

from grader.bundles.handout import Handout
from grader.errors import InputError
from grader.files import tar_of, write_atomically
from grader.languages.known import LANGUAGES
from grader.selfcheck.unpacked import CHECKS


def as_tar(handout: Handout, out: Path) -> Path:
    path = _outside(handout, out / f"{handout.suite.name}.tar")
    if path.exists() and not _is_handout(path, handout.top):
        raise InputError(
            f"{path} exists and is not a handout, so it may be somebody's work. Move it, or "
            "choose another --out."
        )
    files = {f"{handout.top}/{name}": content for name, content in handout.files().items()}
    _publish(path, tar_of(files))
    return path


def as_text(handout: Handout, out: Path) -> Path:
    """The copy that a course's repository keeps, for people to read."""
    top, texts = _outside(handout, out / handout.suite.name), handout.texts()
    for name in texts:
        if (top / name).is_file() and _is_filled_in(handout, top / name):
            raise InputError(
                f"{top / name} holds somebody's work. Move it, or choose another --out."
            )
    for name, content in texts.items():
        _publish(top / name, content)
    return top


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


def _is_filled_in(handout: Handout, path: Path) -> bool:
    asked = {name for name, function in handout.suite.functions.items() if not function.provided}
    sources = [language.read(path.name, path.read_bytes()) for language in LANGUAGES.values()]
    return any(
        name in asked and not definition.stub
        for source in filter(None, sources)
        for name, definition in source.definitions.items()
    )


def _publish(path: Path, content: bytes) -> None:
    write_atomically(path, content)
    path.chmod(0o644)  # unlike results, it is meant for everyone
