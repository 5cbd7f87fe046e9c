"""The page of `mie impute`, and the other files that stand beside its copies."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mie_replica.model.imputation import COPIES_INSPECTED, LONG_FILE, PAGE, Imputation
from mie_replica.model.long_file import write_long_file
from mie_replica.report.model import Bullets, Figure, Part, Report, ReportTable, Section, cells
from mie_replica.report.outputs import write_outputs
from mie_replica.stats.samples import counted
from mie_replica.studies import glossary as terms
from mie_replica.studies.evaluation.figures import MOST_COLUMNS, gaps_figure, label
from mie_replica.studies.evaluation.request import gap_counts
from mie_replica.studies.imputation import figures

IMPUTERS = {"SI": "the mean or mode", "RFI": "missForest", "HD": "a hot deck", "MICE": "mice", "EMB": "Amelia"}
IN_R = (
    f'In R: copies <- mice::as.mids(read.csv("{LONG_FILE}", na.strings = "", stringsAsFactors = TRUE)), '
    "and then mice::pool(with(copies, lm(y ~ x)))."
)
WITHOUT_CHAINS = {
    "MICE": "mice filled no numeric column, so there is no mean to follow.",
    "EMB": "Amelia tests its own chains. The notes above name any that did not converge.",
    "RFI": "missForest stops by its own rule, once its fills no longer settle.",
}


def filled_sections(imputed: Imputation) -> list[Section]:
    features, fields, sheet = imputed.features, imputed.reading.schema.features, imputed.reading.sheet
    gaps, traced = features.gaps, imputed.chains()
    shown = [j for j in np.argsort(-gaps.sum(axis=0), kind="stable")[:MOST_COLUMNS] if gaps[:, j].any()]
    titles = {j: label(fields[j].name, f"column {sheet.position(fields[j].name) + 1}") for j in shown}
    fills = {j: np.concatenate([copy.values[gaps[:, j], j] for copy in imputed.inspected]) for j in shown}
    caption = (
        "Fills can rightly differ from the observed values where some kinds of row lose more than others. "
        f"At most {MOST_COLUMNS} columns and {COPIES_INSPECTED} copies are shown, "
        f"and {figures.MOST_BARS} levels of a column."
    )
    drawing = figures.distributions([(titles[j], fields[j], features.values[~gaps[:, j], j], fills[j]) for j in shown])
    convergence: Part = WITHOUT_CHAINS.get(imputed.method.imputer_name, "This imputer does not iterate.")
    if chains := [(titles[j], fields[j], traced[fields[j].name]) for j in shown if fields[j].name in traced]:
        advice = "A line for each copy. They should mingle with no trend; if not, raise --set mice.iterations."
        convergence = Figure("chains", "The mean fill of each numeric column", advice, figures.chains(chains))
    return [
        Section("Observed and filled", [Figure("fills", "Observed against filled values", caption, drawing)]),
        Section("Convergence", [convergence]),
        Section("Missing values", [gaps_figure(gap_counts(features), sheet.names, len(features))]),
    ]


def build(name: str, imputed: Imputation, notes: Sequence[str]) -> Report:
    features, copies, imputer = imputed.features, len(imputed.outputs), IMPUTERS[imputed.method.imputer_name]
    about: list[Part] = [IN_R]
    about += [Bullets("Notes", [f"{note}." for note in notes])] if notes else []
    columns = [cells(*row) for row in imputed.reading.summary()]
    reading = ReportTable(
        "How each column was read", ["Column", "Read as", "Missing", "Details"], columns, words=(0, 1, 3)
    )
    return Report(
        title=f"What was filled in {name}",
        subtitle=f"{copies} completed {'copy' if copies == 1 else 'copies'}, by {imputer}",
        answer=[
            f"The dataset has {counted(len(features), 'row')} and {counted(int(features.gaps.sum()), 'missing value')}."
        ],
        rests_on=[imputed.purpose()],
        sections=[
            Section("The copies", about),
            *(filled_sections(imputed) if features.gaps.any() else []),
            Section("Columns", [reading]),
            terms.glossary({"Terms": terms.some(terms.BASICS, "imputer", "multiple imputation")}),
        ],
    )


def write_beside(name: str, imputed: Imputation, notes: Sequence[str], folder: Path) -> None:
    write_long_file(imputed.reading, imputed.as_written(), folder / LONG_FILE)
    write_outputs(build(name, imputed, notes), folder).replace(folder / PAGE)
