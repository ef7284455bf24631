"""Checks sentences: proposes edits, has them judged, and keeps the best of those that clash."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Flags, Floats, Ints
from lm_lsp.assist.findings.edits import Edit, render
from lm_lsp.assist.findings.features import describe
from lm_lsp.assist.findings.finding import THRESHOLDS, WEAKEST, WEAKEST_AMONG_ERRORS, Finding
from lm_lsp.assist.findings.foreign import english_tokens
from lm_lsp.assist.findings.judge import HOPELESS, calibrated, probabilities
from lm_lsp.assist.findings.personal_evidence import personal_evidence
from lm_lsp.assist.findings.proposers import propose
from lm_lsp.assist.findings.reasons import reason
from lm_lsp.assist.findings.rereading import reread
from lm_lsp.assist.findings.spacing import spacing_findings
from lm_lsp.assist.findings.unusual import expectation, unusual_findings
from lm_lsp.assist.models import Models
from lm_lsp.assist.reading import Reading
from lm_lsp.assist.surprise import Fits, fits_of
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lexicon.speller import NEAR_MISS_ROWS
from lm_lsp.lm.encoding import LOWER
from lm_lsp.prose.document import Sentence

FIXES = 5
PLAIN_SLIP = 0.8  # the least probability that such a word is an error
WEAKEST_FIX = 0.01  # as a share of the best one's probability
# These are wrong whatever stands beside them. Any other finding may be a neighbour's echo.
_CASE_KINDS = (Kind.CAPITAL, Kind.PRONOUN_I, Kind.SENTENCE_CASE)
_SELF_EVIDENT = (Kind.SPELLING, Kind.IRREGULAR, *_CASE_KINDS)


class _Suspect(NamedTuple):
    finding: Finding
    start: int  # tokens
    end: int
    edit: Edit | None = None


def check_sentences(
    models: Models, sentences: Sequence[Sentence], fits: dict[Sentence, Fits] | None = None
) -> list[tuple[Finding, ...]]:
    """`fits` is given the surprise map's numbers, where they come for free."""
    if not models.english:
        return [() for _ in sentences]
    if not (models.lexicon and models.judge and sentences):
        return [tuple(sorted(spacing_findings(s.prose))) for s in sentences]
    reading = Reading(models, sentences)
    english = english_tokens(reading)
    edits = propose(reading, english)
    logits = _logits(reading, edits) if edits else np.zeros(0)
    if fits is not None and models.lstm and not models.own:
        fits.update(zip(sentences, fits_of(reading), strict=True))
    reading.forget_states()
    if models.personal:
        logits = logits + personal_evidence(reading, models.personal, edits, logits)
    return verdicts(reading, english, edits, logits)


def _logits(reading: Reading, edits: list[Edit]) -> Floats:
    """Rereading is dear, so it is kept for the edits that have a chance without it."""
    models = reading.models
    assert models.judge
    logits = models.judge.logits(columns := describe(reading, edits))
    hopeful = np.flatnonzero(logits > HOPELESS)
    if len(hopeful) and models.lstm and models.ngram and not models.own:
        columns = {name: column[hopeful] for name, column in columns.items()}
        logits[hopeful] = models.judge.logits(
            columns | reread(reading, [edits[n] for n in hopeful])
        )
    return logits


def span_groups(edits: list[Edit]) -> Ints:
    """A number for each edit's span, counting up."""
    changes = [one[:2] != other[:2] for one, other in pairwise(edits)]
    return np.cumsum([0, *changes])[: len(edits)]


def verdicts(
    reading: Reading, english: Flags, edits: list[Edit], logits: Floats
) -> list[tuple[Finding, ...]]:
    suspects: list[list[_Suspect]] = [[] for _ in reading.sentences]
    for suspect in (*_judged(reading, edits, logits), *_mechanical(reading, english)):
        suspects[reading.owner[suspect.start]].append(suspect)
    if reading.models.lstm and reading.models.ngram:
        for start, end, finding in unusual_findings(reading, english):
            suspects[reading.owner[start]].append(_Suspect(finding, start, end))
    return [_verdict(reading, found) if found else () for found in suspects]


def _judged(reading: Reading, edits: list[Edit], logits: Floats) -> Iterator[_Suspect]:
    groups = span_groups(edits)
    chances = probabilities(logits, groups)
    totals = np.bincount(groups, chances)
    # The judge doubts a correction that does not fit its sentence, but the slip is still a slip.
    slips = groups[np.array([_is_plain_slip(reading, edit) for edit in edits], bool)]
    raised = totals.copy()
    raised[slips] = np.maximum(totals[slips], PLAIN_SLIP)
    chances, totals = chances * (raised / totals)[groups], raised
    worthy = np.flatnonzero(totals[groups] >= 1.5 * WEAKEST_AMONG_ERRORS).tolist()
    for group, members in groupby(worthy, groups.__getitem__):
        ranked = sorted(members, key=lambda n: (not edits[n].rule, -chances[n]))
        changes = [(n, change) for n in ranked if (change := render(reading, edits[n]))]
        if not changes or changes[0][0] != ranked[0]:
            continue
        best, (start, end, _) = changes[0]
        fixes = [
            (change.text, float(chances[n]))
            for n, change in changes
            if change[:2] == (start, end)
            and (edits[n].rule or chances[n] > WEAKEST_FIX * chances[best])
        ]
        texts, odds = zip(*fixes[:FIXES], strict=True)
        # A sure error with two good fixes is worth showing, though less than one with a single fix.
        confidence = calibrated((chances[best] + totals[group]) / 2)
        edit = edits[best]
        confidence = max(confidence, PLAIN_SLIP * bool(edit.rule))
        finding = Finding(
            start, end, edit.kind.code, "", texts, confidence, chances=() if edit.rule else odds
        )
        yield _Suspect(finding, edit.start, edit.end, edit)


