"""Plants writers' errors in clean sentences, as examples for the judge."""

import math
import random
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator

from lm_lsp.kinds import Kind
from lm_lsp.lexicon import small_words
from lm_lsp.lexicon.lexicon import Lexicon, Standing
from lm_lsp.lexicon.typing_cost import NEIGHBOURS, typing_cost
from lm_lsp.lexicon.usage_notes import collocates, other_pattern
from lm_lsp.prose.sentences import sentence_spans
from lm_lsp.prose.style import match_case
from lm_lsp.training.judge.examples import Correction, Example

ERRORS_PER_SENTENCE = (0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3)
UNFINISHED_SHARE = 0.06  # sentences cut short, as they are while being written
_WORD = re.compile(r"(?<![\w'’./@-])[A-Za-z]+(?:['’][a-z]+)?(?![\w'’/@]|\.\w)")
_RESPELLINGS = [
    pair.split(">")
    for pair in (
        "ie>ei ei>ie ant>ent ent>ant ance>ence ence>ance able>ible ible>able tion>sion sion>tion "
        "ph>f c>s s>c c>k ck>k ou>o ea>ee ee>ea ea>e ie>y y>i ight>ite er>or or>er ar>er ely>ly "
        "ally>ly ous>us ful>full wh>w sc>s x>cks que>k gh> ough>uff"
    ).split()
]
_CONFUSION_RATES = {
    Kind.APOSTROPHE: 5,
    Kind.HOMOPHONE: 5,
    Kind.SLIP: 6,
    Kind.NOUN_NUMBER: 6,
    Kind.AGREEMENT: 8,
    Kind.VERB_FORM: 6,
    Kind.TENSE: 0.5,
    Kind.DERIVED: 2,
    Kind.SYNONYM: 6,
    Kind.ARTICLE: 0.5,
    Kind.PREPOSITION: 5,
    Kind.SMALL_WORD: 2.5,
}
Word = re.Match[str]
Slip = tuple[int, int, str]  # a span of the clean sentence, and what is written instead


