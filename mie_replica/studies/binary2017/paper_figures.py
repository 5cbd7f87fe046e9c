"""The paper's Figures 3 to 5, from our results."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from mie_replica.report import figures
from mie_replica.report.figures import BLUE, GREEN, INK, ORANGE, RED, Fill
from mie_replica.report.model import Figure, Part
from mie_replica.stats.ranks import UndefinedError
from mie_replica.studies.binary2017.analysis import Analysis2017, Gains
from mie_replica.studies.binary2017.grid import COMPLETE
from mie_replica.studies.binary2017.notes import kinds, short_protocol_note

_LINES = {"MF": ("o-", GREEN), "HD": ("s:", ORANGE), "MILR": ("^--", BLUE), "MIEM": ("D-.", RED), COMPLETE: ("x-", INK)}
_FILLS = {"MF": Fill(GREEN), "HD": Fill("white"), "MILR": Fill("#b5dcf5", "/////"), "MIEM": Fill("#f5b48a", ".....")}
_RATE_LABEL = "Features missing from each record"
_REDUCTION = (
    "The percent of the error of training with the values missing (MD, the line at 0) that each method removes."
)


def _lines(axes: Axes, gains: Gains) -> list[object]:
    for method, values in gains.reduction_by_rate().items():
        shape, colour = _LINES[str(method)]
        axes.plot(gains.rates, values.to_numpy(), shape, color=colour, fillstyle="none", label=method)
    axes.set_xticks(gains.rates, [f"{rate}%" for rate in gains.rates])
    axes.set_ylabel("Error reduction (%)")
    return list(axes.lines)


def _notched_boxes(axes: Axes, gains: Gains) -> list[object]:
    points, step = np.concatenate(list(gains.paired().values())), 0.84 / len(gains.methods)
    thin = {"linewidth": 0.5, "color": INK}
    for at, method in enumerate(gains.methods):
        axes.boxplot(
            points[:, :, at],
            positions=np.arange(len(gains.rates)) + (at - (len(gains.methods) - 1) / 2) * step,
            widths=0.82 * step,
            notch=True,
            patch_artist=True,
            manage_ticks=False,
            showcaps=False,
            boxprops={"facecolor": _FILLS[method].colour, "hatch": _FILLS[method].hatch, "linewidth": 0.5},
            whiskerprops=thin,
            medianprops=thin | {"linewidth": 1.4},
            flierprops={"marker": ".", "markersize": 2},
        )
    axes.set_xticks(range(len(gains.rates)), [f"{rate}%" for rate in gains.rates])
    axes.set_ylabel("Accuracy gained (points)")
    return [_FILLS[method].key(method) for method in gains.methods]


def _figure(
    analysis: Analysis2017,
    number: str,
    title: str,
    caption: str,
    groups: Sequence[Sequence[str]],
    methods: Sequence[str],
    draw: Callable[[Axes, Gains], list[object]],
) -> Part:
    """One panel for each group of learners."""
    title = f"Figure {number}. {title}"
    try:
        found = {", ".join(learners): analysis.gains(learners, methods) for learners in groups}
    except UndefinedError as reason:
        return f"{title}: not drawn, as {reason}."
    columns = min(len(found), 2)
    drawing, grid = figures.panels(math.ceil(len(found) / columns), columns, height=2.7)
    for axes, (name, gains) in zip(grid.flat, found.items(), strict=False):
        keys = draw(axes, gains)
        axes.axhline(0, color=INK, linewidth=0.6)
        axes.set(title=f"{name} ({kinds(analysis, gains.accuracy)})", xlabel=_RATE_LABEL)
    for spare in grid.flat[len(found) :]:
        spare.remove()
    drawing.legend(handles=keys, loc="upper center", ncols=len(methods), handlelength=3)
    common = [name for name in analysis.origins if all(name in gains.accuracy for gains in found.values())]
    caption += f" {short_protocol_note(analysis)} Datasets: {kinds(analysis, common) or 'none throughout'}."
    if absent := [analysis.title(name) for name in analysis.origins if name not in common]:
        caption += f" Left out as incomplete: {', '.join(absent)}."
    return Figure(number, title, caption, drawing)


def paper_figures(analysis: Analysis2017) -> list[Part]:
    if not (imputers := analysis.imputers):
        return ["No imputer was run, so there is nothing to draw."]
    together, apart = [analysis.learners], [[learner] for learner in analysis.learners]
    with_complete = (*imputers, COMPLETE) if COMPLETE in set(analysis.rows["method"]) else imputers
    scales = "Each panel has its own scale."
    by_learner = f"{_REDUCTION} {scales}"
    differences = (
        "One point is one run on one dataset, less MD on the same folds, so a dataset with more runs has more points. "
        f"A notch is the usual 95% interval of the median; with few points it folds past its box. {scales}"
    )
    with figures.style():
        return [
            _figure(analysis, "3", "Error reduction over the learners", _REDUCTION, together, imputers, _lines),
            _figure(analysis, "4", "Error reduction by learner", by_learner, apart, with_complete, _lines),
            _figure(analysis, "5", "Paired differences from MD", differences, apart, imputers, _notched_boxes),
        ]
