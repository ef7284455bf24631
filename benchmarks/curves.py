"""Plots precision against recall, with the peers as points.

python benchmarks/curves.py build/curves.json EVAL/peers/README.md docs/sensitivity.png
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

from lm_lsp.assist.findings.finding import THRESHOLDS

SUITES = ("typos", "learner", "native")


def peers(table: str, suite: str) -> dict[str, list[float]]:
    """Each one's precision and recall, from the table that comes with the suites."""
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    names = next(row for row in rows if row)[1:]
    cells = next(row for row in rows if row and row[0].startswith(f"`{suite}` correction"))[1:]
    return {
        name.split()[0]: [float(number) for number in cell.split("/")[:2]]
        for name, cell in zip(names, cells, strict=True)
    }


def main(curves: Path, table: Path, image: Path) -> None:
    figure = Figure((11, 4.2), layout="constrained")
    for suite, axes in zip(SUITES, figure.subplots(1, len(SUITES), sharey=True), strict=True):
        for number, (name, scores) in enumerate(json.loads(curves.read_text()).items()):
            points = {float(at): (s["recall"], s["precision"]) for at, s in scores[suite].items()}
            (line,) = axes.plot(*zip(*points.values(), strict=True), label=name)
            for (level, threshold), marker in zip(THRESHOLDS.items(), "vo^", strict=True):
                axes.plot(*points[threshold], marker, color=line.get_color())
                if not number:
                    axes.plot([], marker, color="grey", label=level)
        for name, (precision, recall) in peers(table.read_text("utf-8"), suite).items():
            axes.plot(recall, precision, "ks")
            axes.annotate(
                name, (recall, precision), (0, 6), textcoords="offset points", ha="center", size=8
            )
        axes.set(title=suite, xlabel="Recall of corrections", xlim=(0, None), ylim=(0, 1))
        axes.locator_params(nbins=5)
    figure.axes[0].set_ylabel("Precision")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(image, dpi=90)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