class Planter:
    def __init__(self, lexicon: Lexicon, seed: int = 0) -> None:
        self.lexicon = lexicon
        self.random = random.Random(seed)
        self.written_for: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        table = lexicon.confusions
        for row, written in enumerate(lexicon.words[:20_000]):
            for pair in range(table.starts[row], table.starts[row + 1]):
                self.written_for[lexicon.words[table.rows[pair]], table.kinds[pair]].append(written)
        self.collocates = collocates(lexicon)
        self.waiting: deque[Callable[[Word], Slip | None]] = deque(maxlen=8)
        self.errors: dict[Callable[[Word], Slip | None], float] = {
            self.misspell: 30,
            self.regularise: 1.5,
            self.drop_apostrophe: 4,
            self.drop_article: 5,
            self.drop_small_word: 5,
            self.add_article: 2,
            self.add_small_word: 3,
            self.repeat: 3,
            self.drop_comma: 3,
            self.add_comma: 1.5,
            self.drop_hyphen: 3,
            self.change_mark: 1,
            self.swap_a_and_an: 3,
            self.run_together: 3,
            self.break_apart: 3,
            self.lower_case: 4,
            self.lower_case_i: 2,
            self.stray_capital: 1,
            self.swap: 2,
            self.miscollocate: 2.5,
            self.change_verb_pattern: 1.5,
            self.drop_name_capital: 1,
            **{self.confuser(kind): rate for kind, rate in _CONFUSION_RATES.items()},
        }

    def examples(self, paragraphs: Iterable[str]) -> Iterator[Example]:
        for paragraph in paragraphs:
            for start, end in sentence_spans(paragraph):
                text = paragraph[start:end]
                if self.random.random() < UNFINISHED_SHARE:
                    text = " ".join(text.split()[: self.random.randint(1, text.count(" ") + 1)])
                yield self.plant(text, self.random.choice(ERRORS_PER_SENTENCE))

    def plant(self, text: str, errors: int) -> Example:
        words = list(_WORD.finditer(text))
        slips: list[Slip] = []
        for _ in range(errors):
            # An error that this sentence has no place for waits for one that has.
            self.waiting += self.random.choices(list(self.errors), list(self.errors.values()))
            for error in list(self.waiting):
                tries = (error(word) for word in self.random.sample(words, len(words)))
                slip = next(filter(None, tries), None)
                if slip and all(slip[1] + 1 < a or b + 1 < slip[0] for a, b, _ in slips):
                    slips.append(slip)
                    self.waiting.remove(error)
                    break
        corrections, shift = [], 0
        for start, end, written in sorted(slips):
            start, end = start + shift, end + shift
            corrections.append(Correction(start, start + len(written), [text[start:end]]))
            text = text[:start] + written + text[end:]
            shift += len(written) - (end - start)
        return Example(text, corrections)

    def misspelled(self, text: str) -> str:
        """With one word misspelled, if any lends itself."""
        words = list(_WORD.finditer(text)) * 2
        slips = filter(None, map(self.misspell, self.random.sample(words, len(words))))
        return next((text[:start] + slip + text[end:] for start, end, slip in slips), text)

    def confuser(self, kind: Kind) -> Callable[[Word], Slip | None]:
        def confuse(word: Word) -> Slip | None:
            meant = word[0].lower().replace("’", "'")
            options = self.written_for.get((meant, kind))
            if not options or (word[0][0].isupper() and word.start()):
                return None
            # A writer reaches for a familiar word, and a finger for a near key.
            cost = 0.7 if kind == Kind.SLIP else 0
            weights = [
                math.exp(0.5 * self.lexicon.entry(w).log_frequency - cost * typing_cost(w, meant))
                for w in options
            ]
            if kind == Kind.SLIP and self.random.random() > 2000 * sum(weights):
                return None
            return *word.span(), match_case(self.random.choices(options, weights)[0], word[0])

        return confuse

    def misspell(self, word: Word) -> Slip | None:
        text, choose = word[0], self.random.choice
        entry = self.lexicon.entry(text.lower())
        if len(text) < 3 or entry.row < 0 or self.random.random() > len(text) / 10:
            return None
        if text[0].isupper() and word.start() and self.random.random() < 0.6:
            return None
        for _ in range(choose((1, 1, 1, 1, 1, 1, 2))):
            at = self.random.randrange(self.random.random() > 0.1, len(text))
            head, letter, tail = text[:at], text[at], text[at + 1 :]
            near = choose(NEIGHBOURS.get(letter, "e"))
            sounds = [text.replace(a, b, 1) for a, b in _RESPELLINGS if a in text[1:]] or [text]
            text = choose(
                [
                    *[head + tail] * 2,
                    *[head + tail[:1] + letter + tail[1:]] * 2,
                    head + near + tail,
                    head + letter + choose((near, "e")) + tail,
                    head + letter * 2 + tail,
                    *[re.sub(r"(\w)\1", r"\1", text, count=1)] * 2,
                    *[head + (choose("aeiou") if letter in "aeiou" else letter) + tail] * 3,
                    *[choose(sounds)] * 2,
                ]
            )
        wrong = self.lexicon.entry(text.lower()).standing > Standing.JARGON
        return (*word.span(), text) if wrong else None

    def regularise(self, word: Word) -> Slip | None:
        for lemma, tag in self.lexicon.analyses(word[0]):
            ending = {"VBD": "ed", "VBN": "ed", "NNS": "s", "VBZ": "s", "JJR": "er"}.get(tag, "")
            regular = (lemma.removesuffix("e") if ending.startswith("e") else lemma) + ending
            if self.lexicon.entry(regular).standing > Standing.JARGON:
                return *word.span(), regular
        return None

    def drop_apostrophe(self, word: Word) -> Slip | None:
        bare = re.sub("['’]", "", word[0])
        return (*word.span(), bare) if bare != word[0] else None

    def drop_article(self, word: Word) -> Slip | None:
        return _dropped(word) if word[0] in small_words.ARTICLES else None

    def drop_small_word(self, word: Word) -> Slip | None:
        small = word[0] in small_words.SMALL_WORDS and word[0] not in small_words.ARTICLES
        return _dropped(word) if small else None

    def add_article(self, word: Word) -> Slip | None:
        noun = any(tag[0] in "NJ" for _, tag in self.lexicon.analyses(word[0]))
        article = self.random.choice(("the ", "the ", "a "))
        return (word.start(), word.start(), article) if noun and word.start() else None

    def add_small_word(self, word: Word) -> Slip | None:
        usual = ("to", "of", "in", "is", "be", "for", "it", "that", "more", "about", "are", "have")
        extra = self.random.choice(self.random.choice((usual, sorted(small_words.SMALL_WORDS))))
        return (word.start(), word.start(), f"{extra} ") if word.start() and extra != "i" else None

    def repeat(self, word: Word) -> Slip | None:
        likely = word[0] in small_words.SMALL_WORDS or self.random.random() < 0.2
        return (word.end(), word.end(), f" {word[0]}") if likely and word[0].islower() else None

    def drop_comma(self, word: Word) -> Slip | None:
        return (word.end(), word.end() + 1, "") if _then(word, ", ") else None

    def add_comma(self, word: Word) -> Slip | None:
        return (word.end(), word.end(), ",") if _then(word, r" \w") else None

    def drop_hyphen(self, word: Word) -> Slip | None:
        return (word.end(), word.end() + 1, " ") if _then(word, "-[a-z]") else None

    def change_mark(self, word: Word) -> Slip | None:
        mark = _then(word, r"\?|;")
        return (word.end(), word.end() + 1, "." if mark[0] == "?" else ",") if mark else None

    def swap_a_and_an(self, word: Word) -> Slip | None:
        other = {"a": "an", "an": "a", "A": "An", "An": "A"}.get(word[0])
        likely = len(word[0]) == 2 or self.random.random() < 0.3
        return (*word.span(), other) if other and likely and _then(word, r" \w") else None

    def run_together(self, word: Word) -> Slip | None:
        following = _then(word, " ([A-Za-z][a-z]*)")
        if not following:
            return None
        real = self.lexicon.entry(word[0].lower() + following[1]).row >= 0
        return (word.end(), word.end() + 1, "") if real or self.random.random() < 0.03 else None

    def break_apart(self, word: Word) -> Slip | None:
        for at in self.random.sample(range(1, len(word[0])), len(word[0]) - 1):
            parts = word[0][:at].lower(), word[0][at:]
            common = all(0 <= self.lexicon.entry(p).row < 30 * 5 ** len(p) for p in parts)
            if (common and len(word[0]) > 4) or self.random.random() < 0.002:
                return word.start() + at, word.start() + at, " "
        return None

    def lower_case(self, word: Word) -> Slip | None:
        entry = self.lexicon.entry(word[0].lower())
        proper = entry.standing == Standing.STANDARD and word[0].lower() not in entry.casings
        due = proper or (not word.start() and self.random.random() < 0.3)
        return (*word.span(), word[0].lower()) if due and word[0][0].isupper() else None

    def lower_case_i(self, word: Word) -> Slip | None:
        return (word.start(), word.start() + 1, "i") if re.match(r"I\b", word[0]) else None

    def drop_name_capital(self, word: Word) -> Slip | None:
        common = (
            word[0].istitle() and word[0].lower() in self.lexicon.entry(word[0].lower()).casings
        )
        return (*word.span(), word[0].lower()) if common and word.start() else None

    def miscollocate(self, word: Word) -> Slip | None:
        others = self.collocates.get(word[0])
        return (*word.span(), self.random.choice(others)) if others else None

    def change_verb_pattern(self, word: Word) -> Slip | None:
        following = _then(word, r" (to )?([a-z]+)(?![\w'’-])")
        if following and any(tag[0] == "V" for _, tag in self.lexicon.analyses(word[0])):
            for other in other_pattern(self.lexicon, following[2], bool(following[1])):
                return word.end() + 1, following.end(), " ".join(other)
        return None

    def stray_capital(self, word: Word) -> Slip | None:
        text = word[0]
        if text.istitle() and len(text) > 2 and not word.start() and self.random.random() < 0.5:
            return *word.span(), text[:2].upper() + text[2:]
        return (*word.span(), text.title()) if text in small_words.SMALL_WORDS else None

    def swap(self, word: Word) -> Slip | None:
        following = _then(word, r" ([a-z]+)(?![\w'’-])")
        if not following or not word[0].islower():
            return None
        return word.start(), following.end(), f"{following[1]} {word[0]}"


def _then(word: Word, pattern: str) -> re.Match[str] | None:
    return re.compile(pattern).match(word.string, word.end())


def _dropped(word: Word) -> Slip | None:
    return (word.start(), word.end() + 1, "") if _then(word, r" \w") else None
