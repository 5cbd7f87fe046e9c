"""The report of `mie evaluate`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from rich import box
from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from mie_replica.errors import InputError
from mie_replica.report import provenance
from mie_replica.report.model import Bullets, Cell, Figure, Part, Report, ReportTable, Section, cells
from mie_replica.results.migration import OLD_DEFAULTS
from mie_replica.results.sheets import OK, Results
from mie_replica.stats.gains import ACCURACY, AUC, BALANCED_ACCURACY, KEYS, Yardstick, compare
from mie_replica.stats.ranks import ALPHA
from mie_replica.stats.samples import counted
from mie_replica.studies import glossary as terms
from mie_replica.studies.evaluation import classes, figures
from mie_replica.studies.evaluation.answer import answer, best, figure, named
from mie_replica.studies.evaluation.protocol import CONTROLS
from mie_replica.studies.mie2020.grid import SCENARIOS

ONE_REPEAT = "One cross-validation can show only large gains; --repeats 5 can show smaller ones."
GLOSSARY = {
    "Basics": terms.BASICS,
    "Methods": terms.SINGLE_METHODS | terms.IMPUTERS | terms.some(terms.ENSEMBLES, "_Hom, a vote", "_SE, a stack"),
    "Controls": terms.CONTROLS,
    "Learners": terms.LEARNERS,
}
HOW_TO_READ = (
    "SI_Bag and SI_SE are the ensembles' controls. What they gain on SI is due to the ensemble. Only what a vote or a "
    "stack gains on them, and on SI, is due to multiple imputation. "
    "Every learner is also told which values were missing.",
    "Sensitivity is the share of a class's rows that were right, and balanced accuracy its mean over the classes. "
    "AUC is the chance that two rows of different classes are ranked rightly, as a mean over the pairs of classes. "
    "The Brier score is the squared error of the probabilities, from 0 (best) to 1.",
    "Intervals are 95%, and never narrower than Wilson's for the number of rows. Those of a cross-validation have "
    "Nadeau and Bengio's correction for folds that share training rows. Those of a test set come from ten parts of it.",
    "To beat is to pass the corrected, paired, one-sided t-test at 5%, after Holm's adjustment for every comparison "
    "of that kind in this report. scores.csv has the adjusted p-values.",
    "The highest of many scores is somewhat lucky: expect a little less from it on new rows.",
    "No held-out row or label shaped an imputer, a scale or a model, and no imputer saw the target.",
)


def by_method_and_learner(
    scores: pd.DataFrame, cell: Callable[[Mapping[Any, Any]], Cell]
) -> tuple[list[str], list[list[Cell]]]:
    """A table's columns and rows."""
    found = {(row["method"], row["learner"]): cell(row) for row in scores.to_dict("records")}
    methods, learners = scores["method"].unique(), scores["learner"].unique()
    rows = [[Cell(name), *(found.get((name, each), Cell("–")) for each in learners)] for name in methods]
    return ["Method", *learners], rows


def score_table(measure: Yardstick, scenario: int, scores: pd.DataFrame) -> ReportTable:
    def cell(row: Mapping[Any, Any]) -> Cell:
        below = [f"{figure(measure, row['low'])} to {figure(measure, row['high'])}"]
        if row["control"]:
            below.append(f"{figure(measure, row['gain'], '+')} on {row['control']}, p = {row['p_same_learner']:.2g}")
        text = figure(measure, row["score"]) + "*" * bool(row["p_same_learner"] < ALPHA)
        return Cell(text, row["score"] == scores["score"].max(), below=below)

    majority = figure(measure, scores["majority"].iloc[0])
    note = f"The majority class gives {majority}. * beats its control, and SI, with the same learner."
    title, name = measure.title + " (%)" * (measure != AUC), f"{measure.title.lower().replace(' ', '-')}-{scenario}"
    return ReportTable(title, *by_method_and_learner(scores, cell), name, [note])


def brier_table(scenario: int, results: pd.DataFrame) -> ReportTable:
    means = results.astype({"brier": float}).groupby(KEYS, sort=False)["brier"].mean().reset_index()
    lowest = means["brier"].min()
    grid = by_method_and_learner(means, lambda row: Cell(f"{row['brier']:.3f}", row["brier"] == lowest))
    return ReportTable("Brier score (lower is better)", *grid, f"brier-{scenario}")


def repeats_of(score: Mapping[Any, Any], results: pd.DataFrame) -> pd.DataFrame:
    return results[(results[KEYS] == [score[key] for key in KEYS]).all(axis="columns")]


def scores_section(
    scenario: int, compared: Mapping[Yardstick, pd.DataFrame], current: pd.DataFrame, names: Sequence[str]
) -> Section:
    own = {measure: scores[scores["scenario"] == scenario] for measure, scores in compared.items()}
    own = {measure: scores for measure, scores in own.items() if len(scores)}
    caption = (
        "95% intervals. The dashed line is single imputation with that learner; the dotted one, the majority class."
    )
    parts: list[Part] = [Figure(f"scores-{scenario}", "Scores", caption, figures.intervals(own))]
    if scenario:
        parts.insert(
            0, "{:.0%} of the features each lose {:.0%} of their values at random.".format(*SCENARIOS[scenario])
        )
    tables = [score_table(measure, scenario, scores) for measure, scores in own.items()]
    if len(results := current[current["scenario"] == scenario]):
        if len(highest := repeats_of(best(next(iter(own.values()))), results)):
            tables.insert(1, classes.confusion_table(highest, names))
        tables += [brier_table(scenario, results), classes.sensitivity_table(results, names, scenario)]
    return Section(f"Scenario {scenario}" if scenario else "The dataset as given", [*parts, *tables])


