"""A model from `train seq2seq`, as it is served: a beam search over its decoder."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import largest
from lm_lsp.errors import LmLspError
from lm_lsp.lm.backends import find_device, open_backend
from lm_lsp.lm.texts import joined, pieces
from lm_lsp.lm.vocabulary import END, Vocabulary
from lm_lsp.storage import ModelFolder

WIDEST_BEAM = 1000


class Rewrite(NamedTuple):
    text: str
    log_probability: float  # natural, given the source


class Rewriter:
    def __init__(self, path: str | Path, device: str = "cpu") -> None:
        folder = ModelFolder(Path(path), "seq2seq")
        self.facts, self.vocabulary = folder.facts, Vocabulary(folder.lines("vocabulary"))
        self.backend = open_backend(folder, find_device(device))

    def rewrite(self, text: str, count: int = 1, beam: int = 5) -> list[Rewrite]:
        """At most `count`, the likeliest first. It refuses a text that it could only garble."""
        tokens, beam = pieces(text, self.facts["unit"]), max(beam, count)
        if not 0 < count <= beam <= WIDEST_BEAM:
            raise LmLspError(f"a beam holds from 1 to {WIDEST_BEAM:,} rewrites")
        if strangers := [token for token in tokens if token not in self.vocabulary.index]:
            raise LmLspError(f"the model has never seen {strangers[0]!r}")
        if len(tokens) > 2 * (longest := self.facts["longest_source"]):
            raise LmLspError(f"the model has seen nothing longer than {longest} tokens")
        if not tokens:
            return [Rewrite("", 0.0)]
        found = self._search(tokens, count, beam)
        return sorted(found, key=lambda rewrite: -rewrite.log_probability)[:count]

    def _search(self, tokens: list[str], count: int, beam: int) -> list[Rewrite]:
        words, end = self.vocabulary.words, self.vocabulary.end
        memory, state = self.backend.run("encode", self.vocabulary.ids([*tokens, END])[:, None])
        written, scores, found = np.array([[end]]), np.zeros(1), list[Rewrite]()
        for left in reversed(range(max(self.facts["longest_target"], 2 * len(tokens)) + 1)):
            log_probs, state = self.backend.run(
                "decode", written[-1:], state, memory.repeat(len(scores), 1)
            )
            totals = scores[:, None] + log_probs.squeeze(0)
            totals[:, self.vocabulary.unknown] = -np.inf
            if not left:
                totals[:, np.arange(len(words)) != end] = -np.inf
            best = largest(totals.ravel(), beam)
            rows, chosen = np.divmod(best[np.isfinite(totals.ravel()[best])], len(words))
            for row in rows[chosen == end]:
                text = joined([words[word] for word in written[1:, row]], self.facts["unit"])
                found.append(Rewrite(text, float(totals[row, end])))
            rows, chosen = rows[chosen != end], chosen[chosen != end]
            written, scores = np.vstack([written[:, rows], chosen]), totals[rows, chosen]
            state = np.take(state, rows, axis=1)
            # A score only falls as its text grows.
            if not len(rows) or sum(r.log_probability >= scores[0] for r in found) >= count:
                break
        return found
