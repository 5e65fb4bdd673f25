"""From what was handed in to each student's files. No code is run, and no original is changed."""

from grader.intake.discovery import FoundClass, open_class
from grader.intake.handin import Handin, one

__all__ = ["FoundClass", "Handin", "one", "open_class"]
