"""The engine as a wheel, for machines that reach neither the course's repository nor a copy."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from importlib import metadata
from pathlib import Path

_WHEEL = "Wheel-Version: 1.0\nGenerator: mlgrader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The template of `grader new` holds a solution, which a course may have kept as its own.
_LEFT_OUT = re.compile(r"/\.|/__pycache__/|^grader/template/")


def engine_wheel() -> tuple[str, bytes]:
    """The file name and content of a wheel of the running code, however that was installed."""
    distribution = metadata.distribution("mlgrader")
    stem = f"mlgrader-{distribution.version}"
    # Only the headers: the rest is the course's own README.
    headers = (distribution.read_text("METADATA") or "").partition("\n\n")[0].rstrip()
    files = _package() | {
        f"{stem}.dist-info/METADATA": f"{headers}\n".encode(),
        f"{stem}.dist-info/WHEEL": _WHEEL.encode(),
        f"{stem}.dist-info/entry_points.txt": (
            distribution.read_text("entry_points.txt") or ""
        ).encode(),
    }
    record = f"{stem}.dist-info/RECORD"
    files[record] = _record(files, record)

    # Not the `wheel` library, which stamps RECORD with the time of day.
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix, rw-r--r--
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", wheel.getvalue()


def _package() -> dict[str, bytes]:
    root = Path(__file__).parents[1]
    paths = {path.relative_to(root.parent).as_posix(): path for path in root.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in sorted(paths.items())
        if path.is_file() and not _LEFT_OUT.search(name)
    }


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        rows.writerow([name, f"sha256={digest.decode()}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()
