"""Shows how a run is going: a progress bar, a line for each round, and a learning curve."""

import io
import math
import sys

from matplotlib.figure import Figure
from tqdm import tqdm

from lm_lsp.training.neural.checkpoint import Position


class Display:
    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._bar = tqdm(
            total=1,
            bar_format="{l_bar}{bar}|",
            leave=False,
            disable=None if shown else True,
            mininterval=0.5,
            miniters=0,
        )

    def tell(self, message: str) -> None:
        if self._shown:
            self._bar.write(message, sys.stderr)

    def advance(self, position: Position, progress: float) -> None:
        self._bar.set_description(_pace(position, progress), refresh=False)
        self._bar.update(min(progress, 1) - self._bar.n)

    def validated(self, position: Position, progress: float) -> None:
        epoch, _, loss = position.curve[-1]
        best = " (best)" * (loss == position.best_loss)
        self.tell(
            f"Epoch {epoch:.3g}: validation perplexity {math.exp(loss):.2f}{best}; "
            + _pace(position, progress)
        )

    def close(self) -> None:
        self._bar.close()


def _pace(position: Position, progress: float) -> str:
    left = position.seconds * max(1 / max(progress, 1e-9) - 1, 0)
    rate = position.tokens / max(position.seconds, 1e-9)
    return f"{rate:,.0f} tokens/s, at most {tqdm.format_interval(left)} left"


def learning_curve(position: Position) -> bytes:
    """A PNG image."""
    epochs, training, validation = zip(*position.curve, strict=True)
    figure = Figure((6, 5), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True)
    top.plot(epochs, [math.exp(loss) for loss in validation], "o-")
    top.set(ylabel="Validation perplexity")
    bottom.plot(epochs, training, "o-", color="grey")
    bottom.set(ylabel="Training loss", xlabel="Epoch")
    figure.savefig(image := io.BytesIO(), format="png")
    return image.getvalue()
