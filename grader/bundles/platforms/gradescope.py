"""Gradescope's upload: one zip, with its two scripts at the root."""

import io
import shlex
import zipfile

from grader.bundles.platforms.bundle import Bundle
from grader.reports.gradescope import failure

SECONDS, MOST_SECONDS, MEMORY_MB = 600, 2400, 768


def uploads(bundle: Bundle) -> dict[str, bytes]:
    unscored = failure("The grader failed, or ran out of time. Tell the course staff.")
    scripts = {
        "setup.sh": bundle.rendered("setup.sh"),
        "run_autograder": bundle.rendered("run_autograder", unscored=shlex.quote(unscored)),
    }
    files = scripts | {"requirements.txt": bundle.rendered("requirements.txt")} | bundle.files()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode is ignored
            member.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return {f"{bundle.suite.name}-gradescope.zip": packed.getvalue()}
