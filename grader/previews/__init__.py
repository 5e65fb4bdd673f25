"""Turns a student's file into pictures or HTML that a page can show, and that run no script."""

from grader.previews.previews import Previews
from grader.previews.records import Page, Preview

__all__ = ["Page", "Preview", "Previews"]
