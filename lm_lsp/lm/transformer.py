"""A pretrained causal transformer. Importing this needs the `transformers` extra."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from rapidfuzz.distance import Prefix
from safetensors.torch import load_file
from tokenizers import Tokenizer

from lm_lsp.arrays import Floats, offsets
from lm_lsp.errors import ModelError
from lm_lsp.lm.hub import CONFIG, TOKENIZER, WEIGHTS
from lm_lsp.lm.prefix_tree import PrefixTree
from lm_lsp.lm.vocabulary import END, UNKNOWN, Vocabulary

NODES_AT_ONCE = 256  # attention costs their square
LONGEST_CONTEXT = 512  # tokens; a longer text is read in overlapping parts
# A run of token ids, and how many of them are only context.
Run = tuple[Sequence[int], int]


class Transformer:
    """Its tokens are pieces of words. END stands for all that ends a line or a text."""

    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.facts: dict[str, Any] = {"unit": "piece"}
        self._device = device
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._network = _network(folder).to(device)
            config = self._network.config
            self._start, self._stop = (
                int(np.ravel(config.eos_token_id if token is None else token)[0])
                for token in (config.bos_token_id, config.eos_token_id)
            )
        except Exception as error:  # these libraries raise all kinds, `Exception` itself included
            cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
            raise ModelError(f"{folder} is not a usable causal language model ({cause})") from None
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a writer's "<|endoftext|>" is only text
        self._reach = min(getattr(config, "max_position_embeddings", 1 << 20), LONGEST_CONTEXT)
        self._last: tuple[list[int], Any] = [], None  # what `next_word` read, and its cache

    def split(self, text: str) -> list[str]:
        return self._encoded(text).tokens

    def join(self, tokens: Sequence[str]) -> str:
        return self._tokenizer.decode(self._ids(tokens))

    def _encoded(self, text: str) -> Any:
        whole = text.encode(errors="replace").decode()  # it refuses a lone surrogate
        return self._tokenizer.encode(whole, add_special_tokens=False)

    def _ids(self, tokens: Sequence[str]) -> list[int]:
        found = map(self._tokenizer.token_to_id, tokens)
        return [self._stop if number is None else number for number in found]

    @cached_property
    def _names(self) -> list[str]:
        ids = range(self._network.config.vocab_size)
        texts = self._tokenizer.decode_batch([[number] for number in ids])
        return [
            END
            if text.startswith("\n") or number == self._stop
            else (text and self._tokenizer.id_to_token(number)) or UNKNOWN
            for number, text in enumerate(texts)
        ]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self._names)

    @cached_property
    def _places(self) -> Any:
        return self.vocabulary.ids(self._names)

    @cached_property
    def unigram(self) -> Floats:
        return self.next_word(())

    def knows(self, form: str) -> bool:
        return True

    @torch.inference_mode()
    def next_word(self, context: Sequence[str]) -> Floats:
        ids, (read, cache) = [self._start, *self._ids(context)][-self._reach :], self._last
        if ids[: len(read)] != read or ids == read:
            read, cache = [], None
        new = torch.tensor([ids[len(read) :]], device=self._device)
        output = self._network(new, cache=cache, use_cache=True, logits_to_keep=1)
        self._last = ids, output.cache
        probs = output.logits[0, -1].softmax(-1).cpu().numpy()
        return np.bincount(self._places, probs, len(self.vocabulary)).astype(np.float32)

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        runs = [([self._start, *self._ids(tokens), self._stop], 1) for tokens in sentences]
        return self._scored(runs)

    def compare(self, versions: Sequence[Sequence[str]]) -> list[Floats]:
        """For each group of texts, their log-probabilities but for the start that they share."""
        runs: list[Run] = []
        for texts in versions:
            encoded = [[self._start, *self._encoded(text).ids] for text in texts]
            same = [len(set(column)) == 1 for column in zip(*encoded, strict=False)]
            runs += [(ids, [*same, False].index(False)) for ids in encoded]
        owners = np.repeat(np.arange(len(runs)), [len(ids) - known for ids, known in runs])
        sums = np.bincount(owners, self._scored(runs), len(runs)).astype(float)
        return np.split(sums, offsets([len(texts) for texts in versions])[1:])[:-1]

    def _scored(self, runs: Sequence[Run]) -> Floats:
        """The log-probability of each token after its run's context, joined."""
        parts = [part for run in runs for part in self._cut(*run)]
        scored = [self._score_together(group) for group in self._groups(parts)]
        return np.concatenate([np.zeros(0, np.float32), *scored])

    def _cut(self, ids: Sequence[int], known: int) -> Iterator[Run]:
        while known < len(ids):
            start = 0 if len(ids) <= self._reach else max(known - self._reach // 4, 0)
            yield ids[start : start + self._reach], known - start
            known = start + self._reach

    def _groups(self, runs: Sequence[Run]) -> Iterator[list[Run]]:
        group: list[Run] = []
        nodes = 0
        for ids, known in runs:
            last = group[-1][0] if group else ()
            shared = Prefix.similarity(last[:-1], ids[:-1])
            if group and (not self._reads_trees or nodes > NODES_AT_ONCE * (1 + (shared > 2))):
                yield group
                group, nodes, shared = [], 0, 0
            group.append((ids, known))
            nodes += len(ids) - shared
        if group:
            yield group

    @cached_property
    def _reads_trees(self) -> bool:
        """Not if its attention ignores the mask or the positions that it is given."""
        runs: list[Run] = [([self._start, 11, 12, 13], 1), ([self._start, 11, 14, 15], 1)]
        apart = np.concatenate([self._score_together([run]) for run in runs])
        try:
            return bool(np.allclose(self._score_together(runs), apart, atol=0.02))
        except (RuntimeError, TypeError, ValueError):
            return False

    @torch.inference_mode()
    def _score_together(self, runs: Sequence[Run]) -> Floats:
        """As one tree, in which a token attends only to its ancestors."""
        tree = PrefixTree.of(ids[:-1] for ids, _ in runs)
        wanted = [place >= known for ids, known in runs for place in range(1, len(ids))]
        targets = [token for ids, known in runs for token in ids[known:]]
        nodes, rows = np.unique(tree.nodes[wanted], return_inverse=True)
        given = {"input_ids": tree.tokens[None], "logits_to_keep": nodes}
        if len(runs) > 1:
            mask = np.where(np.eye(len(tree.tokens)), 0, np.finfo(np.float32).min).astype("f4")
            for node, parent in enumerate(tree.parents.tolist()):
                mask[node, : parent + 1] = mask[parent, : parent + 1]
            given |= {"attention_mask": mask[None, None], "position_ids": tree.depths[None]}
        tensors = {name: torch.tensor(array, device=self._device) for name, array in given.items()}
        table = self._network(**tensors, use_cache=False).logits[0].log_softmax(-1).cpu().numpy()
        if self._stop in targets:
            ends = table[:, self._places == self.vocabulary.end]
            table[:, self._stop] = np.logaddexp.reduce(ends, 1)
        return table[rows, targets]


def _network(folder: Path) -> Any:
    """Built here from plain data, so that nothing in the folder can name code to fetch or run."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    values = json.loads((folder / CONFIG).read_bytes())
    unwanted = ("_", "auto_map", "quantization", "attn_implementation", "experts_implementation")
    config = transformers.AutoConfig.for_model(
        **{name: value for name, value in values.items() if not name.startswith(unwanted)}
    )
    builder: Any = transformers.MODEL_FOR_CAUSAL_LM_MAPPING[type(config)]
    if any("Masked" in name for name in config.architectures or ()):
        raise ValueError("it reads both sides of a word")
    weights = {k: w for file in sorted(folder.glob(WEIGHTS)) for k, w in load_file(file).items()}
    network, report = builder.from_pretrained(
        None, config=config, state_dict=weights, dtype=torch.float32, output_loading_info=True
    )
    if report["missing_keys"]:
        raise ValueError(f"its weights lack {min(report['missing_keys'])}")
    return network.eval()
