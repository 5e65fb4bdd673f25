"""What verifying found, and the report: each fault in full, then the counts of each section."""

import textwrap
from collections import Counter
from dataclasses import dataclass

from grader.text import counted, printable

_WIDTH = 99


@dataclass(frozen=True)
class Finding:
    """The outcome of one thing that was tried."""

    subject: str
    fault: str = ""  # what is wrong, as a predicate of the subject
    detail: str = ""  # shown under the fault as it stands
    remark: str = ""  # why it is no fault, though it fell short. Equal remarks are counted together
    skipped: str = ""  # why it could not be tried


@dataclass
class Section:
    title: str
    passing: str  # follows a count: "get full marks"
    findings: list[Finding]

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fault]


def report(name: str, sections: list[Section]) -> str:
    faults = [fault for section in sections for fault in section.faults]
    verdict = f"{name} has {counted(len(faults), 'problem')}." if faults else f"{name} is verified."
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
    tally = f"{good} of {len(tried)} {section.passing}" if tried else "none"
    return [f"{mark:<6}{section.title:<18}{tally}", *(f"{'':24}{note}" for note in notes)]