def table_section(table: Mapping[str, Any]) -> Section:
    parts: list[Part] = []
    if table["incomplete_rows"]:
        in_file = [name for name, *_ in table["columns"]]
        parts.append(figures.gaps_figure(table, in_file, sum(table["classes"].values())))
    if table["remarks"]:
        parts.append(Bullets("Notes", [f"{remark}." for remark in table["remarks"]]))
    columns, sizes = [cells(*row) for row in table["columns"]], [cells(*row) for row in table["classes"].items()]
    parts.append(
        ReportTable("How each column was read", ["Column", "Read as", "Missing", "Details"], columns, words=(0, 1, 3))
    )
    return Section("Missing values and columns", [*parts, ReportTable("Classes", ["Class", "Rows"], sizes)])


def for_terminal(others: Sequence[Bullets], measure: Yardstick, scores: pd.DataFrame) -> Group:
    parts: list[RenderableType] = [Text(f"\n{other.title}: {' '.join(other.points)}") for other in others]
    for scenario in scores["scenario"].unique():
        table = score_table(measure, scenario, scores[scores["scenario"] == scenario])
        title = table.title + (f", scenario {scenario}" if scenario else "")
        grid = Grid(*table.columns, title=title, title_justify="left", box=box.SIMPLE_HEAD)
        for row in table.rows:
            grid.add_row(*(cell.text for cell in row))
        parts += ["", grid]
    return Group(*parts)


def unused_repeats(done: pd.DataFrame) -> list[str]:
    counts = done.groupby(KEYS)["repeat"].nunique()
    if not (counts.groupby("scenario").nunique() > 1).any():
        return []
    fewest = named(dict(zip(KEYS, counts.sort_values().index[0], strict=True)))
    return [f"Only the repeats that every score has are used, and {fewest} has {counts.min()} of {counts.max()}."]


def comparisons(table: Mapping[str, Any], old: pd.DataFrame, current: pd.DataFrame) -> dict[Yardstick, pd.DataFrame]:
    """The headline first. Scores with an earlier release's defaults have no AUC, and are compared among themselves."""
    rare = classes.has_rare_class(list(table["classes"].values()))
    found = {}
    for measure in (AUC, BALANCED_ACCURACY, ACCURACY) if rare else (ACCURACY, BALANCED_ACCURACY, AUC):
        parts = (rows for rows in ([current] if measure == AUC else [old, current]) if len(rows))
        compared = (compare(rows, measure, CONTROLS, cross_validated=not table.get("test_rows")) for rows in parts)
        if scores := [each for each in compared if len(each)]:
            found[measure] = pd.concat(scores, ignore_index=True)
    return found


def how_scored(table: Mapping[str, Any]) -> str:
    if table.get("test_rows"):
        return f"Predictions of {table['target']} for a test set of {counted(table['test_rows'], 'row')}"
    grouped = f", grouped by {table['group']}" if table.get("group") else ""
    return f"Stratified {table['folds']}-fold cross-validation of {table['target']}{grouped}"


def build(results: Results) -> Report:
    table = results.record["runs"][-1]["table"]
    done, names = results.results[results.results["status"] == OK], list(table["classes"])
    is_old = done["settings"].str.startswith(OLD_DEFAULTS)
    current = done[~is_old]
    needed = ["by_fold"] * bool(len(done)) + ["auc_by_fold", "brier", "confusion"] * bool(len(current))
    if lost := [column for column in needed if column not in done]:
        raise InputError(
            f"results.csv has no column {lost[0]}; remove that file, and run the same `mie evaluate` again."
        )
    compared = comparisons(table, done[is_old], current)
    scenarios = sorted({scenario for scores in compared.values() for scenario in scores["scenario"]})
    rows, gaps = sum(table["classes"].values()), sum(table["gaps"].values())
    settings = done[["method", "learner", "settings"]].drop_duplicates()
    sheets = [
        scores.assign(measure=measure.title.lower()).merge(settings, how="left") for measure, scores in compared.items()
    ]
    answers = []
    for measure, scores in compared.items():
        headline, *gains = answer(measure, scores)
        highest = repeats_of(best(scores), current)
        least_found = [classes.least_found(highest, names)] if len(highest) else []
        answers.append(Bullets(measure.title, [*gains, headline, *least_found]))
    advice = [ONE_REPEAT] if sheets and sheets[0]["repeats"].max() == 1 and not table.get("test_rows") else []
    return Report(
        title=f"Do Multiple Imputation Ensembles help on {table['name']}?",
        subtitle=f"{how_scored(table)}, under the sound protocol",
        answer=answers[0].points if answers else ["There is no score."],
        rests_on=[
            f"The dataset has {counted(rows, 'labelled row')}, {counted(len(table['gaps']), 'feature')} and "
            f"{len(table['classes'])} classes. {gaps / rows / len(table['gaps']):.1%} of its values are missing, in "
            f"{counted(table['incomplete_rows'], 'row')}. Brackets hold 95% intervals.",
            *advice,
        ],
        sections=[
            *([Section("By other measures", answers[1:])] if answers[1:] else []),
            *(scores_section(scenario, compared, current, names) for scenario in scenarios),
            table_section(table),
            terms.glossary(GLOSSARY, Bullets("Measures and statistics", HOW_TO_READ)),
            provenance.failures_section(results),
            provenance.provenance_section(results),
        ],
        warnings=unused_repeats(done),
        sheets={"scores.csv": pd.concat(sheets)} if sheets else {},
        closing=for_terminal(answers[1:], *next(iter(compared.items()))) if compared else None,
    )
