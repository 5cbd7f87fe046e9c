"""The page of the 2017 study."""

from mie_replica.report import provenance
from mie_replica.report.accuracies import scenario_rows
from mie_replica.report.model import Part, Report, ReportTable, Section, cells
from mie_replica.report.wording import extent
from mie_replica.results.sheets import Results
from mie_replica.stats.samples import counted
from mie_replica.studies.binary2017 import notes
from mie_replica.studies.binary2017.analysis import Analysis2017
from mie_replica.studies.binary2017.claims import check_claims
from mie_replica.studies.binary2017.grid import COMPLETE, METHODS, RUNS
from mie_replica.studies.binary2017.paper_figures import paper_figures
from mie_replica.studies.binary2017.paper_tables import paper_tables


def _ran(analysis: Analysis2017) -> str:
    rows = analysis.rows
    if rows.empty:
        return "No result yet."
    runs = rows.groupby(["dataset", "scenario", "method", "learner"]).size()
    parts = [f"{counted(len(analysis.origins), 'table')} ({notes.kinds(analysis, analysis.origins)})"]
    parts += [f"{', '.join(map(str, analysis.rates))}% missing"] if analysis.rates else []
    parts += [", ".join(rows["method"].unique()), ", ".join(analysis.learners), f"{extent(runs)} of {RUNS} runs"]
    combinations = len(analysis.origins) * len(analysis.learners) * len(rows.groupby(["scenario", "method"]))
    ragged = " (not in every combination)" if len(runs) < combinations else ""
    return f"Run under the {analysis.results.record['protocol']} protocol: {'; '.join(parts)}{ragged}."


def _datasets(analysis: Analysis2017) -> ReportTable:
    runs = analysis.rows.groupby("dataset")["repeat"].nunique()
    rows = [
        cells(analysis.title(own["dataset"]), own["rows"], own["features"], runs.get(own["dataset"], 0), own["note"])
        for own in analysis.results.datasets.to_dict("records")
    ]
    return ReportTable("Table 2. Our tables", ["Table", "Rows", "Features", "Runs", "Origin"], rows, "2", words=(0, 4))


def _accuracies(analysis: Analysis2017, name: str) -> ReportTable:
    own = analysis.rows[analysis.rows["dataset"] == name]
    methods = [method for method in (COMPLETE, *METHODS) if method in set(own["method"])]
    rows = scenario_rows(own, analysis.learners, methods, unit="%", bold_best=False)
    title, note = f"{analysis.title(name)}: mean accuracy", notes.short_protocol_note(analysis)
    return ReportTable(title, ["Learner", "Missing", "Runs", *methods], rows, notes=[note], folded=True)


def build(results: Results) -> Report:
    analysis = Analysis2017(results)
    caveats = [notes.UNAVAILABLE, *notes.protocol_note(analysis)]
    by_table: list[Part] = [_datasets(analysis), *(_accuracies(analysis, name) for name in analysis.origins)]
    return Report(
        title="Imputation for binary data: do the claims hold?",
        subtitle="A replication of S. Ghorbani and M. C. Desmarais, Applied Artificial Intelligence 31(1) (2017)",
        ran=_ran(analysis),
        warnings=caveats,
        remarks=notes.unmoved(analysis),
        claims=check_claims(analysis),
        claim_notes=[notes.RULES],
        sections=[
            Section("The paper's figures", paper_figures(analysis)),
            Section("The paper's tables", paper_tables(analysis)),
            Section("Results by table", by_table),
            provenance.failures_section(results, analysis.title),
            Section("Assumptions", [notes.ASSUMED]),
            provenance.provenance_section(results),
        ],
    )
