"""The rates as bars, one panel for each case."""

from pathlib import Path

import matplotlib  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

from cases import CEILING, HOLDFAST
from report import Medians, label, rounded

# The background is clear, and these stand out from white and from black alike.
INK, OURS, PEER = "#767c85", "#2f81f7", "#969ca5"


def draw(medians: Medians, path: Path) -> None:
    # Text stays text and ids are fixed, for a small file that changes only with the figures.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "holdfast", "text.color": INK})
    heights = [len(case) for case in medians.values()]
    figure = Figure(figsize=(8, 0.4 + 0.27 * sum(heights) + 0.4 * len(heights)), layout="constrained")
    figure.suptitle("Orders a second. Each case has its own scale.", fontsize=10)
    panels = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    for panel, (title, case) in zip(panels, medians.items()):
        for row, (name, figures) in enumerate(case.items()):
            colour = OURS if name == HOLDFAST else PEER
            # Hollow, since it does not do the job.
            bar = panel.barh(row, figures["rate"], height=0.7, color=colour, edgecolor=colour,
                             fill=name != CEILING)
            panel.bar_label(bar, [rounded(figures["rate"])], padding=4)
        panel.set_yticks(range(len(case)), [label(*each) for each in case.items()], color=INK)
        panel.set(xticks=[], frame_on=False, xmargin=0.15, ylim=(len(case) - 0.5, -0.5))
        panel.tick_params(length=0)
        panel.set_title(title, loc="left", fontsize=10, fontweight="bold")
    figure.savefig(path, transparent=True, metadata={"Date": None, "Creator": None})
