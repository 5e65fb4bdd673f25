"""From what was handed in to each student's files. No code is run, and no original is changed."""

from grader.intake.handin import Handin, one
from grader.intake.kinds import writeups
from grader.intake.roster import Roster, open_class

__all__ = ["Handin", "Roster", "one", "open_class", "writeups"]
