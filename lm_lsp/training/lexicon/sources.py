"""Readers of the public word data: SCOWL, CMUdict, LemmInflect's tables and WordNet."""

import csv
import gzip
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from lm_lsp.lexicon.lexicon import SPELLINGS
from lm_lsp.prose.tokens import normalise

_PARADIGM_TAGS = {
    "noun": ("NN", "NNS"),
    "verb": ("VB", "VBD", "VBN", "VBG", "VBZ"),
    "adj": ("JJ", "JJR", "JJS"),
    "adv": ("RB", "RBR", "RBS"),
}
Paradigm = dict[str, list[str]]  # forms by Penn Treebank tag, the base first


@dataclass
class Listing:
    level: int = 100  # SCOWL's size: the smaller, the commoner
    casings: dict[str, int] = field(default_factory=dict)  # with their own levels
    dialects: int = 0
    universal: bool = False


def read_scowl(folder: Path) -> dict[str, Listing]:
    listings: defaultdict[str, Listing] = defaultdict(Listing)
    for path in sorted(folder.glob("*-*.[0-9][0-9]")):
        spelling, level = path.name.split("-")[0], int(path.suffix[1:])
        if spelling not in ("english", "special", *SPELLINGS):
            level = max(level, 70 if spelling.endswith("variant_1") else 80)
        if level > 80:
            continue
        for form in map(normalise, path.read_text("utf-8").split()):
            if not form.endswith("'s"):
                listing = listings[form.lower()]
                listing.level = min(listing.level, level)
                listing.casings[form] = min(listing.casings.get(form, level), level)
                if spelling in SPELLINGS and level <= 70:
                    listing.dialects |= 1 << SPELLINGS.index(spelling)
                listing.universal |= spelling == "english" and level <= 60 and form.islower()
    return dict(listings)


def read_pronunciations(path: Path) -> dict[str, list[tuple[str, ...]]]:
    sounds = defaultdict(list)
    for line in path.read_text("utf-8").splitlines():
        word, *phones = line.split("#")[0].split()
        sounds[word.split("(")[0]].append(tuple(phone.rstrip("012") for phone in phones))
    return dict(sounds)


def read_paradigms(path: Path) -> list[Paradigm]:
    paradigms = []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for lemma, category, *columns in csv.reader(file):
            if category in _PARADIGM_TAGS and lemma.islower() and lemma.isalpha():
                forms = [[lemma], *(column.split("/") if column else [] for column in columns)]
                paradigm = dict(zip(_PARADIGM_TAGS[category], forms, strict=False))
                if category == "verb":
                    paradigm["VBN"] = paradigm["VBN"] or paradigm["VBD"]
                paradigms.append(paradigm)
    return paradigms


@dataclass
class Synset:
    words: list[str]
    gloss: str
    pointers: list[tuple[str, str, int, int]]  # symbol, synset, and from and to which word (or 0)


@dataclass
class WordNet:
    synsets: dict[str, Synset]
    # By lemma and first letter of the tag: each sense, with its share of the lemma's uses.
    senses: dict[tuple[str, str], dict[str, float]]


def read_wordnet(folder: Path) -> WordNet:
    uses: dict[tuple[str, str, int], int] = {}
    for line in (folder / "cntlist.rev").read_text().splitlines():
        key, number, count = line.split()
        lemma, kind = key.split("%")
        uses[lemma, "NVJRJ"[int(kind[0]) - 1], int(number)] = int(count)
    wordnet = WordNet({}, {})
    for name, pos, letter in (("noun", "N", "n"), ("verb", "V", "v"), ("adj", "J", "a"),
                              ("adv", "R", "r")):  # fmt: skip
        for line in _records(folder / f"data.{name}"):
            wordnet.synsets[letter + line[:8]] = _synset(line)
        for line in _records(folder / f"index.{name}"):
            lemma, _, total, *rest = line.split()
            weights = {
                letter + offset: uses.get((lemma, pos, number), 0) + 1 / number
                for number, offset in enumerate(rest[-int(total) :], 1)
            }
            everything = sum(weights.values())
            wordnet.senses[lemma, pos] = {key: w / everything for key, w in weights.items()}
    return wordnet


def _records(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith(" ")]


def _synset(line: str) -> Synset:
    data, _, gloss = line.partition(" | ")
    fields = data.split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = []
    for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
        symbol, offset, letter, ends = fields[at : at + 4]
        target = letter.replace("s", "a") + offset
        pointers.append((symbol, target, int(ends[:2], 16), int(ends[2:], 16)))
    return Synset([re.sub(r"\(.*", "", word) for word in fields[4:end:2]], gloss, pointers)
