"""The report of `mie evaluate`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
from rich import box
from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from mie_replica.errors import InputError
from mie_replica.report import provenance
from mie_replica.report.model import Bullets, Cell, Figure, Part, Report, ReportTable, Section, cells
from mie_replica.results.sheets import OK, Results
from mie_replica.stats.gains import KEYS, REFERENCE, compare
from mie_replica.stats.ranks import ALPHA
from mie_replica.stats.samples import counted
from mie_replica.studies.evaluation import figures
from mie_replica.studies.mie2020.grid import SCENARIOS

ACCURACY, BALANCED = "Accuracy", "Balanced accuracy"
MOST_NAMED = 4
ONE_REPEAT = "One cross-validation can show only large gains; --repeats 5 can show smaller ones."
GLOSSARY = (
    "MD leaves the gaps to the learner, SI fills them with the mean or mode, and RFI with missForest. MICE and EMB "
    "make five copies with mice and Amelia: Hom is a vote of one learner over those, and SE stacks all five learners, "
    "with the named one on top.",
    "J48 is a decision tree, NB naive Bayes, PART a list of rules, SMO a linear support vector machine and RF a "
    "random forest, all from Weka.",
    "Balanced accuracy is the mean, over the classes, of the share of a class's rows that were right.",
    "Intervals are 95%, with Nadeau and Bengio's correction for folds that share training rows, and never narrower "
    "than Wilson's interval for the number of rows.",
    "To beat is to pass the corrected, paired, one-sided t-test at 5%, after Holm's adjustment for every comparison "
    "of that kind in this report. scores.csv has the adjusted p-values.",
    "The highest of many scores is somewhat lucky: expect a little less from it on new rows.",
    "No held-out row or label shaped an imputer, a scale or a model, and no imputer saw the target.",
)


def named(row: Mapping[Any, Any]) -> str:
    return f"{row['method']} with {row['learner']}" + (f" in scenario {row['scenario']}" if row["scenario"] else "")


def winners(scores: pd.DataFrame, test: str) -> str:
    won = scores[scores[test] < ALPHA].sort_values(test).to_dict("records")
    more = f" and {len(won) - MOST_NAMED} more" if len(won) > MOST_NAMED else ""
    return ", ".join(map(named, won[:MOST_NAMED])) + more


def answer(measure: str, scores: pd.DataFrame) -> Iterator[str]:
    best = scores.nlargest(1, "score").to_dict("records")[0]
    yield (
        f"{measure} is highest for {named(best)}: {best['score']:.1f}% ({best['low']:.1f} to {best['high']:.1f}), "
        f"where the majority class gives {best['majority']:.1f}%."
    )
    if not winners(scores, "p_majority"):
        yield "No method is shown to beat that baseline."
    if not (tested := scores["p_same_learner"].count()):
        yield "Nothing is compared with simple imputation: that needs scores of SI and another method."
    elif not (same := winners(scores, "p_same_learner")):
        yield f"No method is shown to beat simple imputation, in {counted(tested, 'comparison')}."
    else:
        yield f"Simple imputation is beaten, with the same learner, by {same}."
        every = winners(scores, "p_every_learner")
        yield f"Its best learner is beaten by {every}." if every else "None is shown to beat it with its best learner."


def score_table(measure: str, scenario: int, scores: pd.DataFrame) -> ReportTable:
    def cell(row: Mapping[Any, Any] | None) -> Cell:
        if row is None:
            return Cell("–")
        gain = [] if pd.isna(row["gain"]) else [f"{row['gain']:+.1f} on {REFERENCE}, p = {row['p_same_learner']:.2g}"]
        text = f"{row['score']:.1f}" + "*" * bool(row["p_same_learner"] < ALPHA)
        return Cell(
            text, row["score"] == scores["score"].max(), below=[f"{row['low']:.1f} to {row['high']:.1f}", *gain]
        )

    found = {(row["method"], row["learner"]): row for row in scores.to_dict("records")}
    learners = list(scores["learner"].unique())
    rows = [[Cell(name), *(cell(found.get((name, each))) for each in learners)] for name in scores["method"].unique()]
    note = f"The majority class gives {scores['majority'].iloc[0]:.1f}. * beats {REFERENCE} with the same learner."
    name = f"{measure.lower().replace(' ', '-')}-{scenario}"
    return ReportTable(f"{measure} (%)", ["Method", *learners], rows, name, [note])


def scores_section(scenario: int, compared: Mapping[str, pd.DataFrame]) -> Section:
    own = {measure: scores[scores["scenario"] == scenario] for measure, scores in compared.items()}
    caption = (
        "95% intervals. The dashed line is simple imputation with that learner; the dotted one, the majority class."
    )
    parts: list[Part] = [Figure(f"scores-{scenario}", "Scores", caption, figures.intervals(own))]
    if scenario:
        parts.insert(
            0, "{:.0%} of the features each lose {:.0%} of their values at random.".format(*SCENARIOS[scenario])
        )
    parts += [score_table(measure, scenario, scores) for measure, scores in own.items()]
    return Section(f"Scenario {scenario}" if scenario else "The table as given", parts)


def table_section(table: Mapping[str, Any]) -> Section:
    parts: list[Part] = []
    if table["incomplete_rows"]:
        caption = (
            "Above, each column's share of gaps. Below, the commonest combinations of gaps (dark) and their rows. "
            f"At most {figures.MOST_COLUMNS} columns are shown, and none that is complete."
        )
        parts.append(Figure("gaps", "The pattern of gaps", caption, figures.gap_patterns(table)))
    if table["remarks"]:
        parts.append(Bullets("Notes", [f"{remark}." for remark in table["remarks"]]))
    columns, classes = [cells(*row) for row in table["columns"]], [cells(*row) for row in table["classes"].items()]
    parts.append(
        ReportTable("How each column was read", ["Column", "Read as", "Gaps", "Details"], columns, words=(0, 1, 3))
    )
    return Section("Gaps and columns", [*parts, ReportTable("Classes", ["Class", "Rows"], classes)])


def for_terminal(answers: Sequence[Bullets], scores: pd.DataFrame) -> Group:
    parts: list[RenderableType] = [Text(" ".join(answer.points)) for answer in answers]
    for scenario in scores["scenario"].unique():
        table = score_table(ACCURACY, scenario, scores[scores["scenario"] == scenario])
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


def build(results: Results) -> Report:
    table = results.record["runs"][-1]["table"]
    if "by_fold" not in results.results and (results.results["status"] == OK).any():
        raise InputError("results.csv has lost its column by_fold; run the same `mie evaluate` again.")
    done = results.results[results.results["status"] == OK]
    compared = {ACCURACY: compare(done, False), BALANCED: compare(done, True)}
    compared = {measure: scores for measure, scores in compared.items() if len(scores)}
    scenarios = sorted({scenario for scores in compared.values() for scenario in scores["scenario"]})
    rows, gaps = sum(table["classes"].values()), sum(table["gaps"].values())
    settings = done[["method", "learner", "settings"]].drop_duplicates()
    sheets = [
        scores.assign(measure=measure.lower()).merge(settings, how="left") for measure, scores in compared.items()
    ]
    answers = [Bullets(measure, list(answer(measure, scores))) for measure, scores in compared.items()]
    advice = [ONE_REPEAT] if sheets and sheets[0]["repeats"].max() == 1 else []
    return Report(
        title=f"Do Multiple Imputation Ensembles help on {table['name']}?",
        subtitle=f"Stratified {table['folds']}-fold cross-validation of {table['target']}, under the sound protocol",
        ran=(
            f"{counted(rows, 'labelled row')}, {counted(len(table['gaps']), 'feature')} and {len(table['classes'])} "
            f"classes. {gaps / rows / len(table['gaps']):.1%} of the cells are gaps, in "
            f"{counted(table['incomplete_rows'], 'row')}."
        ),
        sections=[
            Section("The answer", [*answers, *advice] or ["There is no score."]),
            *(scores_section(scenario, compared) for scenario in scenarios),
            table_section(table),
            Section("How to read this", [Bullets("Names and statistics", GLOSSARY)]),
            provenance.failures_section(results),
            provenance.provenance_section(results),
        ],
        warnings=unused_repeats(done),
        sheets={"scores.csv": pd.concat(sheets)} if sheets else {},
        closing=for_terminal(answers, compared[ACCURACY]) if compared else "",
    )
