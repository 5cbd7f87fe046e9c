"""How near our numbers are to the paper's as a whole: a picture, and the sizes of the differences."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Drawing

from mie_replica.data.table import Floats
from mie_replica.report.figures import BLUE, GREEN, INK, RED, style
from mie_replica.report.model import Figure, ReportTable, cells
from mie_replica.report.wording import signed
from mie_replica.stats.intervals import LEVEL
from mie_replica.stats.verdicts import Basis, Verdict
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.comparison import Compared
from mie_replica.studies.mie2020.grid import METHODS, STACKED
from mie_replica.studies.mie2020.published import ACCURACY_TABLES, COMPLETE_TABLE, Key

_FAMILIES = {
    "One model": (("MD", "SI", "RFI", ""), "o", BLUE),
    "Vote": (("MICE_Hom", "EMB_Hom"), "^", GREEN),
    "Stack": (STACKED, "s", RED),
}
_JUDGED = (Verdict.EXACT, Verdict.CONSISTENT, Verdict.DIFFERS)


def _judged(compared: dict[Key, Compared], *tables: int) -> list[Compared]:
    return [cell for key, cell in compared.items() if key.table in tables and cell.verdict in _JUDGED]


def _differences(own: Sequence[Compared]) -> Floats:
    return np.array([cell.difference for cell in own], dtype=float)


def _scatter(axes: Axes, own: Sequence[Compared], size: float) -> None:
    for label, (methods, marker, colour) in _FAMILIES.items():
        for basis in Basis:
            if shown := [cell for cell in own if cell.key.method in methods and cell.ours.basis is basis]:
                ours = np.array([cell.ours.value for cell in shown], dtype=float)
                face = colour if basis is Basis.MEASURED else "none"
                look = {"color": colour, "markerfacecolor": face, "markersize": size, "markeredgewidth": 0.6}
                axes.plot(ours - _differences(shown), ours, marker, label=f"{label}, {basis}", **look)  # type: ignore[arg-type]
    low, high = min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])
    axes.plot([low, high], [low, high], color=INK, linewidth=0.6, zorder=0)
    axes.set(xlim=(low, high), ylim=(low, high))
    axes.grid(visible=False)


def agreement_figure(compared: dict[Key, Compared]) -> list[Figure]:
    """No figure where no accuracy has a verdict."""
    means, complete = _judged(compared, *ACCURACY_TABLES.values()), _judged(compared, COMPLETE_TABLE)
    if not (means or complete):
        return []
    with style():
        drawing = Drawing(figsize=(4.6, 3.5))
        axes = drawing.add_axes((0.12, 0.13, 0.86, 0.85))
        _scatter(axes, means or complete, size=3.5)
        axes.set(xlabel="The paper's accuracy (%)", ylabel="Our accuracy (%)")
        axes.legend(loc="upper left", title="Tables 10 to 14" if means else "Table 2", fontsize=8, handletextpad=0)
        if means and complete:
            inset = axes.inset_axes((0.68, 0.09, 0.3, 0.32))
            _scatter(inset, complete, size=1.8)
            inset.tick_params(labelsize=7.5)
            inset.text(0.05, 0.88, "Table 2", transform=inset.transAxes)
    caption = (
        f"The {len(means) + len(complete):,} accuracies that have a verdict. On the line, ours equals the paper's."
    )
    return [Figure("agreement", "Published accuracies against ours", caption, drawing)]


def remarks(compared: dict[Key, Compared]) -> list[str]:
    said = []
    if means := _judged(compared, *ACCURACY_TABLES.values()):
        distances = np.abs(_differences(means))
        half_width = np.median([np.ptp(cell.interval) / 2 for cell in means if cell.interval])
        said.append(
            f"In Tables 10 to 14, our {len(means):,} judged accuracies lie {distances.mean():.2f} points from "
            f"the paper's on average, and {distances.max():.2f} at most. "
            f"Their median interval is ±{half_width:.2f} points."
        )
    if by_interval := [cell.verdict for cell in compared.values() if cell.interval]:
        said.append(
            f"Of the {len(by_interval):,} numbers that are judged by an interval, "
            f"{by_interval.count(Verdict.DIFFERS):,} fall outside; "
            f"chance alone would put about {(1 - LEVEL) * len(by_interval):.0f} there."
        )
    if starred := [cell for cell in compared.values() if cell.ours.stars and cell.ours.stars_comparable]:
        agree = [cell.stars_agree for cell in starred]
        said.append(
            f"Of the {len(agree)} tests of significance, {agree.count(True)} agree with the paper's, "
            f"{agree.count(False)} disagree, and {agree.count(None)} are too close to call."
        )
    return [" ".join(said)] if said else []


def differences_table(analysis: Analysis2020, compared: dict[Key, Compared]) -> list[ReportTable]:
    """A narrow interval makes a harmless half point "differ", so the sizes stand beside the verdicts."""
    means, rows = _judged(compared, *ACCURACY_TABLES.values()), []
    for method, heading in zip(METHODS, analysis.headings(METHODS), strict=True):
        for basis in Basis:
            if own := [cell for cell in means if (cell.key.method, cell.ours.basis) == (method, basis)]:
                found, differing = _differences(own), sum(cell.verdict is Verdict.DIFFERS for cell in own)
                sizes = signed(found.mean(), 2), f"{np.abs(found).mean():.2f}", f"{np.abs(found).max():.2f}"
                rows.append(cells(heading, basis, len(own), differing, *sizes))
    columns = ["Method", "Basis", "Numbers", "That differ", "Mean difference", "Mean distance", "Largest"]
    notes = ["In points of accuracy. A difference is ours less the paper's.", *analysis.leak_note(METHODS)]
    heading = "How far our accuracies lie from those of Tables 10 to 14"
    return [ReportTable(heading, columns, rows, "differences", notes, words=(0, 1))] if rows else []
