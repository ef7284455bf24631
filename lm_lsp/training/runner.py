"""Trains the LSTM. A run resumes from the checkpoint in its folder."""

import json
import logging
import time
from dataclasses import asdict, dataclass
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from lm_lsp.lm.encoding import Encoder, ending
from lm_lsp.lm.network import Network, Size
from lm_lsp.training.batches import Batches, choose_words
from lm_lsp.training.corpus import Corpus
from lm_lsp.training.losses import Losses, Rivals, losses

log = logging.getLogger(__name__)
CHECKPOINT = "checkpoint.safetensors"
WARM_UP_STEPS = 100
CHECKPOINT_STEPS = 250


@dataclass(frozen=True)
class Plan:
    epochs: int = 1
    batch_tokens: int = 2048
    learning_rate: float = 0.003
    device: str = "cpu"
    # Processes that update shared weights without locks. Unlike threads, they never wait for
    # each other, so a busy machine slows them only by what it takes.
    workers: int = 1


@dataclass
class Run:
    network: Network
    words: list[str]
    batches: Batches
    counts: torch.Tensor
    plan: Plan
    folder: Path
    step: "Synchronized[int]"

    @property
    def steps(self) -> int:
        return self.plan.epochs * len(self.batches)


def train(corpus: Corpus, folder: Path, size: Size, plan: Plan) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    words = choose_words(corpus, size.words)
    batches = Batches(corpus, Encoder(words), plan.batch_tokens)
    totals = np.bincount(batches.features[:, 0], corpus.counts(), len(words))
    counts = torch.tensor(totals + 1, dtype=torch.float32)
    if (folder / CHECKPOINT).exists():
        network, saved_words, step = load_checkpoint(folder)
        if saved_words != words:
            raise ValueError(f"{folder} holds a run on other text; choose another folder")
    else:
        network, step = _new_network(words, counts, size), 0
    folder.mkdir(parents=True, exist_ok=True)
    processes = torch.multiprocessing.get_context()
    network.to(plan.device).share_memory()
    run = Run(network, words, batches, counts, plan, folder, processes.Value("q", step))
    others = [
        processes.Process(target=_work, args=(run, step + seed), daemon=True)
        for seed in range(1, plan.workers)
    ]
    for process in others:
        process.start()
    _work(run, step)
    for process in others:
        process.join()
    _save_checkpoint(run, run.steps)


def _new_network(words: list[str], counts: torch.Tensor, size: Size) -> Network:
    size = Size(len(words), size.width, size.hidden, size.joint)
    network = Network(size, torch.tensor([ending(word) for word in words]))
    with torch.no_grad():
        network.bias.copy_(torch.log(counts / counts.sum()))
        for name, weights in network.reader.named_parameters():
            if "weight_ih" in name:  # embeddings start small, for the output's sake
                weights.mul_(4)
            elif "bias_hh" in name:  # open the forget gates
                weights[size.hidden : 2 * size.hidden] += 1
    return network


def _work(run: Run, seed: int) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    network, plan = run.network, run.plan
    rivals = Rivals(run.counts.to(plan.device))
    dense = list(network.reader.parameters())
    tables = [network.endings, network.shapes, network.bias]
    optimisers = (
        torch.optim.AdamW(
            [{"params": dense, "weight_decay": 0.05}, {"params": tables, "weight_decay": 0.0}],
            betas=(0.85, 0.99),
            fused=True,
        ),
        # Without momentum, a rare word's few gradients take effect at once.
        torch.optim.SparseAdam([network.words], betas=(0.0, 0.999), eps=3e-6),
    )
    recent: list[list[float]] = []
    started, own_steps = time.monotonic(), 0
    while (step := _claim_step(run)) <= run.steps:
        own_steps += 1
        batch = torch.from_numpy(run.batches[step % len(run.batches)]).to(plan.device)
        parts = losses(network, batch, rivals)
        # A short batch of a rare length counts for its tokens only.
        (parts.total() * min(1, batch[1:, :, 0].numel() / plan.batch_tokens)).backward()
        torch.nn.utils.clip_grad_norm_(dense + tables, 1.0, error_if_nonfinite=True)
        rate = plan.learning_rate * min(own_steps / WARM_UP_STEPS, 1 - (step - 1) / run.steps)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        recent.append([part.item() for part in parts])
        if step % CHECKPOINT_STEPS == 0:
            _save_checkpoint(run, step)
            means = dict(zip(Losses._fields, np.mean(recent, 0).round(3).tolist(), strict=True))
            minutes = (time.monotonic() - started) / 60
            log.info("step %d of %d, %.1f min: %s", step, run.steps, minutes, means)
            recent.clear()


def _claim_step(run: Run) -> int:
    with run.step.get_lock():
        run.step.value += 1
        return run.step.value


def _save_checkpoint(run: Run, step: int) -> None:
    facts = {"size": asdict(run.network.size), "words": run.words, "step": step}
    unfinished = run.folder / f"{CHECKPOINT}.{step}.tmp"
    save_file(run.network.state_dict(), unfinished, {"facts": json.dumps(facts)})
    unfinished.replace(run.folder / CHECKPOINT)


def load_checkpoint(folder: Path) -> tuple[Network, list[str], int]:
    with safe_open(folder / CHECKPOINT, "pt") as file:
        facts = json.loads(file.metadata()["facts"])
    weights = load_file(folder / CHECKPOINT)
    network = Network(Size(**facts["size"]), weights["word_endings"])
    network.load_state_dict(weights)
    return network, facts["words"], facts["step"]
