"""What any study's report says of the results that ship with this package."""

from collections.abc import Sequence
from dataclasses import replace

from mie_replica.report.model import Report, ReportTable, Section, cells
from mie_replica.results.folder import conflict
from mie_replica.results.sheets import Results
from mie_replica.results.shipped import Agreement, against_shipped
from mie_replica.stats.samples import counted

MOST_ROWS = 30


def _differences(agreement: Agreement, results: Results, caveats: Sequence[str]) -> Section:
    machines = dict.fromkeys(
        "{cpu}, BLAS kernel {blas_kernel}".format_map(run["machine"]) for run in agreement.shipped.record["runs"]
    )
    versions = ", with other versions" if conflict(agreement.shipped.record, results.record) else ""
    largest = agreement.differences[:MOST_ROWS].round(3)
    rows = [cells(*row) for row in largest.itertuples(index=False)]
    return Section(
        "Shipped results",
        [
            f"The shipped results were computed on {'; '.join(machines)}{versions}. "
            "Another processor or version may round otherwise, which can change an imputation "
            "and all that follows from it. `mie verify` checks this folder by itself.",
            ReportTable(
                "The largest differences",
                [str(name).capitalize() for name in largest.columns],
                rows,
                page_notes=caveats,
            ),
        ],
    )


def with_shipped(report: Report, results: Results) -> Report:
    if (agreement := against_shipped(results)) is None:
        return report
    said = f"Of this run's scores, {agreement.shared:,} are also in the shipped results"
    if agreement.differences.empty:
        return replace(report, remarks=[*report.remarks, f"{said}, and all are identical."])
    gaps = (agreement.differences["ours"] - agreement.differences["shipped"]).abs()
    warning = f"{said}, with {counted(len(gaps), 'difference')} of up to {gaps.max():.2g} points."
    return replace(
        report,
        remarks=[*report.remarks, warning],
        sections=[*report.sections, _differences(agreement, results, report.claim_notes)],
    )
