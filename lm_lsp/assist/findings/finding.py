"""What the checker reports."""

from typing import NamedTuple

from lm_lsp.settings import Sensitivity, Severity

THRESHOLDS: dict[Sensitivity, float] = {"low": 0.6, "normal": 0.38, "high": 0.2}
# The weakest suspect that a second opinion, or a careless text, could still bring into view: in
# a sentence that seems right otherwise, and in one with an error.
WEAKEST, WEAKEST_AMONG_ERRORS = 0.075, 0.03
SURE = 0.85  # it is shown without waiting for a second opinion
NEAR_CERTAIN = 0.95
# Kinds whose fix cannot change what the writer meant.
_MECHANICAL = ("spelling", "apostrophe", "a-an", "repeated-word", "confused-word", "compound")


class Finding(NamedTuple):
    """Offsets count code points. Each fix replaces the whole span; the best is first."""

    start: int
    end: int
    code: str
    message: str
    fixes: tuple[str, ...]
    confidence: float
    severity: Severity = "information"
    word: str = ""  # the unknown word that it marks, if a dictionary could accept it
    may_be_jargon: bool = False  # using that word often would vouch for it
    chances: tuple[float, ...] = ()  # that each fix is right, as the first judge found

    @property
    def near_certain(self) -> bool:
        """Whether the first fix is safe to apply unseen."""
        return self.confidence >= NEAR_CERTAIN and self.code in _MECHANICAL and bool(self.fixes)

    def moved(self, by: int) -> "Finding":
        return Finding(self.start + by, self.end + by, *self[2:])
