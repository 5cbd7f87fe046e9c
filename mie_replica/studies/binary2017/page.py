"""The page of the 2017 study."""

from rich.text import Text

from mie_replica.report import provenance
from mie_replica.report.accuracies import scenario_rows
from mie_replica.report.model import Part, Report, ReportTable, Section, Topic, cells
from mie_replica.report.wording import extent, listed
from mie_replica.results.sheets import Results
from mie_replica.stats.claims import Outcome
from mie_replica.stats.ranks import UndefinedError
from mie_replica.stats.samples import counted
from mie_replica.studies import glossary as terms
from mie_replica.studies.binary2017 import notes
from mie_replica.studies.binary2017.analysis import Analysis2017
from mie_replica.studies.binary2017.claims import check_claims
from mie_replica.studies.binary2017.grid import BASELINE, COMPLETE, DATASETS, IMPUTERS, LEARNERS, METHODS, RUNS
from mie_replica.studies.binary2017.paper_figures import paper_figures
from mie_replica.studies.binary2017.paper_tables import paper_tables
from mie_replica.studies.binary2017.protocol import METHODS as DEFINITIONS
from mie_replica.studies.calls import calls

IN_WORDS = {"MF": "missForest", "HD": "hot deck", "MILR": "mice", "MIEM": "Amelia"}
GLOSSARY = {
    "Basics": terms.BASICS | terms.some(terms.JUDGING, "redraw") | terms.OUR_RESULTS,
    "This study": terms.some(terms.SINGLE_METHODS, BASELINE) | terms.some(terms.LEARNERS, "NB") | terms.BINARY_STUDY,
}


def _answer(analysis: Analysis2017, topics: list[Topic]) -> list[str]:
    [headline] = topics[0].claims
    claim = "The paper's main claim is that Amelia is the best imputer for the learners LR, TAN and SVM, but not NB."
    if headline.outcome is Outcome.UNDECIDED:
        said = [f"{claim} This run is too small to test it."]
    else:
        learners: dict[Outcome, list[str]] = {outcome: [] for outcome in Outcome}
        for found in headline.findings:
            learners[found.outcome].append(found.subject.removeprefix("Not for "))
        parts = [f"{outcome} for {listed(own)}" for outcome, own in learners.items() if own]
        said = [f"{claim} On our datasets it is {'; '.join(parts)}."]
    try:
        reductions = analysis.gains(LEARNERS, IMPUTERS).reduction().dropna().sort_values(ascending=False)
    except UndefinedError:
        return said
    if len(reductions):
        each = listed([f"{IN_WORDS[str(name)]} {value:.1f}%".replace("-", "−") for name, value in reductions.items()])
        said.append(f"Against leaving the values missing, the imputers remove these shares of the errors: {each}.")
    return said


def _rests_on(analysis: Analysis2017) -> list[str]:
    rows = analysis.rows
    if rows.empty:
        return ["No result yet.", notes.UNAVAILABLE]
    runs = rows.groupby(["dataset", "scenario", "method", "learner"]).size()
    datasets = f"{counted(len(analysis.origins), 'dataset')} ({notes.kinds(analysis, analysis.origins)})"
    said = f"We ran {datasets}, where the paper had {DATASETS}, with {extent(runs)} of its {RUNS} runs on each."
    rates = f", at rates of {listed([f'{rate}%' for rate in analysis.rates])}" if analysis.rates else ""
    combinations = len(analysis.origins) * len(analysis.learners) * len(rows.groupby(["scenario", "method"]))
    ragged = ", though not in every combination" if len(runs) < combinations else ""
    methods = listed([name for name in METHODS if name in set(rows["method"])]) or "the complete data alone"
    grid = f"They cover {methods}, with {listed(analysis.learners)}{rates}{ragged}."
    return [said, grid, notes.UNAVAILABLE, *notes.protocol_note(analysis)]


def _datasets(analysis: Analysis2017) -> ReportTable:
    runs = analysis.rows.groupby("dataset")["repeat"].nunique()
    rows = [
        cells(analysis.title(own["dataset"]), own["rows"], own["features"], runs.get(own["dataset"], 0), own["note"])
        for own in analysis.results.datasets.to_dict("records")
    ]
    return ReportTable(
        "Table 2. Our datasets", ["Dataset", "Rows", "Features", "Runs", "Origin"], rows, "2", words=(0, 4)
    )


def _accuracies(analysis: Analysis2017, name: str) -> ReportTable:
    own = analysis.rows[analysis.rows["dataset"] == name]
    methods = [method for method in (COMPLETE, *METHODS) if method in set(own["method"])]
    rows = scenario_rows(own, analysis.learners, methods, unit="%", bold_best=False)
    title, note = f"{analysis.title(name)}: mean accuracy", notes.short_protocol_note(analysis)
    return ReportTable(title, ["Learner", "Missing", "Runs", *methods], rows, notes=[note], folded=True)


def build(results: Results) -> Report:
    analysis = Analysis2017(results)
    topics = check_claims(analysis)
    by_dataset: list[Part] = [_datasets(analysis), *notes.unmoved(analysis)]
    by_dataset += [_accuracies(analysis, name) for name in analysis.origins]
    size = f"This rests on {counted(len(analysis.origins), 'dataset')}, not on the paper's {DATASETS}."
    return Report(
        title="Imputation for binary data: do the claims hold?",
        subtitle="A replication of S. Ghorbani and M. C. Desmarais, Applied Artificial Intelligence 31(1) (2017)",
        answer=_answer(analysis, topics),
        rests_on=_rests_on(analysis),
        topics=topics,
        caveats=[notes.RULES],
        sections=[
            Section("The paper's figures", paper_figures(analysis)),
            Section("The paper's tables", paper_tables(analysis)),
            Section("By dataset", by_dataset),
            provenance.failures_section(results, analysis.title),
            Section("Assumptions", [notes.ASSUMED]),
            terms.glossary(GLOSSARY),
            provenance.provenance_section(results, *calls(DEFINITIONS.values(), LEARNERS)),
        ],
        closing=Text(" ".join([size, *notes.protocol_note(analysis)])),
        of_a_paper=True,
    )
