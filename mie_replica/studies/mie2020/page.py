"""The report of the 2020 study."""

import math

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from mie_replica.report import provenance
from mie_replica.report.model import Report, Section
from mie_replica.report.wording import extent, fixed, scenarios
from mie_replica.results.sheets import Results
from mie_replica.stats.samples import counted, plural
from mie_replica.stats.verdicts import Tally, Verdict
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.by_table import by_table
from mie_replica.studies.mie2020.claims import check_claims
from mie_replica.studies.mie2020.comparison import Compared, compare, comparison_sheet
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, REPEATS, SCENARIOS
from mie_replica.studies.mie2020.notes import HOW_TO_READ, credits, departures_section, title
from mie_replica.studies.mie2020.paper_figures import paper_figures
from mie_replica.studies.mie2020.paper_tables import paper_tables
from mie_replica.studies.mie2020.published import ACCURACY_TABLES, COMPLETE_TABLE, Key

_JOINTS = {Verdict.EXACT: "=", Verdict.CONSISTENT: "~", Verdict.DIFFERS: "!", Verdict.NOT_COMPARABLE: "?"}
_SOUND = (
    "The sound protocol is other work than the paper's: no number is comparable, and claims are tested on that work."
)


def _all_or_named(names: tuple[str, ...], papers: tuple[str, ...], noun: str) -> str:
    if names == papers:
        return f"all {len(papers)} {noun}s"
    return f"{plural(noun, len(names))} {', '.join(names)}" if names else f"no {noun}"


def _ran(analysis: Analysis2020) -> str:
    gapped, tables = analysis.gapped, set(analysis.rows["dataset"].unique())
    parts = [f"{len(tables & set(DATASETS))} of the paper's {len(DATASETS)} tables"]
    if others := tables - set(DATASETS):
        parts[0] += f" and {counted(len(others), 'other')}"
    parts.append(_all_or_named(analysis.learners, LEARNERS, "learner"))
    if len(gapped) < len(analysis.rows):
        parts.append("the complete data")
    if len(gapped):
        run = gapped["scenario"].unique()
        repeats = extent(gapped.groupby(["dataset", "scenario", "method", "learner"]).size())
        parts.append(f"all {len(SCENARIOS)} scenarios" if len(run) == len(SCENARIOS) else scenarios(run))
        parts += [_all_or_named(analysis.methods, METHODS, "method"), f"{repeats} of {REPEATS} repeats"]
    combinations = len(tables) * math.prod(gapped[["scenario", "repeat", "method", "learner"]].nunique())
    ragged = " (not in every combination)" if len(gapped) < combinations else ""
    return f"Run under the {analysis.results.record['protocol']} protocol: {'; '.join(parts)}{ragged}."


def _remarks(analysis: Analysis2020, compared: dict[Key, Compared]) -> list[str]:
    remarks = []
    if stars := [cell.stars_agree for cell in compared.values() if cell.stars_agree is not None]:
        remarks.append(f"Stars agree in {sum(stars)} of the {len(stars)} cells where they are comparable.")
    unjudged = [
        abs(cell.difference)
        for key, cell in compared.items()
        if key.table in ACCURACY_TABLES.values() and cell.ours.lacks_only_repeats and cell.difference is not None
    ]
    if unjudged:
        remarks.append(
            f"Accuracies over all {len(DATASETS)} tables with too few repeats for a verdict: {len(unjudged)}. "
            f"They lie {sum(unjudged) / len(unjudged):.2f} points from the paper's on average, "
            f"and {max(unjudged):.2f} at most."
        )
    if len(analysis.rows) < len(analysis.results.results):
        remarks.append(f"Repeats after the paper's {REPEATS} are in results.csv alone.")
    if 0 < analysis.rows["dataset"].nunique() < len(DATASETS):
        remarks.append("The claims are tested on this run's tables, which may order things otherwise than all 20 do.")
    return remarks


def _complete_data(analysis: Analysis2020, compared: dict[Key, Compared]) -> RenderableType:
    """Table 2 in 80 columns: the verdict's sign stands between our value and the paper's."""
    scores = analysis.complete.dropna(how="all").dropna(how="all", axis=1)
    if scores.empty:
        return ""
    table = Table(box=None, padding=(0, 0, 0, 1), pad_edge=False)
    table.add_column("Table", overflow="fold")
    for learner in scores.columns:
        table.add_column(learner, justify="center", no_wrap=True)
    for name in scores.index:
        row = [Text(title(name))]
        for learner in scores.columns:
            cell = compared[Key(COMPLETE_TABLE, name, learner=learner)]
            text = fixed(cell.ours.value)
            if text and cell.verdict and cell.printed:
                text += f"{_JOINTS[cell.verdict]}{cell.printed.value:5}"
            row.append(Text(text, style="red" if cell.verdict is Verdict.DIFFERS else ""))
        table.add_row(*row)
    key = Text(", ".join(f"{joint} {verdict}" for verdict, joint in _JOINTS.items()), style="dim")
    return Group(
        "", Text("Table 2, accuracy on the complete data: ours, then the paper's", style="bold"), table, key, ""
    )


def build(results: Results) -> Report:
    analysis = Analysis2020(results)
    compared = compare(analysis)
    caveats = [_SOUND] if analysis.sound else analysis.leak_note(analysis.methods)
    return Report(
        title="Multiple Imputation Ensembles: does it reproduce?",
        subtitle="A replication of A. Aleryani, W. Wang and B. de la Iglesia, SN Computer Science 1:134 (2020)",
        ran=_ran(analysis),
        warnings=caveats,
        tally=Tally([cell.judgement for cell in compared.values() if cell.judgement]),
        remarks=_remarks(analysis, compared),
        claims=check_claims(analysis),
        claim_notes=caveats,
        sections=[
            Section("The paper's tables", [HOW_TO_READ, *paper_tables(analysis, compared)]),
            Section("The paper's figures", paper_figures(analysis)),
            Section("Results by table", by_table(analysis)),
            provenance.failures_section(results, title),
            departures_section(analysis.sound),
            provenance.provenance_section(results, credits(results)),
        ],
        sheets={"comparison.csv": comparison_sheet(compared)},
        closing=_complete_data(analysis, compared),
    )
