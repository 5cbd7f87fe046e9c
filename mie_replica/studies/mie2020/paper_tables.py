"""The paper's Tables 1 to 14, in its layout, from our results."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mie_replica.report.model import Cell, Part, ReportTable, cells
from mie_replica.report.wording import extent, fixed, signed
from mie_replica.studies.mie2020.analysis import Analysis2020, Block
from mie_replica.studies.mie2020.comparison import Compared
from mie_replica.studies.mie2020.cuts import COPY_OF
from mie_replica.studies.mie2020.entries import digits, our_text, papers_text
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, SCENARIOS
from mie_replica.studies.mie2020.notes import ESTIMATES, title
from mie_replica.studies.mie2020.numbers import Number
from mie_replica.studies.mie2020.published import (
    ACCURACY_TABLES,
    AVERAGE,
    COMPLETE_TABLE,
    FRIEDMAN_TABLE,
    RANK_TABLES,
    Key,
)

type ComparedRows = dict[str, list[Compared]]

_FRIEDMAN_STARS = "* p < 0.05 by Friedman's chi-square with tie correction."
_WILCOXON_STARS = (
    "Means over datasets, although the paper's caption says medians. * Better than SI at p < 0.05 as the paper "
    "appears to test it: Wilcoxon with one tail, and Finner's adjustment across the whole table."
)
_TOO_CLOSE = "(*) Too close to call: noise could give or take this star."
_ELSEWHERE = "the next table gives this method on all the datasets that it has, with any stars and verdict"
_TEXTBOOK_STARS = "‡ Better than SI by the textbook's test: two tails, and Finner's adjustment within the scenario."


def _blank(number: int, subject: str, columns: Sequence[str], *notes: str) -> ReportTable:
    return ReportTable(f"Table {number}. {subject}", columns, [], f"{number:02}", notes)


def _cell(cell: Compared, best: float | None) -> Cell:
    """Our value and its verdict, above the paper's value, the difference and our interval."""
    key, ours, stars = cell.key, cell.ours, cell.ours.stars
    mark, below = "", [f"paper {papers_text(cell)}"] if cell.printed else []
    if cell.difference is not None and key.table != FRIEDMAN_TABLE:
        below[0] += f" · {signed(cell.difference, 2)}".replace("+0.00", "0.00")
    if cell.interval:
        below.append(f"[{', '.join(digits(key, end) for end in cell.interval)}]")
    if stars and key.table == FRIEDMAN_TABLE:
        below.append(f"Iman-Davenport {digits(key, stars.other_p)}{'*' * stars.other_star}")
    elif stars and stars.other_star:
        mark = "‡"
    bold = ours.value is not None and best is not None and abs(ours.value - best) < 1e-9
    return Cell(our_text(cell), bold, mark, cell.verdict, below, key.anchor if cell.printed else "")


def _remarks(rows: ComparedRows, columns: Sequence[str]) -> Iterator[str]:
    """Each distinct note once, with the cells that it is about."""
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    filled = set()
    for label, row in rows.items():
        for column, cell in zip(columns, row, strict=True):
            if cell.ours.value is not None:
                filled.add((label, column))
            for note in cell.notes:
                places[note].append((label, column))
    for note, at in places.items():
        labels, names = dict.fromkeys(label for label, _ in at), dict.fromkeys(column for _, column in at)
        if set(at) >= filled and len(filled) > 1:
            where = "All values"
        elif set(at) >= {(label, column) for label, column in filled if column in names} and len(labels) > 1:
            where = ", ".join(names)
        elif len(names) == len(columns):
            where = f"Row {', '.join(labels)}"
        else:
            where = f"{', '.join(names)} in row {', '.join(labels)}"
        yield f"{where}: {note.rstrip('.')}."


