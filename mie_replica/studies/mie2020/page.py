"""The report of the 2020 study."""

from mie_replica.experiment.methods import METHODS
from mie_replica.report import provenance
from mie_replica.report.model import Report, Section
from mie_replica.report.shipped import shipped_results
from mie_replica.results.sheets import Results
from mie_replica.studies import glossary as terms
from mie_replica.studies.calls import calls
from mie_replica.studies.mie2020 import agreement, coverage, notes
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.answer import answer, gain_sheet, main_gain
from mie_replica.studies.mie2020.by_dataset import by_dataset
from mie_replica.studies.mie2020.claims import check_claims
from mie_replica.studies.mie2020.comparison import compare, comparison_sheet
from mie_replica.studies.mie2020.entries import entries
from mie_replica.studies.mie2020.grid import LEARNERS
from mie_replica.studies.mie2020.paper_figures import paper_figures
from mie_replica.studies.mie2020.paper_tables import paper_tables

GLOSSARY = {
    "Basics": terms.BASICS | terms.DESIGN,
    "Methods": terms.SINGLE_METHODS | terms.IMPUTERS | terms.ENSEMBLES,
    "Learners": terms.LEARNERS,
    "Judging": terms.JUDGING | terms.OUR_RESULTS,
}


def build(results: Results) -> Report:
    analysis = Analysis2020(results, shipped_results("2020"))
    compared, gain, leak = compare(analysis), main_gain(analysis), analysis.leak_note(analysis.methods)
    tables = [*agreement.differences_table(analysis, compared), notes.HOW_TO_READ, *paper_tables(analysis, compared)]
    return Report(
        title="Multiple Imputation Ensembles: does it reproduce?",
        subtitle="A replication of A. Aleryani, W. Wang and B. de la Iglesia, SN Computer Science 1:134 (2020)",
        answer=answer(analysis, compared, gain),
        rests_on=[*coverage.rests_on(analysis), *[notes.LEAK_IN_WORDS] * bool(leak)],
        warnings=analysis.estimation.warnings,
        figures=agreement.agreement_figure(compared),
        entries=entries(analysis, compared),
        remarks=[*agreement.remarks(compared), notes.RECOMPUTING],
        topics=check_claims(analysis),
        caveats=leak,
        sections=[
            Section("Tables", tables),
            Section("Figures", paper_figures(analysis)),
            Section("By dataset", by_dataset(analysis)),
            Section("What was measured", [*coverage.coverage_table(analysis), *coverage.estimates(analysis)]),
            provenance.failures_section(results, notes.title),
            notes.departures_section(analysis.sound),
            terms.glossary(GLOSSARY),
            provenance.provenance_section(results, *calls(METHODS.values(), LEARNERS), notes.credits(results)),
        ],
        sheets={"comparison.csv": comparison_sheet(compared), **gain_sheet(gain)},
        of_a_paper=True,
    )
