"""The audit at a glance: its main contrasts, each with its interval."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Drawing
from matplotlib.lines import Line2D

from mie_replica.report.figures import BLUE, INK, RED, style
from mie_replica.report.model import Figure
from mie_replica.stats.paired import FEWEST_DATASETS, Paired
from mie_replica.studies.audit import controls as c
from mie_replica.studies.audit.arms import MOST_COPIES
from mie_replica.studies.audit.findings import Found
from mie_replica.studies.audit.protocol import heaviest

SHOWN = {
    c.IMPUTATION: (*c.STACKS, c.VOTES_GAIN, c.MI_IN_VOTE),
    c.LABELS: (c.TEST_LABELS, c.SOUND_GAIN, c.SOUND_STACK_ON_SI, c.SOUND_MI_IN_STACK, c.SOUND_OVER_FOREST),
    c.SET_UP: (
        c.MASKS.change_in_stack,
        c.TARGETS.change_in_stack,
        c.NO_CLASS.change_in_stack,
        c.RFIMPUTE_OVER_MISSFOREST,
    ),
    c.FUTURE_WORK: (
        c.STACK_BY_COPIES[1],
        c.STACK_BY_COPIES[MOST_COPIES],
        *(own.mi_in_stack for own in c.UNDER.values()),
    ),
}
MEAN, HEAVIEST = {"color": BLUE, "marker": "o"}, {"color": RED, "marker": "D", "markerfacecolor": "white"}
CAPTION = (
    "Mean differences in accuracy, with 95% paired intervals across datasets. A row on fewer than "
    f"{FEWEST_DATASETS} datasets shows each dataset as a cross. "
    "Rows differ in their scenarios and repeats, which the tables below give."
)


def mark(axes: Axes, paired: Paired, y: float, look: dict[str, str]) -> None:
    if paired.interval:
        axes.plot(paired.interval, (y, y), color=look["color"])
        axes.plot(paired.value, y, markersize=4.5, **look)  # type: ignore[arg-type]
    else:
        axes.plot(paired.by_dataset, [y] * len(paired.by_dataset), "x", color=look["color"])


def figure(found: Found) -> list[Figure]:
    """No figure where the folder has no result for any of its rows."""
    rows: list[str | c.Contrast] = []
    for question, shown in SHOWN.items():
        if contrasts := [contrast for contrast in shown if contrast in found]:
            rows += [question, *contrasts]
    if not rows:
        return []
    most_gaps = heaviest({scenario for effect in found.values() for scenario in effect.scenarios})
    keys = {"All of the row's scenarios": MEAN} | {f"Scenario {each}, the heaviest": HEAVIEST for each in most_gaps}
    with style():
        height = 0.205 * len(rows) + 0.8
        drawing = Drawing(figsize=(7.2, height))
        axes = drawing.add_axes((0.52, 0.45 / height, 0.47, 1 - 0.75 / height))
        write = partial(axes.text, va="center", transform=axes.get_yaxis_transform())
        for y, row in enumerate(rows):
            if isinstance(row, str):
                write(-1.1, y, row, weight="bold")
                continue
            write(-1.07, y, row.label)
            axes.axhline(y + 0.5, color="#e3e6ea", linewidth=0.5, zorder=0)
            effect = found[row]
            if effect.scenarios == most_gaps:
                mark(axes, effect.overall, y, HEAVIEST)
            elif set(most_gaps) & set(effect.scenarios):
                mark(axes, effect.overall, y - 0.18, MEAN)
                mark(axes, effect.by("scenario")[most_gaps[0]], y + 0.18, HEAVIEST)
            else:
                mark(axes, effect.overall, y, MEAN)
        axes.axvline(0, color=INK, linewidth=0.8, zorder=1)
        axes.set(ylim=(len(rows) - 0.4, -0.6), yticks=[], xlabel="Points of accuracy")
        axes.grid(axis="x")
        axes.spines["left"].set_visible(False)
        handles = [Line2D([], [], label=label, **look) for label, look in keys.items()]  # type: ignore[arg-type]
        drawing.legend(handles=handles, loc="upper right", ncols=2, borderpad=0)
    return [Figure("1", "Where the gain comes from", CAPTION, drawing)]
