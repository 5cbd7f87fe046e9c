"""The paper's Figures 3 to 9, from our results."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Drawing

from mie_replica.report import figures
from mie_replica.report.figures import BLUE, GREEN, INK, ORANGE, RED, SKY, Fill
from mie_replica.report.model import Figure, Part
from mie_replica.stats.ranks import UndefinedError, friedman, mean_ranks, nemenyi
from mie_replica.stats.samples import counted
from mie_replica.studies.mie2020.analysis import Analysis2020, rectangle
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, RECORD_RATES, SCENARIOS
from mie_replica.studies.mie2020.notes import title

_FILLS = {
    COMPLETE: Fill("#a9afb8"),
    "MD": Fill("white"),
    "SI": Fill("#f0e442"),
    "RFI": Fill(GREEN),
    "MICE_Hom": Fill("#b5dcf5", "/////"),
    "EMB_Hom": Fill("#f7d894", "\\\\\\\\\\"),
    "MICE_SE": Fill(SKY, "xxxxx"),
    "EMB_SE": Fill(ORANGE, "-----"),
}
_LINES = {"SI": ("s:", INK), "RFI": ("o-", GREEN), "MICE": ("^--", BLUE), "EMB": ("D-.", RED)}
_RATES = [f"{rate:.0%}" for rate in RECORD_RATES]
_RATE_LABEL = "Records that lose a value"
_DISTANCE_LABEL = "Mean dissimilarity"
_NOTHING = "no results to draw."


def _datasets_shown(analysis: Analysis2020, shown: Iterable[str]) -> str:
    shown = set(shown)
    absent = ", ".join(title(name) for name in analysis.datasets if name not in shown)
    return f"Over {counted(len(shown), 'dataset')}" + (f"; left out for want of results: {absent}." if absent else ".")


def _panel_title(kind: str, rows: pd.DataFrame) -> str:
    return f"{kind.capitalize()} ({counted(len(rows.index.unique('dataset')), 'dataset')})"


def _learners(analysis: Analysis2020) -> Part:
    name, scores = "Figure 3. The learners on the complete data", rectangle(analysis.complete)
    if scores.empty:
        return f"{name}: {_NOTHING}"
    try:
        test = friedman(scores.to_numpy())
    except UndefinedError as reason:
        return f"{name}: not drawn, as {reason}."
    ranks = pd.Series(mean_ranks(scores.to_numpy()), index=scores.columns)
    caption = (
        f"A thick bar joins learners that Nemenyi's test does not separate at 0.05. Friedman's chi-square is "
        f"{test.chi_square:.2f} (p = {test.p:.2g}); Iman and Davenport's F is {test.iman_davenport:.2f} "
        f"(p = {test.iman_davenport_p:.2g}). {_datasets_shown(analysis, scores.index)}"
    )
    return Figure("3", name, caption, figures.critical_difference(ranks, nemenyi(scores.to_numpy())))


def _distance_lines(kinds: dict[str, pd.DataFrame], scenarios: Iterable[int]) -> Drawing:
    shares = sorted({SCENARIOS[at][0] for at in scenarios})
    drawing, grid = figures.panels(len(kinds), len(shares), height=1.9)
    for row, (kind, rows) in zip(grid, kinds.items(), strict=True):
        for axes, share in zip(row, shares, strict=True):
            along = [at for at in SCENARIOS if SCENARIOS[at][0] == share]
            # A line joins means over the same datasets, or its slope would show the change of datasets.
            own = rows[rows.index.get_level_values("scenario").isin(along)]
            counts = own.groupby("dataset").size()
            own = own.loc[counts.index[counts == counts.max()]]
            means = own.groupby("scenario").mean().reindex(along)
            for imputer in means.columns:
                shape, colour = _LINES[imputer]
                axes.plot(means[imputer].to_numpy(), shape, color=colour, fillstyle="none", label=imputer)
            axes.set_xticks(range(len(_RATES)), _RATES)
            axes.set(xlim=(-0.3, len(_RATES) - 0.7), title=f"{_panel_title(kind, own)}, {share:.0%} of features")
            axes.set_ylim(0, 1.12 * means.fillna(0).max().max() or 1)
        row[0].set_ylabel(_DISTANCE_LABEL)
    for axes in grid[-1]:
        axes.set_xlabel(_RATE_LABEL)
    drawing.legend(handles=grid[0, 0].lines, loc="upper center", ncols=len(_LINES), handlelength=3)
    return drawing


def _distance_bars(kinds: dict[str, pd.DataFrame], scenario: int) -> Drawing:
    """One scenario makes no line."""
    drawing, [row] = figures.panels(1, len(kinds), height=1.9)
    for axes, (kind, rows) in zip(row, kinds.items(), strict=True):
        bars = axes.bar(list(rows.columns), rows.mean(), 0.6, color=[_LINES[imputer][1] for imputer in rows.columns])
        axes.bar_label(bars, fmt="{:.3g}", padding=2)
        axes.margins(y=0.15)
        axes.set(title=_panel_title(kind, rows), xlim=(-0.7, len(rows.columns) - 0.3))
    row[0].set_ylabel(_DISTANCE_LABEL)
    drawing.suptitle("Scenario {}: {:.0%} of features, {:.0%} of records".format(scenario, *SCENARIOS[scenario]))
    return drawing


def _dissimilarity(analysis: Analysis2020) -> Part:
    name, frame = "Figure 4. How far imputed data lie from the truth", analysis.dissimilarities
    if not (kinds := analysis.by_kind(frame)):
        return f"{name}: {_NOTHING}"
    scenarios = frame.index.unique("scenario")
    drawing = _distance_lines(kinds, scenarios) if len(scenarios) > 1 else _distance_bars(kinds, scenarios[0])
    caption = "Gower's dissimilarity on z-scores, imputed against true rows; lower is closer. Panels differ in scale."
    shown = _datasets_shown(analysis, frame.index.unique("dataset"))
    return Figure("4", name, " ".join([caption, shown, *analysis.unfilled_notes]), drawing)


def _accuracy_panel(axes: Axes, points: pd.DataFrame, complete: pd.Series[float], names: list[str]) -> None:
    rates = points.index.get_level_values("scenario").map(lambda at: RECORD_RATES.index(SCENARIOS[at][1]))
    groups = {_RATES[rate]: points[rates == rate] for rate in sorted(set(rates))}
    step, middle = 0.86 / max(len(names), 3), (len(names) - 1) / 2
    offsets = [(at - middle) * step for at in range(len(names))]
    for offset, method in zip(offsets, points.columns, strict=True):
        places = [place + offset for place in range(len(groups))]
        figures.boxes(axes, [own[method].to_numpy() for own in groups.values()], places, _FILLS[method], step * 0.84)
    ticks: dict[float, str] = dict(enumerate(groups))
    left, label = -0.55, _RATE_LABEL
    if len(groups) == 1:
        # There is room to name each box, and a box of one value has no fill to know it by.
        label, ticks = f"{ticks[0]} of records lose a value", dict(zip(offsets, names, strict=True))
        axes.figure.subplots_adjust(bottom=0.27)
    if complete.notna().all():
        figures.boxes(axes, [np.asarray(complete)], [-0.72], _FILLS[COMPLETE], step * 0.84)
        left, ticks = -0.95, {-0.72: "0%" if len(groups) > 1 else "Complete", **ticks}
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if len(groups) == 1 else {}
    axes.set_xticks(list(ticks), list(ticks.values()), **slanted)
    axes.set(xlim=(left, len(groups) - 0.48), xlabel=label)
    axes.autoscale(axis="y")


def _accuracy(analysis: Analysis2020, number: int, learner: str) -> Part:
    name, points = f"Figure {number}. Accuracy of {learner} by kind of dataset", analysis.points[learner]
    if not (kinds := analysis.by_kind(points)):
        return f"{name}: {_NOTHING}"
    drawing, [row] = figures.panels(1, len(kinds), height=2.7)
    drawing.subplots_adjust(wspace=0.16)
    keys = dict(zip(points.columns, analysis.headings(points.columns, learner), strict=True))
    for axes, (kind, rows) in zip(row, kinds.items(), strict=True):
        complete = analysis.complete[learner].loc[rows.index.unique("dataset")]
        _accuracy_panel(axes, rows, complete, analysis.headings(points.columns))
        axes.set_title(_panel_title(kind, rows))
        if complete.notna().all():
            keys = {COMPLETE: "Complete data"} | keys
    row[0].set_ylabel("Accuracy (%)")
    handles = [_FILLS[method].key(label) for method, label in keys.items()]
    drawing.legend(handles=handles, loc="upper center", ncols=len(keys), columnspacing=1.4, handleheight=1.2)
    caption = (
        "Boxes stand in the legend's order. Each pools its datasets and the shares of features, averaged over repeats. "
        + _datasets_shown(analysis, points.index.unique("dataset"))
    )
    estimated = analysis.gapped.loc[analysis.gapped["learner"] == learner].query("estimated")["dataset"].unique()
    if len(estimated):
        caption += f" Some scores are estimates on {', '.join(map(title, estimated))}."
        drawing.text(0.003, 0.003, f"Includes estimates on {counted(len(estimated), 'dataset')}", va="bottom", size=7)
    return Figure(str(number), name, " ".join([caption, *analysis.leak_note(points.columns)]), drawing)


def paper_figures(analysis: Analysis2020) -> list[Part]:
    with figures.style():
        drawn = [_learners(analysis), _dissimilarity(analysis)]
        drawn += [_accuracy(analysis, number, learner) for number, learner in enumerate(LEARNERS, start=5)]
    return drawn
