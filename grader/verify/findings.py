"""What verifying found, as plain records."""

from dataclasses import dataclass, field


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
    findings: list[Finding] = field(default_factory=list)

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fault]
