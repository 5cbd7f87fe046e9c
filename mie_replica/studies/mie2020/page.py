"""The report of the 2020 study."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from mie_replica.report import provenance
from mie_replica.report.model import Report, Section
from mie_replica.report.wording import extent, scenarios
from mie_replica.results.sheets import Results
from mie_replica.stats.samples import counted
from mie_replica.stats.verdicts import Verdict, tally
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.by_table import by_table
from mie_replica.studies.mie2020.claims import check_claims
from mie_replica.studies.mie2020.comparison import Compared, compare, comparison_sheet
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS, REPEATS, SCENARIOS
from mie_replica.studies.mie2020.names import credits, leak, title
from mie_replica.studies.mie2020.notes import HOW_TO_READ, departures_section
from mie_replica.studies.mie2020.paper_figures import paper_figures
from mie_replica.studies.mie2020.paper_tables import paper_tables
from mie_replica.studies.mie2020.published import ACCURACY_TABLES, COMPLETE_TABLE, Key
from mie_replica.studies.mie2020.published import paper_tables as the_twenty

_JOINTS = {Verdict.EXACT: "=", Verdict.CONSISTENT: "~", Verdict.DIFFERS: "!", Verdict.NOT_COMPARABLE: "?"}
_SOUND = (
    "The sound protocol is other work than the paper's: no number is comparable, and claims are tested on that work."
)


def _some(found: Iterable[str], papers: tuple[str, ...], noun: str) -> str:
    names = [name for name in dict.fromkeys([*papers, *found]) if name in set(found)]
    if tuple(names) == papers:
        return f"all {len(papers)} {noun}s"
    return f"{noun}{'s' * (len(names) > 1)} {', '.join(names)}" if names else f"no {noun}"


def _ran(analysis: Analysis2020) -> str:
    rows = analysis.rows
    gapped, tables = rows[rows["method"] != COMPLETE], set(rows["dataset"].unique())
    own = tables & set(the_twenty())
    parts = [f"{len(own)} of the paper's {len(the_twenty())} tables"]
    parts[0] += f" and {counted(len(tables - own), 'other')}" if tables - own else ""
    parts.append(_some(rows["learner"].unique(), LEARNERS, "learner"))
    parts += ["the complete data"] if len(gapped) < len(rows) else []
    if len(gapped):
        run = gapped["scenario"].unique()
        repeats = extent(gapped.groupby(["dataset", "scenario", "method", "learner"]).size())
        parts += [f"all {len(SCENARIOS)} scenarios" if len(run) == len(SCENARIOS) else scenarios(run)]
        parts += [_some(gapped["method"].unique(), METHODS, "method"), f"{repeats} of {REPEATS} repeats"]
    sizes = [gapped[column].nunique() for column in ("scenario", "repeat", "method", "learner")]
    ragged = len(gapped) and len(gapped) < len(tables) * sizes[0] * sizes[1] * sizes[2] * sizes[3]
    protocol = analysis.results.record["protocol"]
    return f"Run under the {protocol} protocol: {'; '.join(parts)}{' (not in every combination)' if ragged else ''}."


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
            f"Accuracies over all {len(the_twenty())} tables with too few repeats for a verdict: {len(unjudged)}. "
            f"They lie {sum(unjudged) / len(unjudged):.2f} points from the paper's on average, "
            f"and {max(unjudged):.2f} at most."
        )
    if len(analysis.rows) < len(analysis.results.results):
        remarks.append(f"Repeats after the paper's {REPEATS} are in results.csv alone.")
    if 0 < analysis.rows["dataset"].nunique() < len(the_twenty()):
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
        for cell in (compared.get(Key(COMPLETE_TABLE, name, learner=learner)) for learner in scores.columns):
            value = cell.ours.estimate.value if cell else None
            text, verdict = "" if value is None else f"{value:.2f}", cell.verdict if cell else None
            if text and verdict and cell and cell.printed:
                text += f"{_JOINTS[verdict]}{cell.printed.value:5}"
            row.append(Text(text, style="red" if verdict is Verdict.DIFFERS else ""))
        table.add_row(*row)
    key = Text(", ".join(f"{joint} {verdict}" for verdict, joint in _JOINTS.items()), style="dim")
    return Group(
        "", Text("Table 2, accuracy on the complete data: ours, then the paper's", style="bold"), table, key, ""
    )


def build(results: Results) -> Report:
    analysis = Analysis2020(results)
    compared = compare(analysis)
    caveats = [_SOUND] if analysis.sound else leak(analysis, analysis.rows["method"].unique())
    return Report(
        title="Multiple Imputation Ensembles: does it reproduce?",
        subtitle="A replication of A. Aleryani, W. Wang and B. de la Iglesia, SN Computer Science 1:134 (2020)",
        ran=_ran(analysis),
        warnings=caveats,
        tally=tally(cell.judgement for cell in compared.values() if cell.judgement),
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
