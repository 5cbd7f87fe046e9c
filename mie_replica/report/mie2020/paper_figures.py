"""The paper's Figures 3 to 9, from our results."""

from collections.abc import Iterable

import pandas as pd
from matplotlib.axes import Axes

from mie_replica.analysis.ranks import UndefinedError, friedman, mean_ranks, nemenyi
from mie_replica.analysis.samples import counted
from mie_replica.report import figures
from mie_replica.report.figures import BLUE, GREEN, INK, ORANGE, RED, SKY, Fill
from mie_replica.report.mie2020.names import heading, leak, title
from mie_replica.report.model import Figure, Part
from mie_replica.studies.mie2020.experiment import KINDS, Experiment
from mie_replica.studies.mie2020.grid import COMPLETE, FEATURE_SHARES, LEARNERS, RECORD_RATES, SCENARIOS

_FILLS = {
    COMPLETE: Fill("#a9afb8"),
    "MD": Fill("white"),
    "SI": Fill("#f0e442"),
    "RFI": Fill(GREEN),
    "MICE_Hom": Fill("#b5dcf5", "/////"),
    "EMB_Hom": Fill("#f7d894", "\\\\\\\\\\"),
    "MICE_SE": Fill(SKY, "xxxxx"),
    "EMB_SE": Fill(ORANGE, "....."),
}
_LINES = {"SI": ("s:", INK), "RFI": ("o-", GREEN), "MICE": ("^--", BLUE), "EMB": ("D-.", RED)}
_RATES = [f"{rate:.0%}" for rate in RECORD_RATES]
_RATE_LABEL = "Records with gaps"


