"""Finds the stretches of a sentence that are not English, so that they are left alone."""

import numpy as np

from lm_lsp.arrays import Flags
from lm_lsp.assist.reading import Reading
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lm.encoding import CASELESS, LOWER

LETTER_COST = 2.6  # nats a letter, in a language of which nothing is known
NEW_WORD_COST = 5.0
SWITCH_COST = 5.0
STRONGEST = 5.0  # the most that one word says for English
FEWEST_STRANGERS = 2
MOST_SYMBOLS = 0.25  # of the tokens; more is code or data
_SYMBOLS = frozenset("=<>{}[]|\\^_*+;~#")


def english_tokens(reading: Reading) -> Flags:
    english = reading.inside & (
        reading.sentence_mean(reading.among(_SYMBOLS), reading.inside) <= MOST_SYMBOLS
    )
    strange = reading.word & (reading.standing > Standing.STANDARD)
    telling = (reading.shape == LOWER) | reading.opening | (reading.shape == CASELESS)
    counts = np.bincount(reading.owner, strange & telling)
    words = np.flatnonzero(reading.word & (counts[reading.owner] >= FEWEST_STRANGERS))
    if not len(words):
        return english
    evidence = _evidence(reading, words.tolist())
    evidence[~telling[words]] = evidence[~telling[words]].clip(0, 1)  # a name is of any language
    cuts = np.flatnonzero(np.diff(reading.owner[words])) + 1
    for tokens, weights in zip(np.split(words, cuts), np.split(evidence, cuts), strict=True):
        foreign = _foreign_runs(weights.tolist())
        if sum(foreign) > 0.6 * len(foreign):
            english[reading.owner == reading.owner[tokens[0]]] = False
        for token in tokens[foreign]:
            english[token - 1 : token + 2] &= reading.word[token - 1 : token + 2]
            english[token] = False
    return english


def _evidence(reading: Reading, tokens: list[int]) -> np.ndarray:
    """For each word, the log odds that it is English: known, new, or mistyped."""
    speller = reading.models.speller
    assert speller
    words = [reading.forms[token].lower() for token in tokens]
    odds = reading.log_frequency[tokens].copy()
    doubtful = np.flatnonzero(reading.standing[tokens] > Standing.JARGON)
    as_new = reading.models.spelling_log_probs([words[n] for n in doubtful]) - NEW_WORD_COST
    for n, new in zip(doubtful.tolist(), as_new.tolist(), strict=True):
        slips = speller.corrections(words[n]) if words[n].isascii() else ()
        # The cost counts twice, since only an easy slip speaks for English.
        odds[n] = max([new, *(slip.odds - slip.cost for slip in slips)])
    foreign = -LETTER_COST * np.array([len(word) + 0.5 for word in words])
    return np.minimum(odds - foreign, STRONGEST)


def _foreign_runs(evidence: list[float]) -> list[bool]:
    """Viterbi's best division into English and foreign runs. One word is never a run."""
    leads = []  # how far the best path that is in English here leads the best foreign one
    lead = SWITCH_COST / 2
    for odds in evidence:
        lead = min(max(lead, -SWITCH_COST), SWITCH_COST) + max(odds, -SWITCH_COST)
        leads.append(lead)
    foreign = [leads[-1] < -SWITCH_COST / 2]
    for lead in reversed(leads[:-1]):
        foreign.append(lead < (SWITCH_COST if foreign[-1] else -SWITCH_COST))
    return foreign[::-1]
