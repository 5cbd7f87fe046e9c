"""The scores with their intervals, and the pattern of gaps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure as Drawing
from matplotlib.font_manager import findfont, get_font

from mie_replica.report.figures import BLUE, INK, ORANGE, WIDTH, style
from mie_replica.report.model import Figure
from mie_replica.stats.gains import AUC, Yardstick

MOST_COLUMNS = 30
LONGEST_LABEL = 24


def intervals(compared: Mapping[Yardstick, pd.DataFrame]) -> Drawing:
    """A row of panels for each measure, and a panel for each learner."""
    every = pd.concat(compared.values())
    methods, learners = list(every["method"].unique()), list(every["learner"].unique())
    with style():
        drawing = Drawing(figsize=(WIDTH, len(compared) * (1 + 0.2 * len(methods))), layout="constrained")
        grid = drawing.subplots(len(compared), len(learners), squeeze=False)
        for row, (measure, scores) in zip(grid, compared.items(), strict=True):
            margin, name = 0.02 * measure.scale, measure.title + ("" if measure == AUC else " (%)")
            for axes, learner in zip(row, learners, strict=True):
                own = scores[scores["learner"] == learner]
                places = list(map(methods.index, own["method"]))
                axes.hlines(places, own["low"], own["high"], color=BLUE)
                axes.plot(own["score"], places, "o", color=BLUE)
                axes.axvline(scores["majority"].iloc[0], color=INK, linestyle=":")
                for simple in own.loc[own["method"] == "SI", "score"]:
                    axes.axvline(simple, color=ORANGE, linestyle="--", zorder=1)
                axes.set_yticks(range(len(methods)), methods if axes is row[0] else [])
                ends = min(scores["low"].min(), scores["majority"].min()) - margin, scores["high"].max() + margin
                axes.set(title=learner, xlabel=name, xlim=ends, ylim=(len(methods) - 0.5, -0.5))
    return drawing


def label(name: str, fallback: str) -> str:
    """The figure's font lacks some scripts, which only the page's own text can show."""
    if not set(map(ord, name)) <= get_font(findfont("DejaVu Sans")).get_charmap().keys():
        return fallback
    return name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"


def gap_patterns(table: Mapping[str, Any], in_file: Sequence[str], rows: int) -> Drawing:
    """A line for each of the commonest combinations of gaps, over the columns that have most."""
    names, counts = list(table["gaps"]), np.array(list(table["gaps"].values()))
    shown = [j for j in np.argsort(-counts, kind="stable")[:MOST_COLUMNS] if counts[j]]
    missing = np.array([np.isin(shown, columns) for _, columns in table["patterns"]])
    with style():
        drawing = Drawing(figsize=(WIDTH, 2.2 + 0.2 * len(missing)), layout="constrained")
        shares, patterns = drawing.subplots(2, sharex=True, height_ratios=(0.9, 0.2 * len(missing)))
        places = np.arange(len(shown)) + 0.5
        shares.bar(places, 100 * counts[shown] / rows, color=BLUE)
        shares.set_ylabel("Missing (%)")
        patterns.grid(visible=False)
        patterns.pcolormesh(missing, cmap=ListedColormap(["#e3e6ea", BLUE]), vmin=0, vmax=1, edgecolor="white")
        labels = [label(names[j], f"column {in_file.index(names[j]) + 1}") for j in shown]
        patterns.set_xticks(places, labels, rotation=35, ha="right", rotation_mode="anchor")
        patterns.set_yticks(np.arange(len(missing)) + 0.5, [f"{count:,}" for count, _ in table["patterns"]])
        patterns.set(ylabel="Rows", ylim=(len(missing), 0))
    return drawing


def gaps_figure(table: Mapping[str, Any], in_file: Sequence[str], rows: int) -> Figure:
    caption = (
        "Above, each column's share of missing values. "
        "Below, their commonest combinations (dark) and their rows. "
        f"At most {MOST_COLUMNS} columns are shown, and none that is complete."
    )
    return Figure("gaps", "The pattern of missing values", caption, gap_patterns(table, in_file, rows))