def _kinds(experiment: Experiment, frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {kind: rows for kind in KINDS if len(rows := experiment.of_kind(frame, kind))}


def _rests_on(experiment: Experiment, shown: Iterable[str]) -> str:
    shown = set(shown)
    absent = ", ".join(title(name) for name in experiment.tables if name not in shown)
    return f"Over {counted(len(shown), 'table')}" + (f"; left out as incomplete: {absent}." if absent else ".")


def _panel_title(kind: str, rows: pd.DataFrame) -> str:
    return f"{kind.capitalize()} ({counted(len(rows.index.unique('dataset')), 'table')})"


def _learners(experiment: Experiment) -> Part:
    name, scores = "Figure 3. The learners on the complete data", experiment.complete_block
    if scores.empty:
        return f"{name}: not run."
    try:
        test = friedman(scores.to_numpy())
    except UndefinedError as reason:
        return f"{name}: not drawn, as {reason}."
    ranks = pd.Series(mean_ranks(scores.to_numpy()), index=scores.columns)
    caption = (
        f"A thick bar joins learners that Nemenyi's test does not separate at 0.05. Friedman's chi-square is "
        f"{test.chi_square:.2f} (p = {test.p:.2g}); Iman and Davenport's F is {test.iman_davenport:.2f} "
        f"(p = {test.iman_davenport_p:.2g}). {_rests_on(experiment, scores.index)}"
    )
    return Figure("3", name, caption, figures.critical_difference(ranks, nemenyi(scores.to_numpy())))


def _dissimilarity(experiment: Experiment) -> Part:
    name, frame = "Figure 4. How far imputed data lie from the truth", experiment.dissimilarities
    if not (kinds := _kinds(experiment, frame)):
        return f"{name}: not run."
    ran = {SCENARIOS[at][0] for at in frame.index.unique("scenario")}
    shares = [share for share in FEATURE_SHARES if share in ran]
    drawing, grid = figures.panels(len(kinds), len(shares), height=1.9)
    for row, (kind, rows) in zip(grid, kinds.items(), strict=True):
        for axes, share in zip(row, shares, strict=True):
            scenarios = [at for at in SCENARIOS if SCENARIOS[at][0] == share]
            # A line joins means over the same tables, or its slope would show the change of tables.
            own = rows[rows.index.get_level_values("scenario").isin(scenarios)]
            counts = own.groupby("dataset").size()
            own = own.loc[counts.index[counts == counts.max()]]
            means = own.groupby("scenario").mean().reindex(scenarios)
            for imputer in frame.columns:
                shape, colour = _LINES[imputer]
                axes.plot(means[imputer].to_numpy(), shape, color=colour, fillstyle="none", label=imputer)
            axes.set_xticks(range(len(_RATES)), _RATES)
            axes.set(xlim=(-0.3, len(_RATES) - 0.7), title=f"{_panel_title(kind, own)}, {share:.0%} of features")
            axes.set_ylim(0, 1.12 * means.fillna(0).max().max() or 1)
        row[0].set_ylabel("Mean dissimilarity")
    for axes in grid[-1]:
        axes.set_xlabel(_RATE_LABEL)
    drawing.legend(handles=grid[0, 0].lines, loc="upper center", ncols=len(frame.columns), handlelength=3)
    caption = "Gower's dissimilarity on z-scores, between the imputed and the true training rows; lower is closer. Each panel has its own scale."
    return Figure("4", name, f"{caption} {_rests_on(experiment, frame.index.unique('dataset'))}", drawing)


def _accuracy_panel(axes: Axes, points: pd.DataFrame, complete: "pd.Series[float]") -> None:
    rates = points.index.get_level_values("scenario").map(lambda at: RECORD_RATES.index(SCENARIOS[at][1]))
    groups = {int(rate): points[rates == rate] for rate in sorted(set(rates))}
    step = 0.86 / max(len(points.columns), 3)
    for at, method in enumerate(points.columns):
        places = [place + (at - (len(points.columns) - 1) / 2) * step for place in range(len(groups))]
        figures.boxes(axes, [own[method].to_numpy() for own in groups.values()], places, _FILLS[method], step * 0.84)
    ticks, left = {float(place): _RATES[rate] for place, rate in enumerate(groups)}, -0.55
    if complete.notna().all():
        figures.boxes(axes, [complete.to_numpy(dtype="float64")], [-0.72], _FILLS[COMPLETE], step * 0.84)
        ticks, left = {-0.72: "0%"} | ticks, -0.95
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set(xlim=(left, len(groups) - 0.48), xlabel=_RATE_LABEL)
    axes.autoscale(axis="y")


def _accuracy(experiment: Experiment, number: int, learner: str) -> Part:
    name, points = f"Figure {number}. Accuracy of {learner} by kind of table", experiment.points[learner]
    if not (kinds := _kinds(experiment, points)):
        return f"{name}: not run."
    drawing, [row] = figures.panels(1, len(kinds), height=2.7)
    drawing.subplots_adjust(wspace=0.13)
    keys = {method: heading(experiment, method, learner) for method in points.columns}
    for axes, (kind, rows) in zip(row, kinds.items(), strict=True):
        complete = experiment.complete[learner].loc[rows.index.unique("dataset")]
        _accuracy_panel(axes, rows, complete)
        axes.set_title(_panel_title(kind, rows))
        keys = {COMPLETE: "Complete data"} | keys if complete.notna().all() else keys
    row[0].set_ylabel("Accuracy (%)")
    handles = [_FILLS[method].key(label) for method, label in keys.items()]
    drawing.legend(handles=handles, loc="upper center", ncols=len(keys), columnspacing=1.4, handleheight=1.2)
    caption = (
        "Boxes stand in the legend's order. Each pools its tables and the shares of features, averaged over repeats. "
        + _rests_on(experiment, points.index.unique("dataset"))
    )
    return Figure(str(number), name, " ".join([caption, *leak(experiment, points.columns)]), drawing)


def paper_figures(experiment: Experiment) -> list[Part]:
    with figures.style():
        drawn = [_learners(experiment), _dissimilarity(experiment)]
        drawn += [_accuracy(experiment, number, learner) for number, learner in enumerate(LEARNERS, start=5)]
    return drawn
