"""Builds the lexicon's folder and the character model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lm_lsp.lexicon.lexicon import UNSEEN, Entry, Standing
from lm_lsp.lexicon.neighbours import LONGEST, NeighbourIndex
from lm_lsp.lexicon.table import Table
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END, Vocabulary
from lm_lsp.storage import write_model
from lm_lsp.training.corpus import Corpus
from lm_lsp.training.lexicon import sources, thesaurus
from lm_lsp.training.lexicon.confusions import find_confusions
from lm_lsp.training.lexicon.dialects import dialect_forms
from lm_lsp.training.lexicon.entries import make_entries
from lm_lsp.training.ngram.estimation import estimate, quantise

_BASE_TAGS = {"N": "NN", "V": "VB", "J": "JJ", "R": "RB"}
THESAURUS_FREQUENCY = -16.5  # rarer words get no synonyms, and are offered as none


@dataclass(frozen=True)
class WordData:
    scowl: Path
    wordnet: Path
    cmudict: Path
    inflections: Path


def build_lexicon(corpus: Corpus, ngram: NgramModel, data: WordData, path: Path) -> None:
    entries = make_entries(corpus, sources.read_scowl(data.scowl), ngram)
    wordnet = sources.read_wordnet(data.wordnet)
    sounds = sources.read_pronunciations(data.cmudict)
    offensive = thesaurus.offensive_words(wordnet, entries)
    words = [w for w, e in entries.items() if _suggestible(w, e) and w not in offensive]
    words.sort(key=lambda word: -entries[word].log_frequency)
    rows = {word: row for row, word in enumerate(words)}
    for word, entry in entries.items():
        onset = sum({1 if phones[0][0] in "AEIOU" else 2 for phones in sounds.get(word, ())})
        entries[word] = entry._replace(
            offensive=word in offensive, onset=onset, row=rows.get(word, -1)
        )

    paradigms = _paradigms(sources.read_paradigms(data.inflections), wordnet, entries)
    usable = {
        word: entries[word].log_frequency
        for word in words
        if entries[word].log_frequency > THESAURUS_FREQUENCY and word in entries[word].casings
    }
    near = thesaurus.near_words(wordnet, usable)
    index = NeighbourIndex.of(words)
    derived = thesaurus.derivations(wordnet)
    confusions = find_confusions(index, entries, sounds, paradigms, near, derived)
    respellings = dialect_forms(index, entries, sounds)
    entries = {w: e if w in respellings else e._replace(dialects=0) for w, e in entries.items()}
    facts = {"words": len(entries), "suggestions": len(words), "confusions": len(confusions.rows)}
    with write_model(path, "lexicon", facts) as draft:
        draft.lines("suggestions", words)
        frequencies = np.array([entries[word].log_frequency for word in words], np.float16)
        draft.arrays({"log_frequencies": frequencies})
        draft.arrays({name: array for name, array in vars(index).items() if name != "words"})
        draft.arrays({f"confusion_{name}": array for name, array in confusions._asdict().items()})
        Table.write(draft.path / "respellings.trie", ((w, *f) for w, f in respellings.items()))
        _write_tables(draft.path, entries, paradigms, near, wordnet)


def _suggestible(word: str, entry: Entry) -> bool:
    if len(word) > LONGEST or (len(word) == 1 and word not in "ai"):
        return False
    seen = entry.log_frequency > UNSEEN
    return entry.standing <= Standing.JARGON and (seen or word in entry.casings)


def _paradigms(
    listed: list[sources.Paradigm], wordnet: sources.WordNet, entries: dict[str, Entry]
) -> list[sources.Paradigm]:
    """Paradigms of words in use, less their doubtful forms ("informations")."""
    have = {(forms[0], tag[0]) for p in listed for tag, forms in list(p.items())[:1]}
    bare = [{_BASE_TAGS[pos]: [lemma]} for lemma, pos in wordnet.senses if (lemma, pos) not in have]
    paradigms = []
    for paradigm in listed + bare:
        base = next(iter(paradigm.values()))[0]
        kept = {
            tag: sorted(
                (
                    form
                    for form in forms
                    if entries.get(form, Entry()).row >= 0 and (tag, form) != ("NNS", base)
                ),
                key=lambda form: (form == base, entries[form].row),
            )
            for tag, forms in paradigm.items()
        }
        every = [entries[form] for forms in kept.values() for form in forms]
        in_use = any(entry.log_frequency > THESAURUS_FREQUENCY for entry in every)
        if in_use and next(iter(kept.values())) and base in entries[base].casings:
            paradigms.append(kept)
    return paradigms


def _write_tables(
    path: Path,
    entries: dict[str, Entry],
    paradigms: list[sources.Paradigm],
    near: dict[tuple[str, str], list[thesaurus.Near]],
    wordnet: sources.WordNet,
) -> None:
    used = sorted({item.synset for items in near.values() for item in items})
    senses = {key: number for number, key in enumerate(used)}
    forms = [
        (next(iter(paradigm.values()))[0], tag, form)
        for paradigm in paradigms
        for tag, spellings in paradigm.items()
        for form in spellings
    ]
    tables: dict[str, Iterable[Sequence[object]]] = {
        "entries": (_entry_row(word, entry) for word, entry in entries.items()),
        "forms": ((lemma, tag, form * (form != lemma)) for lemma, tag, form in forms),
        "analyses": ((form, tag, lemma * (form != lemma)) for lemma, tag, form in forms),
        "synonyms": (
            (*key, round(99 * closeness), word, senses[synset])
            for key, items in near.items()
            for closeness, word, synset in items
        ),
        "glosses": (
            (number, thesaurus.short_definition(wordnet.synsets[key].gloss))
            for key, number in senses.items()
        ),
    }
    for name, rows in tables.items():
        Table.write(path / f"{name}.trie", rows)


def _entry_row(word: str, entry: Entry) -> tuple[object, ...]:
    short = {word.capitalize(): "^", word: "="}
    return (
        word,
        entry.row,
        round(-10 * entry.log_frequency),
        f"{entry.standing:d}{np.base_repr(entry.dialects, 32)}{entry.offensive:d}{entry.onset}",
        " ".join(short.get(form, form) for form in entry.casings),
    )


def build_characters(words: Sequence[str], path: Path) -> None:
    """A model of how words are spelled. Each word counts once, as a new word would."""
    letters = [letter for word in words for letter in (*word, END)]
    distinct, counts = np.unique(letters, return_counts=True)
    vocabulary = Vocabulary.of(distinct[counts >= 10].tolist())
    model = estimate(vocabulary.ids(letters), vocabulary, order=5, limit=60_000)
    quantise(model)
    model.save(path, {"unit": "character", "words": len(words)})
