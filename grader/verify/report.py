"""The findings as text: each fault in full, then a line of counts for each section."""

import textwrap
from collections import Counter

from grader.text import printable
from grader.verify.findings import Finding, Section

_WIDTH = 99


def text(name: str, sections: list[Section]) -> str:
    faults = [fault for section in sections for fault in section.faults]
    count = f"{len(faults)} problem{'s' * (len(faults) != 1)}"
    verdict = f"{name} has {count}." if faults else f"{name} is verified."
    table = "\n".join(line for section in sections for line in _counts(section))
    return printable("\n\n".join([*map(_fault, faults), table, verdict]))


def _fault(finding: Finding) -> str:
    heading = textwrap.fill(f"{finding.subject} {finding.fault}", _WIDTH, break_on_hyphens=False)
    return f"{heading}\n{textwrap.indent(finding.detail, '    ')}".rstrip()


def _counts(section: Section) -> list[str]:
    tried = [finding for finding in section.findings if not finding.skipped]
    remarks = Counter(finding.remark for finding in tried if finding.remark)
    notes = [f"{count} {remark}" for remark, count in remarks.items()]
    notes += [f"{f.subject} is skipped. {f.skipped}" for f in section.findings if f.skipped]
    mark, good = "FAIL" if section.faults else "ok", len(tried) - len(section.faults)
    counted = f"{good} of {len(tried)} {section.passing}" if tried else "none"
    return [f"{mark:<6}{section.title:<18}{counted}", *(f"{'':24}{note}" for note in notes)]
