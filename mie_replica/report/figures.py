"""One look for all figures, and the kinds of plot that studies share. Series differ by more than colour."""

import io
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure as Drawing
from matplotlib.patches import Patch

from mie_replica.data.table import Floats
from mie_replica.stats.ranks import Nemenyi

INK = "#1d2530"
WIDTH = 10.0
# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, SKY, GREEN, ORANGE, RED = "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00"
_STYLE: Any = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "axes.titlesize": 9.5,
    "figure.titlesize": 9.5,
    "axes.titley": 1.0,  # Fixed, or each title is placed by laying out its axes once more.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6b7480",
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e3e6ea",
    "lines.linewidth": 1.2,
    "lines.markersize": 5,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    "svg.hashsalt": "mie",  # The same results give the same bytes.
}


@dataclass(frozen=True)
class Fill:
    colour: str
    hatch: str = ""

    def key(self, label: str) -> Patch:
        return Patch(facecolor=self.colour, hatch=self.hatch, edgecolor=INK, linewidth=0.6, label=label)


def style() -> AbstractContextManager[None]:
    """Hold it while drawing. It also keeps out a user's own matplotlibrc."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    return matplotlib.rc_context(defaults | _STYLE)


def panels(rows: int, columns: int, height: float) -> tuple[Drawing, Any]:
    """A grid with room for a legend above. Fixed margins spare the passes of a layout engine."""
    total = rows * height + 1.2
    drawing = Drawing(figsize=(WIDTH, total))
    drawing.subplots_adjust(left=0.08, right=0.99, bottom=0.52 / total, top=1 - 0.68 / total, hspace=0.4)
    return drawing, drawing.subplots(rows, columns, squeeze=False)


def rendered(drawing: Drawing, kind: str) -> bytes:
    out, undated = io.BytesIO(), {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    with style():
        drawing.savefig(out, format=kind, metadata=undated[kind])
    return out.getvalue()


def boxes(axes: Axes, groups: Sequence[Floats], places: Sequence[float], fill: Fill, width: float) -> None:
    """Tukey's box plots of one series, as three artists: `Axes.boxplot` makes seven for each box, and is slow."""
    outlines, lines, widths, strays = [], [], [], []
    for values, x in zip(groups, places, strict=True):
        [box] = boxplot_stats(values)
        left, right = x - width / 2, x + width / 2
        outlines.append([(left, box["q1"]), (right, box["q1"]), (right, box["q3"]), (left, box["q3"])])
        lines += [[(x, box["whislo"]), (x, box["q1"])], [(x, box["q3"]), (x, box["whishi"])]]
        lines.append([(left, box["med"]), (right, box["med"])])
        widths += [0.6, 0.6, 2.0]
        strays += [(x, y) for y in box["fliers"]]
    axes.add_collection(PolyCollection(outlines, facecolor=fill.colour, hatch=fill.hatch, edgecolor=INK, linewidth=0.5))
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=widths))
    if strays:
        axes.plot(*np.transpose(strays), ".", color=INK, markersize=2.5)


def critical_difference(mean_ranks: pd.Series[float], test: Nemenyi) -> Drawing:
    from scikit_posthocs import critical_difference_diagram

    drawing = Drawing(figsize=(WIDTH, 2.5))
    axes, names = drawing.add_axes((0.2, 0.04, 0.6, 0.74)), mean_ranks.index
    critical_difference_diagram(
        mean_ranks,
        pd.DataFrame(test.p, index=names, columns=names),
        ax=axes,
        label_fmt_left="{label} ({rank:.2f})  ",
        label_fmt_right="  ({rank:.2f}) {label}",
        color_palette=dict.fromkeys(names, INK),
        elbow_props={"linewidth": 0.8},
        crossbar_props={"color": BLUE, "linewidth": 4},
    )
    axes.set_xlim(0.8, len(names) + 0.2)
    axes.set_xticks(range(1, len(names) + 1))
    axes.grid(visible=False)
    axes.spines["top"].set_visible(True)
    drawing.suptitle(f"Mean rank (1 is best); critical difference {test.critical_difference:.2f}")
    return drawing
