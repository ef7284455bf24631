"""What the checker reports."""

from typing import NamedTuple

from lm_lsp.settings import Sensitivity

THRESHOLDS: dict[Sensitivity, float] = {"low": 0.7, "normal": 0.42, "high": 0.25}


class Finding(NamedTuple):
    """Offsets count code points. Each fix replaces the whole span; the best is first."""

    start: int
    end: int
    code: str
    message: str
    fixes: tuple[str, ...]
    confidence: float


class Verdict(NamedTuple):
    """All that is known of one sentence alone, at the highest sensitivity."""

    findings: tuple[Finding, ...] = ()
    strangers: tuple[str, ...] = ()  # its words that the lexicon doubts, in lower case
    # By a finding's start: the stranger which, if the document uses it often, is jargon instead.
    excuses: tuple[tuple[int, str], ...] = ()
