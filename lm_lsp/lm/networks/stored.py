"""Rebuilds a network from its model folder, to serve it on a GPU or to train it further."""

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from lm_lsp.errors import ModelError
from lm_lsp.lm.networks import causal, reader, seq2seq
from lm_lsp.storage import ModelFolder

WEIGHTS = "weights.safetensors"
SCALES = ".scales"  # after the name of a matrix in 8 bits


def stored_network(folder: ModelFolder) -> nn.Module:
    try:
        if folder.kind == "lstm":
            return _reader(folder)
        network: nn.Module
        if folder.kind == "neural":
            network = causal.Causal.of(causal.Shape(**folder.facts["shape"]))
        else:
            network = seq2seq.Seq2seq(seq2seq.Shape(**folder.facts["shape"]))
        network.load_state_dict(load_file(folder.path / WEIGHTS))
        return network
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise ModelError(f"{folder.path} cannot be used (its weights do not fit it)") from None


def _reader(folder: ModelFolder) -> reader.Network:
    def tensor(name: str) -> torch.Tensor:
        return torch.tensor(folder.array(name))

    word_endings, endings = tensor("word_endings").long(), tensor("endings")
    endings = endings * folder.facts["ending_scale"]
    network = reader.Network(reader.Size(**folder.facts["size"]), word_endings)
    weights = load_file(folder.path / WEIGHTS)
    for name in [name for name in weights if name + SCALES in weights]:
        weights[name] = weights[name] * weights.pop(name + SCALES)[:, None]
    network.load_state_dict(
        {
            **weights,
            "words": tensor("table") * tensor("scales")[:, None] - endings[word_endings],
            "word_endings": word_endings,
            "endings": endings,
            "shapes": tensor("shapes"),
            "bias": tensor("bias"),
        }
    )
    return network