def _fill(blank: ReportTable, rows: ComparedRows, best: Callable[[list[float]], float] | None = None) -> Part:
    """Fills a table that has its title and columns. Rows that were never attempted are named, not drawn."""
    tried = {label: row for label, row in rows.items() if any(cell.ours.attempted for cell in row)}
    numbers = [cell.ours for row in tried.values() for cell in row]
    if not tried:
        return f"{blank.title}: not run."
    if all(ours.value is None for ours in numbers):
        reasons = dict.fromkeys(reason for ours in numbers for reason in ours.obstacles)
        return f"{blank.title}: no value; {'; '.join(reasons)}."
    body = []
    for label, row in tried.items():
        values = [cell.ours.value for cell in row if cell.ours.value is not None]
        top = best(values) if best and len(values) > 1 else None
        body.append([Cell(label), *(_cell(cell, top) for cell in row)])
    notes, page_notes = list(blank.notes), [*blank.page_notes, *_remarks(tried, blank.columns[1:])]
    if blank.name != f"{COMPLETE_TABLE:02}":
        samples = [ours.sample for ours in numbers if ours.sample.datasets]
        datasets = extent(len(own.datasets) for own in samples)
        repeats = extent(len(each) for own in samples for each in own.by_dataset.values())
        notes.insert(0, f"Datasets behind each value: {datasets}. Repeats of each dataset: {repeats}.")
    notes += [ESTIMATES] * any(ours.sample.estimated for ours in numbers)
    notes += [_TOO_CLOSE] * any(ours.stars.too_close for ours in numbers if ours.stars)
    if absent := [label for label in rows if label not in tried]:
        page_notes.append(f"Not run: {', '.join(absent)}.")
    return replace(blank, rows=body, notes=notes, page_notes=page_notes)


def _datasets(analysis: Analysis2020) -> ReportTable:
    facts = analysis.results.datasets.set_index("dataset")
    shown = [name for name in (*analysis.datasets, *COPY_OF.values()) if name in facts.index]
    sizes = facts[["features", "rows", "train_rows", "test_rows", "classes"]]
    rows = [
        cells(number, title(name), *(fixed(size, 0) for size in sizes.T[name]), facts["kind"][name])
        for number, name in enumerate(shown, start=1)
    ]
    notes = [
        f"{title(str(name))}: {note}"
        for name, note in facts["note"][shown].dropna().items()
        if note and name not in COPY_OF.values()
    ]
    columns = ["No.", "Dataset", "Features", "Instances", "Training", "Test", "Classes", "Kind"]
    return replace(_blank(1, "The datasets, as they were run", columns), rows=rows, words=(0, 1, 7), page_notes=notes)


def _complete(analysis: Analysis2020, compared: dict[Key, Compared]) -> Part:
    names = dict.fromkeys(key.dataset for key in compared if key.dataset)
    rows = {title(name): [compared[Key(COMPLETE_TABLE, name, "", each)] for each in LEARNERS] for name in names}
    note = "The best of each row is bold. RF is the mean over seeds 1 to 5, with its standard deviation."
    table = _fill(_blank(COMPLETE_TABLE, "Accuracy on the complete data", ["Dataset", *LEARNERS], note), rows, max)
    if not isinstance(table, ReportTable) or analysis.complete.dropna().empty:
        return table
    averages = {title(str(name)): f"{mean:.2f}" for name, mean in analysis.complete.dropna().mean(axis=1).items()}
    body = [[*row, Cell(averages.get(row[0].text, ""))] for row in table.rows]
    return replace(table, columns=[*table.columns, "Avg"], rows=body)


def _scenarios(analysis: Analysis2020) -> ReportTable:
    rows, full_size = [], analysis.results.gaps[~analysis.results.gaps["dataset"].isin(COPY_OF.values())]
    for scenario, (share, rate) in SCENARIOS.items():
        gaps = full_size[full_size["scenario"] == scenario]
        real = [gaps["nominal_share"].mean(), gaps["real_share"].mean(), gaps["worst_column_share"].max()]
        shares = [fixed(100 * value, 1) for value in real]
        rows.append(cells(scenario, f"{100 * share:.0f}", f"{100 * rate:.0f}", *shares))
    columns = ["Scenario", "% features", "% records", "% cells, nominal", "% cells, real", "% of worst column"]
    note = "Shares of cells are means over the datasets and repeats that were run; the worst column is of any of them."
    return replace(_blank(3, "The scenarios, and how many values they really remove", columns, note), rows=rows)


