"""Observed against filled values, and mice's chains."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Drawing
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mie_replica.data.columns.field import Field
from mie_replica.data.table import Floats
from mie_replica.report.figures import BLUE, ORANGE, WIDTH, style
from mie_replica.studies.evaluation.figures import label

ACROSS, BINS, MOST_BARS = 3, 15, 12


def grid(titles: Sequence[str]) -> tuple[Drawing, list[Axes]]:
    down = math.ceil(len(titles) / ACROSS)
    drawing = Drawing(figsize=(WIDTH, 0.4 + 2.1 * down), layout="constrained")
    return drawing, [drawing.add_subplot(down, ACROSS, k, title=title) for k, title in enumerate(titles, start=1)]


def compare(axes: Axes, field: Field, observed: Floats, filled: Floats) -> None:
    values, counts = np.unique(np.append(observed, filled), return_counts=True)
    series = ((observed, "Observed", BLUE, -0.2), (filled, "Filled", ORANGE, 0.2))
    if field.kind == "nominal" or len(values) <= MOST_BARS:
        shown = np.sort(values[np.argsort(-counts, kind="stable")[:MOST_BARS]])
        for cells, name, colour, offset in series:
            shares = [100 * np.mean(cells == value) for value in shown]
            axes.bar(np.arange(len(shown)) + offset, shares, 0.4, color=colour, label=name)
        names = [label(field.spell(value), f"level {k}") for k, value in enumerate(shown.tolist(), start=1)]
        axes.set_xticks(range(len(shown)), names, rotation=30, ha="right", rotation_mode="anchor")
    else:
        # As shares of the range, since a narrow range far from zero cannot be cut into bins.
        low, width = values[0], values[-1] - values[0]
        for cells, name, colour, _ in series:
            heights, edges = np.histogram((cells - low) / width, BINS, (0, 1))
            axes.stairs(
                100 * heights / len(cells), edges, fill=cells is observed, color=colour, label=name, linewidth=2
            )
        ticks = [label(field.spell(low + share * width), "") for share in (0.1, 0.5, 0.9)]
        axes.set_xticks((0.1, 0.5, 0.9), ticks)
    axes.set_ylabel("% of values")


def distributions(columns: Sequence[tuple[str, Field, Floats, Floats]]) -> Drawing:
    """Each column is its title, its field, its observed values and its fills."""
    with style():
        drawing, panels = grid([title for title, *_ in columns])
        for axes, (_, field, observed, filled) in zip(panels, columns, strict=True):
            compare(axes, field, observed, filled)
        drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside upper left", ncols=2)
    return drawing


def chains(columns: Sequence[tuple[str, Field, Floats]]) -> Drawing:
    """Each column is its title, its field, and its means by copy and iteration."""
    with style():
        drawing, panels = grid([title for title, *_ in columns])
        for axes, (_, field, means) in zip(panels, columns, strict=True):
            axes.plot(np.arange(means.shape[1]) + 1, means.T, color=BLUE, alpha=0.7)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.set(xlabel="Iteration", ylabel="Mean fill")
            if field.kind != "numeric":
                axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _, spell=field.spell: spell(value)))
    return drawing