def _is_plain_slip(reading: Reading, edit: Edit) -> bool:
    """A broken rule, an "i" that acts as "I", or an unknown word an easy slip from a common one."""
    if edit.rule:
        return True
    if edit.kind == Kind.PRONOUN_I:
        return "'" in edit.new[0] or (
            reading.word[edit.end] and reading.models.follows("I", reading.forms[edit.end]) > -7
        )
    return (
        edit.kind == Kind.SPELLING
        and edit.cost <= 3
        and reading.shape[edit.start] == LOWER
        and reading.standing[edit.start] >= Standing.DOUBTFUL
        and len(reading.forms[edit.start]) >= 5
        and reading.entry_of(edit.new[0]).row < NEAR_MISS_ROWS  # a learned term has none
    )


def _mechanical(reading: Reading, english: Flags) -> Iterator[_Suspect]:
    for number, sentence in enumerate(reading.sentences):
        for finding in spacing_findings(sentence.prose):
            tokens = range(reading.starts[number] + 1, reading.starts[number + 1] - 1)
            token = next(at for at in tokens if reading.spans[at][1] > finding.start)
            inside_a_token = reading.spans[token][0] < finding.start
            if english[token] and english[token - 1] and not inside_a_token:
                reach = finding.code == Kind.APOSTROPHE.code  # the word's halves are no errors
                yield _Suspect(
                    finding._replace(confidence=1.0) if reach else finding,
                    token - reach,
                    token + 1 + reach,
                )


def _precedence(suspect: _Suspect) -> tuple[bool, float]:
    """A rule explains best, and mends the most."""
    return not (suspect.edit and suspect.edit.rule), -suspect.finding.confidence


def _verdict(reading: Reading, suspects: list[_Suspect]) -> tuple[Finding, ...]:
    kept: list[_Suspect] = []
    flawed = any(s.edit and s.finding.confidence >= THRESHOLDS["normal"] for s in suspects)
    weakest = WEAKEST_AMONG_ERRORS if flawed else WEAKEST
    for suspect in sorted(suspects, key=_precedence):
        if suspect.finding.confidence >= weakest and not any(
            _clash(reading, suspect, other) for other in kept
        ):
            kept.append(suspect)
    findings = []
    for finding, start, end, edit in sorted(kept, key=lambda suspect: suspect.finding.start):
        if not finding.message:
            message = reason(reading, edit) if edit else expectation(reading, start, end)
            finding = finding._replace(message=message)
        if edit and (_on_stranger(reading, edit) or edit.kind == Kind.CAPITAL):
            word = reading.forms[start].removesuffix("'s")
            finding = finding._replace(word=word, may_be_jargon=may_be_jargon(reading, edit))
        findings.append(finding)
    return tuple(findings)


def _clash(reading: Reading, weaker: _Suspect, stronger: _Suspect) -> bool:
    one, other = weaker.finding, stronger.finding
    if one.start < other.end and other.start < one.end:
        return True
    apart = max(weaker.start - stronger.end, stronger.start - weaker.end)
    if weaker.edit is None:
        return not one.fixes and apart < 3
    evident = weaker.edit.kind in _SELF_EVIDENT or _on_stranger(reading, weaker.edit)
    harmless = stronger.edit.kind in _CASE_KINDS if stronger.edit else bool(other.fixes)
    return apart < (0 if evident or harmless else 1)


def _on_stranger(reading: Reading, edit: Edit) -> bool:
    return edit.end == edit.start + 1 and reading.standing[edit.start] > Standing.JARGON


def may_be_jargon(reading: Reading, edit: Edit) -> bool:
    assert reading.models.speller
    if not _on_stranger(reading, edit) or edit.kind in (Kind.APOSTROPHE, Kind.IRREGULAR):
        return False
    name = reading.shape[edit.start] != LOWER and not reading.opening[edit.start]
    if name and reading.entry_of(edit.new[0]).casings[:1] != edit.new[:1]:
        return True  # its capital sets it apart from the common word
    word = reading.forms[edit.start].lower()
    if reading.standing[edit.start] == Standing.RARE and word != edit.new[0].lower() + "s":
        return True  # a dictionary has it, and it is no plural of a mass noun
    return not reading.models.speller.is_near_miss(word)
