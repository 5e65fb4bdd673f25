"""What Autolab's Makefile runs: `python -m grader.bundles.platforms.on_autolab BUNDLE HANDIN`."""

import sys
from pathlib import Path

from grader.bundles.platforms import job
from grader.reports import autolab

# Tango keeps a second copy of the job's files here, and student code shares our user.
_MOUNT = Path("/home/mount")


def main() -> None:
    bundle, handin = map(Path, sys.argv[1:])
    submission = job.grade(bundle, handin, private=[Path.cwd(), _MOUNT])
    print(autolab.log(submission), end="")


if __name__ == "__main__":
    main()
