"""The scores with their intervals, and the pattern of gaps."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure as Drawing

from mie_replica.report.figures import BLUE, INK, ORANGE, WIDTH, panels, style

MOST_COLUMNS = 30


def intervals(compared: Mapping[str, pd.DataFrame]) -> Drawing:
    """A row of panels for each measure, and a panel for each learner."""
    first = next(iter(compared.values()))
    methods, learners = list(first["method"].unique()), list(first["learner"].unique())
    with style():
        drawing, grid = panels(len(compared), len(learners), 0.6 + 0.2 * len(methods))
        drawing.subplots_adjust(top=1 - 0.3 / drawing.get_figheight(), left=0.09, hspace=0.55, wspace=0.12)
        for row, (measure, scores) in zip(grid, compared.items(), strict=True):
            for axes, learner in zip(row, learners, strict=True):
                own = scores[scores["learner"] == learner]
                places = list(map(methods.index, own["method"]))
                axes.hlines(places, own["low"], own["high"], color=BLUE)
                axes.plot(own["score"], places, "o", color=BLUE)
                axes.axvline(scores["majority"].iloc[0], color=INK, linestyle=":")
                for simple in own.loc[own["method"] == "SI", "score"]:
                    axes.axvline(simple, color=ORANGE, linestyle="--", zorder=1)
                axes.set_yticks(range(len(methods)), methods if axes is row[0] else [])
                ends = min(scores["low"].min(), scores["majority"].min()) - 2, scores["high"].max() + 2
                axes.set(title=learner, xlabel=f"{measure} (%)", xlim=ends, ylim=(len(methods) - 0.5, -0.5))
    return drawing


def gap_patterns(table: Mapping[str, Any]) -> Drawing:
    """A line for each of the commonest combinations of gaps, over the columns that have most."""
    names, counts, rows = list(table["gaps"]), np.array(list(table["gaps"].values())), sum(table["classes"].values())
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
        labels = [textwrap.wrap(names[j], 22, max_lines=1, placeholder="…")[0] for j in shown]
        patterns.set_xticks(places, labels, rotation=35, ha="right", rotation_mode="anchor")
        patterns.set_yticks(np.arange(len(missing)) + 0.5, [f"{count:,}" for count, _ in table["patterns"]])
        patterns.set(ylabel="Rows", ylim=(len(missing), 0))
    return drawing
