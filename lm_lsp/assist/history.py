"""The text around the cursor as token ids, for the cache model."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from lm_lsp.arrays import Floats, Ints
from lm_lsp.lm.vocabulary import END, Vocabulary
from lm_lsp.prose.document import Document, Section
from lm_lsp.prose.tokens import tokenise

BEFORE, AFTER = 200_000, 50_000  # characters; the bound keeps a book as quick as a note


class History:
    """A word outside the vocabulary gets an id past its end."""

    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self.document = document
        self.vocabulary = vocabulary
        self.own_words: list[str] = []
        self._own_ids: dict[str, int] = {}
        self._sections: WeakKeyDictionary[Section, Ints] = WeakKeyDictionary()
        # The sentences of this request and of the last, for the sections that are being edited.
        self._sentences: dict[str, Ints] = {}
        self._last_sentences: dict[str, Ints] = {}
        # The last distribution, which serves every further letter of the same word.
        self.latest: tuple[object, Floats] | None = None
        # For each prefix of the word being typed, the words at the top of its menu.
        self.menus: dict[tuple[int, str], list[str]] = {}

    @property
    def is_cluttered(self) -> bool:
        """With words that were once typed, and are mostly gone."""
        return len(self.own_words) > 100 + len(self.document.text) // 10

    def ids(self, forms: Sequence[str]) -> Ints:
        index = self.vocabulary.index
        return np.array([index[f] if f in index else self._own_id(f) for f in forms], np.int64)

    def _sentence(self, prose: str) -> Ints:
        if (ids := self._last_sentences.get(prose)) is None:
            ids = self.ids([*tokenise(prose).forms, END])
        self._sentences[prose] = ids
        return ids

    def _own_id(self, form: str) -> int:
        if form not in self._own_ids:
            self._own_ids[form] = len(self.vocabulary) + len(self.own_words)
            self.own_words.append(form)
        return self._own_ids[form]

    def around(self, offset: int, context: Sequence[str]) -> tuple[Ints, int]:
        """The text with `context` in place of the sentence at `offset`, and where that ends."""
        self._last_sentences, self._sentences = self._sentences, {}
        before = [self.ids([END, END]), *self._between(offset - BEFORE, offset)]
        before.append(self.ids(context))
        after = [self.ids([END]), *self._between(offset + 1, offset + AFTER)]
        return np.concatenate(before + after), sum(map(len, before))

    def _between(self, start: int, end: int) -> list[Ints]:
        """The sentences that lie strictly inside a span."""
        document, parts = self.document, []
        first, last = document.index_at(start), document.index_at(end)
        for index, section in enumerate(document.sections[first : last + 1], first):
            if index in (first, last):
                base = document.starts[index]
                parts += [
                    self._sentence(placed.sentence.prose)
                    for placed in section.sentences_between(start - base, end - base)
                    if start <= base + placed.start and base + placed.end < end
                ]
            elif (ids := self._sections.get(section)) is not None:
                parts.append(ids)
            else:
                each = [self._sentence(placed.sentence.prose) for placed in section.sentences]
                parts.append(
                    self._sections.setdefault(section, np.concatenate([self.ids([]), *each]))
                )
        return parts
