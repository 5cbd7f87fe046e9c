"""The report of the audit."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from typing import Any

from mie_replica.methods.learners import LEARNERS
from mie_replica.report import provenance
from mie_replica.report.model import Bullets, Cell, Part, Report, ReportTable, Section
from mie_replica.report.wording import scenarios, signed, span
from mie_replica.results.sheets import Results
from mie_replica.stats.paired import Paired
from mie_replica.stats.samples import counted
from mie_replica.studies.audit import controls as c
from mie_replica.studies.audit.arms import MULTIPLE_IMPUTERS
from mie_replica.studies.audit.controls import CONTROLS, Contrast
from mie_replica.studies.audit.figure import figure
from mie_replica.studies.audit.findings import comparison_sheet, findings
from mie_replica.studies.audit.sentences import Found, answer, opening
from mie_replica.studies.mie2020.names import credits, title
from mie_replica.studies.mie2020.protocol import SCENARIOS

QUESTIONS = {
    c.IMPUTATION: "The paper's stack pools five learners and is cross-validated on test labels. Here the baselines get "
    "the same stack, on their one version of the training rows. Its vote pools five models, so here SI gets five "
    "too, each on a bootstrap sample.",
    c.LABELS: "Under the sound protocol the meta-learner is trained on out-of-fold predictions for the training rows. "
    "The first rows take the same gaps, imputations and base models, and change only that. The sound protocol also "
    "has MCAR gaps, the intended classes, and imputers that do not see the class, so its gains are not the paper's "
    "less what test labels add. The row against RF sets each meta-learner, and their mean, against that one learner.",
    c.SET_UP: "Each row changes one thing in the published protocol, so its stacks still see test labels. Only Spect "
    "and Semeion have another intended class.",
    c.FUTURE_WORK: "Under the published protocol, so the stacks see test labels. Under MAR a cell is likelier to go "
    "where its row's complete features are high; under MNAR, where it is high itself. A tied vote, which an even m "
    "makes commoner, goes to the first class.",
}
HOW_TO_READ = Bullets(
    "How to read the numbers",
    [
        "Each is a mean difference in accuracy, in points, between methods that had the same table, gaps and learner. "
        "MI pools MICE and EMB, as far as they have scores. A stack's learner is its meta-learner.",
        "Below it stands its 95% interval: Student's, on one mean for each table. It is bold where that leaves out "
        "zero. No interval is adjusted for the others, so chance alone makes about one in twenty bold.",
        "One table gives no interval, and neither do tables that all give the same value.",
        "An interval that holds zero does not show that there is no effect; its ends say how large one could be.",
        "The tables are not a random sample, and the paper's large ones may behave otherwise.",
    ],
)


def _cell(paired: Paired | None) -> Cell:
    if paired is None:
        return Cell("")
    return Cell(signed(paired.value, 2), bold=paired.clear, below=[span(paired.interval)] if paired.interval else [])


def _parts(
    found: Found, contrasts: Sequence[Contrast], facets: Sequence[str], names: dict[Any, str]
) -> tuple[list[str], list[list[Cell]]]:
    """The headings of those `names` that have any value, and each contrast's cells under them."""
    parts = [ChainMap(*map(found[contrast].by, facets)) for contrast in contrasts]
    shown = [name for name in names if any(name in own for own in parts)]
    return [names[name] for name in shown], [[_cell(own.get(name)) for name in shown] for own in parts]


def _table(heading: str, found: Found, contrasts: Sequence[Contrast], facet: str, names: dict[Any, str]) -> ReportTable:
    columns, parts = _parts(found, contrasts, (facet,), names)
    rows = [[Cell(contrast.label), *own] for contrast, own in zip(contrasts, parts, strict=True)]
    return ReportTable(heading, ["Contrast", *columns], rows, folded=True)


def _overview(found: Found, contrasts: Sequence[Contrast]) -> ReportTable:
    names = {name: name for name in (*MULTIPLE_IMPUTERS, *LEARNERS)}
    columns, parts = _parts(found, contrasts, ("imputer", "learner"), names)
    rows = []
    for contrast, own in zip(contrasts, parts, strict=True):
        finding = found[contrast]
        basis = [counted(len(finding.overall.by_table), "table"), scenarios(finding.scenarios)]
        basis += [f"{counted(finding.failed, 'pair')} failed"] if finding.failed else []
        rows.append([Cell(contrast.label, below=["; ".join(basis)]), _cell(finding.overall), *own])
    return ReportTable("By imputer and by learner", ["Contrast", "All", *columns], rows)


def _sections(found: Found, tables: Sequence[str]) -> Iterator[Section]:
    for question, introduction in QUESTIONS.items():
        asked = (control.contrasts for control in CONTROLS.values() if control.question == question)
        parts: list[Part] = ["This folder has no pair of scores for it."]
        if contrasts := [contrast for own in asked for contrast in own if contrast in found]:
            parts = [
                *answer(found, question),
                _overview(found, contrasts),
                _table("By scenario", found, contrasts, "scenario", {number: str(number) for number in SCENARIOS}),
                _table("By table", found, contrasts, "dataset", {name: title(name) for name in tables}),
            ]
        yield Section(question, [introduction, *parts])


def _ran(results: Results) -> str:
    rows = results.results
    if rows.empty:
        return "No score has been computed yet."
    parts = [counted(rows["dataset"].nunique(), "table"), scenarios(rows["scenario"])]
    parts += [f"up to {counted(rows['repeat'].max(), 'repeat')}", counted(len(rows), "score")]
    return f"Run on {'; '.join(parts)}. Each table below says which of them a number rests on."


def build(results: Results) -> Report:
    found = findings(results.results)
    return Report(
        title="Multiple Imputation Ensembles: does the conclusion hold?",
        subtitle="An audit of A. Aleryani, W. Wang and B. de la Iglesia, SN Computer Science 1:134 (2020)",
        ran=_ran(results),
        findings=opening(found),
        figures=figure(found),
        sections=[
            *_sections(found, results.results["dataset"].unique().tolist()),
            Section("Reading", [HOW_TO_READ]),
            provenance.failures_section(results, title),
            provenance.provenance_section(results, credits(results)),
        ],
        sheets={"comparison.csv": comparison_sheet(found)},
    )
