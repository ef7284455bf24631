"""Proposers list the edits that are worth judging. Each looks only at the tokens it is given."""

from collections.abc import Callable, Iterable

from lm_lsp.arrays import Flags
from lm_lsp.assist.findings.edits import Edit
from lm_lsp.assist.findings.proposers import (
    case,
    compounds,
    grammar,
    order,
    real_words,
    small_words,
    spelling,
    word_choice,
)
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind

Proposer = Callable[[Reading, Flags], Iterable[Edit]]
_FROM_LEXICON = (
    *grammar.RULES,
    spelling.misspellings,
    case.capitals,
    small_words.a_or_an,
    small_words.repeats,
    spelling.abbreviations,
)
# These leave the words as they sound, so they need no word after them.
_RESPACING = (real_words.possessives, compounds.joins, compounds.closed_hyphens, compounds.splits)
_FROM_LSTM = (
    real_words.confusions,
    real_words.further_slips,
    order.moves,
    grammar.verb_patterns,
    case.doubted_capitals,
    small_words.insertions,
    small_words.deletions,
    small_words.other_marks,
    compounds.moved_spaces,
    word_choice.collocations,
    word_choice.guesses,
)
_CHANGES_A_VERB = (Kind.AGREEMENT, Kind.VERB_FORM, Kind.TENSE, Kind.SMALL_WORD, Kind.PREPOSITION)


def propose(reading: Reading, english: Flags) -> list[Edit]:
    """Sorted by span. Of two equal edits, the earlier proposer's is kept."""
    edits: dict[tuple[int, int, tuple[str, ...]], Edit] = {}
    # The last word of an unfinished sentence fits only when the next one has been written.
    settled = english & (reading.finished | (reading.to_end > 1))
    jobs: list[tuple[Proposer, Flags]] = [(proposer, english) for proposer in _FROM_LEXICON]
    if reading.models.lstm:
        jobs += [(proposer, english) for proposer in _RESPACING]
        jobs += [(proposer, settled) for proposer in _FROM_LSTM]
    excused = grammar.agreeing_by_sense(reading)
    for proposer, tokens in jobs:
        for edit in proposer(reading, tokens):
            if not (edit.kind in _CHANGES_A_VERB and excused[edit.start]):
                edits.setdefault(edit[:3], edit)
    return [edits[key] for key in sorted(edits)]