def _narrowed(cell: Compared, block: Block | None) -> Compared:
    """The cell over the datasets that its row shares."""
    if not block or cell.ours.sample.datasets in ((), block.sample.datasets):
        return cell
    if cell.key.method not in block.methods:
        return Compared(cell.key, Number(obstacles=(_ELSEWHERE,)))
    mean = block.sample.means[:, block.methods.index(cell.key.method)].mean()
    return Compared(cell.key, Number(float(mean), obstacles=(_ELSEWHERE,), sample=block.sample))


def _accuracies(blank: ReportTable, rows: ComparedRows, blocks: dict[int, Block]) -> Iterator[Part]:
    """A row's means are over one set of datasets. A method that has others is given with them in a second table."""
    shared: ComparedRows = {}
    further: ComparedRows = {}
    for scenario, row in rows.items():
        shared[scenario] = [_narrowed(cell, blocks.get(int(scenario))) for cell in row]
        by_datasets = defaultdict(list)
        for cell, shown in zip(row, shared[scenario], strict=True):
            if cell is not shown:
                by_datasets[cell.ours.sample.datasets].append(cell)
        for number, own in enumerate(by_datasets.values(), start=1):
            label = scenario if len(by_datasets) == 1 else f"{scenario}, set {number}"
            further[label] = [cell if cell in own else Compared(cell.key, Number()) for cell in row]
    yield _fill(blank, shared)
    if further:
        used = [at for at in range(len(METHODS)) if any(row[at].ours.attempted for row in further.values())]
        columns = [blank.columns[0], *(blank.columns[1 + at] for at in used)]
        second = replace(blank, title=f"{blank.title}, on further datasets", name=f"{blank.name}b", columns=columns)
        yield _fill(second, {label: [row[at] for at in used] for label, row in further.items()})


def paper_tables(analysis: Analysis2020, compared: dict[Key, Compared]) -> Iterator[Part]:
    def by_method(number: int, learner: str, scenario: str) -> list[Compared]:
        return [compared[Key(number, "", scenario, learner, method)] for method in METHODS]

    scenarios, leak = list(map(str, SCENARIOS)), analysis.leak_note(METHODS)
    headings = {learner: ["Scenario", *analysis.headings(METHODS, learner)] for learner in LEARNERS}
    yield _datasets(analysis)
    yield _complete(analysis, compared)
    yield _scenarios(analysis)
    for learner, number in RANK_TABLES.items():
        blank = _blank(number, f"Mean ranks for {learner}", headings[learner], "The lowest, in bold, is best.", *leak)
        rows = {at: by_method(number, learner, at) for at in scenarios}
        yield _fill(blank, rows | {"Avg rank": by_method(number, learner, AVERAGE)}, min)
    blank = _blank(FRIEDMAN_TABLE, "Friedman's p for the methods", ["Scenario", *LEARNERS], _FRIEDMAN_STARS, *leak)
    yield _fill(blank, {at: [compared[Key(FRIEDMAN_TABLE, "", at, each)] for each in LEARNERS] for at in scenarios})
    for learner, number in ACCURACY_TABLES.items():
        blank = _blank(number, f"Accuracy for {learner}", headings[learner], _WILCOXON_STARS, *leak)
        rows = {at: by_method(number, learner, at) for at in scenarios}
        blank = replace(blank, page_notes=[_TEXTBOOK_STARS, *analysis.unfilled_notes])
        yield from _accuracies(blank, rows, analysis.blocks[learner])
