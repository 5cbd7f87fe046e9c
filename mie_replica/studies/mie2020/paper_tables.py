"""The paper's Tables 1 to 14, in its layout, from our results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mie_replica.report.model import Cell, Part, ReportTable, cells
from mie_replica.studies.mie2020 import published
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.compared import KeysByRow, fill
from mie_replica.studies.mie2020.comparison import Compared
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, SCENARIOS
from mie_replica.studies.mie2020.names import heading, leak, title
from mie_replica.studies.mie2020.published import Key

_FRIEDMAN_STARS = "* p < 0.05 by Friedman's chi-square with tie correction."
_WILCOXON_STARS = (
    "Means over tables, although the paper's caption says medians. * Better than SI at p < 0.05 as the paper "
    "appears to test it: Wilcoxon with one tail, and Finner's adjustment across the whole table."
)
_TEXTBOOK_STARS = "‡ Better than SI by the textbook's test: two tails, and Finner's adjustment within the scenario."


def _blank(number: int, subject: str, columns: Sequence[str], *notes: str) -> ReportTable:
    return ReportTable(f"Table {number}. {subject}", columns, [], f"{number:02}", notes)


def _datasets(analysis: Analysis2020) -> ReportTable:
    facts = analysis.results.datasets.set_index("dataset")
    shown = [name for name in analysis.tables if name in facts.index]
    sizes = facts[["features", "rows", "train_rows", "test_rows", "classes"]]
    rows = [
        [
            *cells(number, title(name)),
            *(Cell(f"{size:.0f}".replace("nan", "")) for size in sizes.loc[name]),
            Cell(analysis.kinds[name]),
        ]
        for number, name in enumerate(shown, start=1)
    ]
    notes = [f"{title(str(name))}: {note}" for name, note in facts["note"][shown].dropna().items() if note]
    columns = ["No.", "Dataset", "Features", "Instances", "Training", "Test", "Classes", "Kind"]
    return replace(_blank(1, "The tables, as they were run", columns), rows=rows, words=(0, 1, 7), page_notes=notes)


def _complete(analysis: Analysis2020, compared: dict[Key, Compared], tables: Sequence[str]) -> Part:
    rows = {
        title(name): [Key(published.COMPLETE_TABLE, name, learner=learner) for learner in LEARNERS] for name in tables
    }
    note = "The best of each row is bold. RF is the mean over seeds 1 to 5, with its standard deviation."
    blank = _blank(published.COMPLETE_TABLE, "Accuracy on the complete data", ["Dataset", *LEARNERS], note)
    table = fill(blank, rows, compared, max)
    if not isinstance(table, ReportTable) or analysis.complete.dropna().empty:
        return table
    averages = {title(str(name)): f"{mean:.2f}" for name, mean in analysis.complete.dropna().mean(axis=1).items()}
    body = [[*row, Cell(averages.get(row[0].text, ""))] for row in table.rows]
    return replace(table, columns=[*table.columns, "Avg"], rows=body)


def _scenarios(analysis: Analysis2020) -> ReportTable:
    rows = []
    for scenario, (share, rate) in SCENARIOS.items():
        gaps = analysis.results.gaps[analysis.results.gaps["scenario"] == scenario]
        real = [gaps["nominal_share"].mean(), gaps["real_share"].mean(), gaps["worst_column_share"].max()]
        shares = [f"{100 * value:.1f}" if len(gaps) else "" for value in real]
        rows.append(cells(scenario, f"{100 * share:.0f}", f"{100 * rate:.0f}", *shares))
    columns = ["Scenario", "% features", "% records", "% cells, nominal", "% cells, real", "% of worst column"]
    note = "Shares of cells are means over the tables and repeats that were run; the worst column is of any of them."
    return replace(_blank(3, "The scenarios, and the gaps that they really make", columns, note), rows=rows)


def _by_method(number: int, learner: str, scenarios: Sequence[str]) -> KeysByRow:
    labels = {published.AVERAGE: "Avg rank"}
    return {labels.get(at, at): [Key(number, "", at, learner, method) for method in METHODS] for at in scenarios}


def paper_tables(analysis: Analysis2020, compared: dict[Key, Compared]) -> Iterator[Part]:
    scenarios, stacks = list(map(str, SCENARIOS)), leak(analysis)
    headings = {name: ["Scenario", *(heading(analysis, method, name) for method in METHODS)] for name in LEARNERS}
    yield _datasets(analysis)
    yield _complete(analysis, compared, list(dict.fromkeys(key.dataset for key in compared if key.dataset)))
    yield _scenarios(analysis)
    for learner, number in published.RANK_TABLES.items():
        blank = _blank(number, f"Mean ranks for {learner}", headings[learner], "The lowest, in bold, is best.", *stacks)
        yield fill(blank, _by_method(number, learner, [*scenarios, published.AVERAGE]), compared, min)
    blank = _blank(
        published.FRIEDMAN_TABLE, "Friedman's p for the methods", ["Scenario", *LEARNERS], _FRIEDMAN_STARS, *stacks
    )
    rows = {at: [Key(published.FRIEDMAN_TABLE, "", at, learner) for learner in LEARNERS] for at in scenarios}
    yield fill(blank, rows, compared)
    for learner, number in published.ACCURACY_TABLES.items():
        blank = _blank(number, f"Accuracy for {learner}", headings[learner], _WILCOXON_STARS, *stacks)
        yield fill(replace(blank, page_notes=[_TEXTBOOK_STARS]), _by_method(number, learner, scenarios), compared)
