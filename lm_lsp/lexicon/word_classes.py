"""The parts of speech that a word may have, out of context."""

from enum import IntFlag, auto

from lm_lsp.lexicon import small_words
from lm_lsp.lexicon.lexicon import Lexicon
from lm_lsp.prose.tokens import NUMBER, ORDINAL, YEAR


class WordClass(IntFlag):
    DETERMINER = auto()
    PREPOSITION = auto()
    AUXILIARY = auto()
    PRONOUN = auto()
    CONJUNCTION = auto()
    NOUN = auto()
    PLURAL = auto()
    VERB = auto()
    PAST = auto()
    GERUND = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    NUMERAL = auto()
    COMMA = auto()


_CLOSED = {
    word: word_class.value
    for words, word_class in (
        (small_words.ARTICLES + small_words.POSSESSIVES, WordClass.DETERMINER),
        (("this", "these", "those", "some", "any", "each", "every"), WordClass.DETERMINER),
        (small_words.PREPOSITIONS, WordClass.PREPOSITION),
        (small_words.AUXILIARIES + small_words.MODALS, WordClass.AUXILIARY),
        (small_words.PRONOUNS, WordClass.PRONOUN),
        (small_words.CONJUNCTIONS, WordClass.CONJUNCTION),
        ((NUMBER, ORDINAL, YEAR, *"0123456789", *small_words.NUMERALS), WordClass.NUMERAL),
        (",", WordClass.COMMA),
    )
    for word in words
}
_BY_TAG = {
    tag: word_class.value
    for tags, word_class in (
        ("NN", WordClass.NOUN),
        ("NNS", WordClass.PLURAL),
        ("VB VBZ", WordClass.VERB),
        ("VBD VBN", WordClass.PAST),
        ("VBG", WordClass.GERUND),
        ("JJ JJR JJS", WordClass.ADJECTIVE),
        ("RB RBR RBS", WordClass.ADVERB),
    )
    for tag in tags.split()
}


def classes_of(word: str, lexicon: Lexicon) -> int:
    """As bits. A small word has only its own class."""
    return _CLOSED.get(word) or sum({_BY_TAG[tag] for _, tag in lexicon.analyses(word)})
