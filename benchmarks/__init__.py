"""What grading costs. docs/performance.md has the method and the commands."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
HW2 = ROOT / "reference" / "hw2"
