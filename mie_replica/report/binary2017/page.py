"""The page of the 2017 study."""

from itertools import product

from mie_replica.analysis.samples import counted
from mie_replica.report import provenance
from mie_replica.report.binary2017 import notes
from mie_replica.report.binary2017.paper_figures import paper_figures
from mie_replica.report.binary2017.paper_tables import paper_tables
from mie_replica.report.model import Part, Report, Section, Table, cells
from mie_replica.report.wording import extent
from mie_replica.run.results import Results
from mie_replica.studies.binary2017.claims import check_claims
from mie_replica.studies.binary2017.experiment import Experiment
from mie_replica.studies.binary2017.grid import COMPLETE, METHODS, RUNS


def _ran(experiment: Experiment) -> str:
    rows = experiment.rows
    if rows.empty:
        return "No result yet."
    runs = rows.groupby(["dataset", "scenario", "method", "learner"]).size()
    parts = [f"{counted(len(experiment.origins), 'table')} ({notes.kinds(experiment, experiment.origins)})"]
    parts += [f"{', '.join(map(str, experiment.rates))}% missing"] if experiment.rates else []
    parts += [", ".join(rows["method"].unique()), ", ".join(experiment.learners), f"{extent(runs)} of {RUNS} runs"]
    combinations = len(experiment.origins) * len(experiment.learners) * len(rows.groupby(["scenario", "method"]))
    ragged = " (not in every combination)" if len(runs) < combinations else ""
    return f"Run under the {experiment.results.record['protocol']} protocol: {'; '.join(parts)}{ragged}."


def _datasets(experiment: Experiment) -> Table:
    runs = experiment.rows.groupby("dataset")["repeat"].nunique()
    rows = [
        cells(experiment.title(own["dataset"]), own["rows"], own["features"], runs.get(own["dataset"], 0), own["note"])
        for own in experiment.results.datasets.to_dict("records")
    ]
    return Table("Table 2. Our tables", ["Table", "Rows", "Features", "Runs", "Origin"], rows, "2", words=(0, 4))


def _accuracies(experiment: Experiment, name: str) -> Table:
    own = experiment.rows[experiment.rows["dataset"] == name]
    groups = own.groupby(["learner", "scenario", "method"])["accuracy"]
    means = groups.mean().map("{:.2f}".format).replace("nan", "failed").to_dict()
    runs = groups.count().groupby(["learner", "scenario"]).agg(extent).to_dict()
    methods = [method for method in (COMPLETE, *METHODS) if method in set(own["method"])]
    rows = [
        cells(learner, f"{rate}%", runs[learner, rate], *(means.get((learner, rate, each), "") for each in methods))
        for learner, rate in product(experiment.learners, (0, *experiment.rates))
        if (learner, rate) in runs
    ]
    title, note = f"{experiment.title(name)}: mean accuracy", notes.short_protocol_note(experiment)
    return Table(title, ["Learner", "Missing", "Runs", *methods], rows, notes=[note], folded=True)


def build(results: Results) -> Report:
    experiment = Experiment(results)
    caveats = [notes.UNAVAILABLE, *notes.protocol_note(experiment)]
    by_table: list[Part] = [_datasets(experiment), *(_accuracies(experiment, name) for name in experiment.origins)]
    return Report(
        title="Imputation for binary data: do the claims hold?",
        subtitle="A replication of S. Ghorbani and M. C. Desmarais, Applied Artificial Intelligence 31(1) (2017)",
        ran=_ran(experiment),
        warnings=[*provenance.warnings(results), *caveats],
        remarks=notes.unmoved(experiment),
        claims=check_claims(experiment),
        claim_notes=[notes.RULES],
        sections=[
            Section("The paper's figures", paper_figures(experiment)),
            Section("The paper's tables", paper_tables(experiment)),
            Section("Results by table", by_table),
            provenance.failures_section(results, experiment.title),
            Section("Assumptions", [notes.ASSUMED]),
            provenance.provenance_section(results),
        ],
    )
