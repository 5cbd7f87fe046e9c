"""What the report's numbers rest on: which scores are measured, which are estimated, and how well."""

import pandas as pd

from mie_replica.report.model import Cell, Part, ReportTable, cells
from mie_replica.report.wording import extent, fixed, listed
from mie_replica.stats.samples import counted, plural
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.calibration import covered, root_mean_square
from mie_replica.studies.mie2020.cuts import CUT
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, REPEATS, SCENARIOS
from mie_replica.studies.mie2020.notes import title


def _measured(rows: pd.DataFrame) -> str:
    methods_by_count: dict[int, list[str]] = {}
    for method, count in rows.groupby("method", sort=False)["dataset"].nunique().items():
        methods_by_count.setdefault(count, []).append(str(method))
    each = [
        f"{'all seven methods' if len(own) == len(METHODS) else listed(own)} on {counted(count, 'dataset')}"
        for count, own in methods_by_count.items()
    ]
    repeats = rows.groupby(["dataset", "scenario", "method", "learner"]).size()
    sizes = [counted(rows[factor].nunique(), factor) for factor in ("scenario", "learner")]
    sizes.append(f"{extent(repeats)} {plural('repeat', repeats.max())}")
    return f"We measured {'; '.join(each)}, with {listed(sizes)}."


def rests_on(analysis: Analysis2020) -> list[str]:
    scored = analysis.gapped.dropna(subset="accuracy")
    estimated = [name for name in analysis.datasets if name in set(scored.loc[scored["estimated"], "dataset"])]
    measured = scored[~scored["dataset"].isin(estimated)]
    said = [_measured(measured)] if len(measured) else []
    if estimated:
        said.append(
            f"On {counted(len(estimated), 'costly dataset')} ({listed(list(map(title, estimated)))}), "
            f"{scored['estimated'].sum():,} of the {len(scored) - len(measured):,} scores are estimates from cut-down "
            "copies. Their error is measured, and is part of every 95% interval."
        )
    if complete := len(analysis.complete.dropna(how="all")):
        said.append(f"Table 2, on the complete data, is measured on {counted(complete, 'dataset')}.")
    if taken := analysis.estimation.taken_from_shipped:
        said.append(f"{counted(taken, 'score')} at full size came from our shipped results, in place of estimates.")
    if analysis.results.results["repeat"].max() > REPEATS:
        said.append(f"Repeats after the paper's {REPEATS} are in results.csv alone.")
    return said or ["There is no score."]


def coverage_table(analysis: Analysis2020) -> list[Part]:
    scored = analysis.gapped.dropna(subset="accuracy")
    counts = scored.groupby(["dataset", "method", "estimated"]).size().to_dict()

    def cell(dataset: str, method: str) -> Cell:
        estimates = counts.get((dataset, method, True), 0)
        return Cell(str(counts.get((dataset, method, False), 0)), below=[f"{estimates} estimated"] * bool(estimates))

    rows = [[*cells(title(name)), *(cell(name, method) for method in analysis.methods)] for name in analysis.datasets]
    whole = len(SCENARIOS) * REPEATS * len(LEARNERS)
    note = f"The paper has {whole} in each cell: one for each scenario, repeat and learner."
    columns, notes = ["Dataset", *analysis.headings(analysis.methods)], [note, *analysis.leak_note(analysis.methods)]
    return [ReportTable("How many scores are measured", columns, rows, notes=notes)] if len(scored) else []


def estimates(analysis: Analysis2020) -> list[Part]:
    if not (calibration := analysis.estimation.calibration):
        return []
    how = (
        f"A cut-down copy has at most {CUT.train_rows} training rows, {CUT.test_rows:,} test rows and {CUT.features} "
        "features, and goes through the real packages and the paper's protocol. An estimate starts from an anchor: an "
        "accuracy that is known for both the copy and the full dataset. It adds half of the copy's change from that "
        "anchor, on the logit scale. The errors below come from estimating scores that are known at full size. They, "
        "and their correlation between datasets, methods, learners and scenarios, are part of every interval, star and "
        "claim. A measured score always replaces its estimate."
    )
    trials = calibration.trials.assign(covered=covered(calibration.trials))
    anchors = {False: "the complete data", True: "the method's other scenarios"}
    sizes, rows = root_mean_square(trials, ["family", "own_anchor"]).to_dict(), []
    for (family, own), cases in trials.groupby(["family", "own_anchor"]):
        counts = cases["dataset"].nunique(), f"{len(cases):,}"
        share = fixed(100 * cases["covered"].mean(), 1)
        rows.append(cells(family, anchors[bool(own)], *counts, fixed(sizes[family, own]), share))
    columns = ["Methods", "Anchor", "Datasets", "Cases", "Error", "% covered"]
    note = (
        "The error is the root mean square, in points, on one dataset with many test rows; it is taken to be larger "
        "where they are few. A dataset is a twentieth of a published mean. "
        "A case is covered if its error is inside the 95% interval that the other datasets give."
    )
    return [how, ReportTable("How far an estimate errs", columns, rows, "estimates", [note], words=(0, 1))]
