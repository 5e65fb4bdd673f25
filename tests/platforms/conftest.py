import shutil
import sys
from pathlib import Path

import pytest
from classroom import MOMENTS, grader

sys.path.insert(0, str(Path(__file__).parent))  # for imitation.py


@pytest.fixture(scope="session")
def bundled(tmp_path_factory):
    """Builds a bundle of Moments, or of a copy with changes to its assignment.toml."""
    built = {}

    def build(platform, *flags, changes=()):
        if (key := (platform, flags, changes)) not in built:
            top, assignment = tmp_path_factory.mktemp("bundle"), MOMENTS
            if changes:
                assignment = shutil.copytree(MOMENTS, top / "moments")
                settings = assignment / "assignment.toml"
                for old, new in changes:
                    settings.write_text(settings.read_text().replace(old, new))
            done = grader("bundle", platform, assignment, "--out", top / "out", *flags)
            assert done.returncode == 0, done.stderr
            built[key] = top / "out"
        return built[key]

    return build
