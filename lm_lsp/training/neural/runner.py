"""Trains any of the networks. A run resumes from the checkpoint beside its output."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

import torch

from lm_lsp.errors import LmLspError
from lm_lsp.files import replace_file
from lm_lsp.storage import check_replaceable
from lm_lsp.training.neural.checkpoint import Position, Weights, load_checkpoint, save_checkpoint
from lm_lsp.training.neural.display import Display, learning_curve
from lm_lsp.training.neural.task import Plan, Task
from lm_lsp.training.neural.team import Team, joined

CHECKPOINT, CURVE = "checkpoint.safetensors", "learning-curve.png"
CHECKPOINT_EVERY = 60.0  # seconds
WARM_UP_STEPS = 100
LARGEST_GRADIENT = 1.0
LARGEST_LOSS = 100.0  # nats a token: a guess at random does far better


def run_folder(output: Path) -> Path:
    output = output.resolve()
    return output.with_name(f"{output.name}.training")


def train(task: Task, plan: Plan, output: Path) -> Position:
    """Write the best weights as a model. Until then, `output` is left as it was."""
    check_replaceable(output)
    with joined(plan.device) as team, closing(Display(team.rank == 0)) as display:
        run = _Run(task, plan, team, display, run_folder(output))
        try:
            torch.set_flush_denormal(True)  # they would slow a step several times over
            with _stop_requests() as stop:
                run.train(stop)
        except BaseException:
            if run.checkpoint.exists():
                display.tell(f"The same command resumes from {run.checkpoint}.")
            raise
        finally:
            torch.set_flush_denormal(False)
        if team.rank == 0:
            run.export(output)
            display.tell(f"Wrote {output}, with its {CURVE}.")
        return run.at


class _Run:
    def __init__(self, task: Task, plan: Plan, team: Team, display: Display, folder: Path) -> None:
        self.task, self.plan, self.team, self.display = task.to(team.device), plan, team, display
        self.folder, self.checkpoint = folder, folder / CHECKPOINT
        matrices = [p for p in task.parameters() if p.ndim > 1]
        vectors = [p for p in task.parameters() if p.ndim < 2]
        self.optimiser = torch.optim.AdamW(
            [
                {"params": matrices, "weight_decay": plan.weight_decay},
                {"params": vectors, "weight_decay": 0.0},
            ],
            betas=(0.9, 0.998),
            eps=3e-6,  # keeps the faint gradients of a rare word from being scaled up
            fused=True,
        )
        self.best: Weights = {}
        self.at = Position(task.identity)
        if self.checkpoint.exists():
            self.best, self.at = load_checkpoint(
                self.checkpoint, task, self.optimiser, task.identity
            )
            display.tell(f"Resuming at epoch {self.epoch:.2f}.")
        if len({abs(steps) for steps in team.largest(self.at.steps, -self.at.steps)}) > 1:
            raise LmLspError(f"to resume, every machine needs the same {self.checkpoint}")
        self.model = team.together(task)
        self.bf16 = team.gains_by_bf16 if plan.bf16 is None else plan.bf16
        self._saved_at = self.at.seconds
        self._started = time.monotonic() - self.at.seconds

    @property
    def epoch(self) -> float:
        return (self.at.round + self.at.done) / self.task.rounds_per_epoch

    @property
    def progress(self) -> float:
        by_clock = self.at.seconds / (60 * self.plan.minutes) if self.plan.minutes else 0
        return max(self.epoch / self.plan.epochs, by_clock)

    def train(self, stop: threading.Event) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(hash((self.plan.seed, self.at.steps, self.team.rank)))
        while not self.best or (
            self.progress < 1 and self.at.setbacks < (self.plan.patience or math.inf)
        ):
            loss = self._round(stop)
            self._validate(loss)
            self._save()

    def _round(self, stop: threading.Event) -> float:
        at, batches, losses = self.at, self.task.batches(self.at.round), []
        share = self.team.share(batches)
        self.task.train().begin()
        for place in range(min(round(at.done * len(share)), len(share) - 1), len(share)):
            losses.append(self._step(batches[share[place]]))
            at.done = (place + 1) / len(share)
            at.seconds, stopping = self.team.largest(
                time.monotonic() - self._started, stop.is_set()
            )
            self.display.advance(at, self.progress)
            if stopping or at.seconds > self._saved_at + CHECKPOINT_EVERY:
                self._save()
            if stopping:
                raise KeyboardInterrupt
            if self.progress >= 1:
                break
        if at.done == 1:
            at.round, at.done = at.round + 1, 0
        return sum(losses) / len(losses)

    def _step(self, batch: torch.Tensor) -> float:
        at, device = self.at, self.team.device
        with torch.autocast(device.type, torch.bfloat16, self.bf16):
            loss, tokens = self.model(batch.to(device))
        loss.backward()
        norm = torch.nn.utils.clip_grad_norm_(self.task.parameters(), LARGEST_GRADIENT)
        _check_finite((loss + 0 * norm).item())
        warmth = max((at.steps + 1) / WARM_UP_STEPS, 20 * self.progress)
        scale = min(warmth, max(1 - self.progress, 0)) * 0.5**at.setbacks
        for group in self.optimiser.param_groups:
            group["lr"] = self.plan.learning_rate * scale
        self.optimiser.step()
        self.optimiser.zero_grad()
        at.steps, at.tokens = at.steps + 1, at.tokens + tokens * self.team.size
        return float(loss.item())

    @torch.no_grad()
    def _validate(self, training_loss: float) -> None:
        self.task.eval().begin()
        parts = [self.task(batch.to(self.team.device)) for batch in self.task.validation_batches()]
        (loss,) = self.team.largest(
            sum(mean.item() * tokens for mean, tokens in parts) / sum(n for _, n in parts)
        )
        _check_finite(loss)
        if loss < self.at.best_loss:
            self.best = {name: w.to("cpu", copy=True) for name, w in self.task.state_dict().items()}
        elif self.plan.patience:
            self.at.setbacks += 1
        self.at.curve.append((self.epoch, training_loss, loss))
        self.display.validated(self.at, self.progress)
        if self.team.rank == 0:
            replace_file(self.folder / CURVE, learning_curve(self.at))

    def _save(self) -> None:
        self._saved_at = self.at.seconds
        if self.team.rank == 0:
            save_checkpoint(self.checkpoint, self.task, self.optimiser, self.best, self.at)

    def export(self, output: Path) -> None:
        self.task.cpu().eval().load_state_dict(self.best)
        facts = {
            "plan": asdict(replace(self.plan, bf16=self.bf16)),
            "parameters": sum(p.numel() for p in self.task.parameters()),
            "tokens_seen": self.at.tokens,
            "seconds": round(self.at.seconds),
            "validation_perplexity": round(math.exp(self.at.best_loss), 3),
        }
        self.task.export(output, {"training": facts}, {CURVE: learning_curve(self.at)})
        for name in (CHECKPOINT, CURVE):
            (self.folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # whatever else is there is not ours to delete
            self.folder.rmdir()


def _check_finite(loss: float) -> None:
    if not loss < LARGEST_LOSS:
        raise LmLspError(f"training diverged (the loss is {loss:.3g}). Lower --learning-rate")


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """A signal waits for the end of the step, so that the checkpoint is of a whole one."""
    stop = threading.Event()
    signals = (signal.SIGINT, signal.SIGTERM) * (
        threading.current_thread() is threading.main_thread()
    )
    previous = {number: signal.signal(number, lambda *_: stop.set()) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
