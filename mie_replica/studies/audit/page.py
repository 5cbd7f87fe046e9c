"""The report of the audit."""

from collections import ChainMap
from collections.abc import Sequence
from typing import Any

from mie_replica.methods.learners import BASE_LEARNERS, LEARNERS
from mie_replica.report import provenance
from mie_replica.report.model import Bullets, Cell, Report, ReportTable, Section
from mie_replica.report.wording import signed, span
from mie_replica.results.sheets import Results
from mie_replica.stats.paired import FEWEST_DATASETS, Paired
from mie_replica.stats.samples import counted
from mie_replica.studies import glossary as terms
from mie_replica.studies.audit import controls as c
from mie_replica.studies.audit.arms import METHODS, MULTIPLE_IMPUTERS
from mie_replica.studies.audit.controls import CONTROL_OF, CONTROLS
from mie_replica.studies.audit.figure import figure
from mie_replica.studies.audit.findings import Found, comparison_sheet, findings
from mie_replica.studies.audit.sentences import answer, opening
from mie_replica.studies.calls import calls
from mie_replica.studies.mie2020.notes import credits, title
from mie_replica.studies.mie2020.protocol import SCENARIOS

QUESTIONS = {
    c.IMPUTATION: "The paper's stack pools five learners and is cross-validated on test labels. Here the baselines get "
    "the same stack, on their one version of the training rows. Its vote pools five models, so here SI gets five "
    "too, each on a bootstrap sample.",
    c.LABELS: "Under the sound protocol the meta-learner is trained on out-of-fold predictions for the training rows. "
    "The first rows take the same missing values, imputations and base models, and change only that. The sound "
    "protocol also loses values completely at random, has the intended classes, and hides the class from imputers, so "
    "its gains are not the paper's less what test labels add. The row against RF sets each meta-learner, and their "
    "mean, against that one learner.",
    c.SET_UP: "Each row changes one thing in the published protocol, so its stacks still see test labels. Only Spect "
    "and Semeion have another intended class.",
    c.FUTURE_WORK: "Under the published protocol, so the stacks see test labels. Under MAR a cell is likelier to go "
    "where its row's complete features are high; under MNAR, where it is high itself. A tied vote, which an even m "
    "makes commoner, goes to the first class.",
}
HOW_TO_READ = Bullets(
    "How to read the numbers",
    [
        "Each is a mean difference in accuracy, in points, between methods that had the same dataset, missing values "
        "and learner. MI pools MICE and EMB, as far as they have scores. A stack's learner is its meta-learner.",
        "Below it stands its 95% interval: Student's, on one mean for each dataset. It is bold where that leaves out "
        "zero. No interval is adjusted for the others, so chance alone makes about one in twenty bold.",
        f"Fewer than {FEWEST_DATASETS} datasets give no interval, and neither do datasets that all give one value.",
        "An interval that holds zero does not show that there is no effect; its ends say how large one could be.",
        "The datasets are not a random sample, and the paper's large ones may behave otherwise.",
    ],
)
GLOSSARY = {
    "Basics": terms.BASICS | terms.DESIGN | terms.OUR_RESULTS,
    "Methods": terms.SINGLE_METHODS | terms.IMPUTERS | terms.ENSEMBLES | terms.CONTROLS | terms.AUDIT,
    "Learners": terms.LEARNERS,
    "How values go missing": terms.MECHANISMS,
}


def _cell(paired: Paired | None) -> Cell:
    if paired is None:
        return Cell("")
    return Cell(signed(paired.value, 2), bold=paired.clear, below=[span(paired.interval)] if paired.interval else [])


def _by_facet(heading: str, found: Found, facets: Sequence[str], names: dict[Any, str]) -> ReportTable:
    """A row for each contrast, and a column for each of the `names` that has any value."""
    parts = {contrast: ChainMap(*map(effect.by, facets)) for contrast, effect in found.items()}
    shown = {name: column for name, column in names.items() if any(name in own for own in parts.values())}
    rows = [[Cell(contrast.label), *(_cell(own.get(name)) for name in shown)] for contrast, own in parts.items()]
    return ReportTable(heading, ["Comparison", *shown.values()], rows, folded=True)


def _overview(found: Found) -> ReportTable:
    names = {name: name for name in (*MULTIPLE_IMPUTERS, *LEARNERS)}
    table, rows = _by_facet("By imputer and by learner", found, ["imputer", "learner"], names), []
    for effect, (label, *parts) in zip(found.values(), table.rows, strict=True):
        basis = [effect.extent]
        if effect.failed:
            basis.append(f"{counted(effect.failed, 'pair')} failed")
        rows.append([Cell(label.text, below=["; ".join(basis)]), _cell(effect.overall), *parts])
    return ReportTable(table.title, ["Comparison", "All", *table.columns[1:]], rows)


def _section(question: str, found: Found, datasets: Sequence[str]) -> Section:
    own = {contrast: found[contrast] for contrast in found if CONTROLS[CONTROL_OF[contrast]].question == question}
    if not own:
        return Section(question, [QUESTIONS[question], "This folder has no pair of scores for it."])
    by_scenario = _by_facet("By scenario", own, ["scenario"], {number: str(number) for number in SCENARIOS})
    by_dataset = _by_facet("By dataset", own, ["dataset"], {name: title(name) for name in datasets})
    return Section(question, [QUESTIONS[question], *answer(found, question), _overview(own), by_scenario, by_dataset])


def _rests_on(found: Found) -> list[str]:
    said = ["Brackets hold 95% intervals across datasets."]
    for words, contrast in (
        ("The gains of the paper's stack rest", c.PAPERS_GAIN),
        ("The sound one rests", c.SOUND_GAIN),
    ):
        said += [f"{words} on {found[contrast].extent}."] if contrast in found else []
    single = sum(effect.repeats == {1} for effect in found.values())
    if len({effect.extent for effect in found.values()}) > 1:
        said.append(
            f"Of all {counted(len(found), 'comparison')}, {single} have one repeat. They cover different scenarios, "
            "so their gains need not add up; each row of a table says what it rests on."
        )
    return said


def build(results: Results) -> Report:
    found = findings(results.results)
    return Report(
        title="Multiple Imputation Ensembles: where does the gain come from?",
        subtitle="An audit of A. Aleryani, W. Wang and B. de la Iglesia, SN Computer Science 1:134 (2020)",
        answer=opening(found),
        rests_on=_rests_on(found),
        figures=figure(found),
        sections=[
            *(_section(question, found, list(results.results["dataset"].unique())) for question in QUESTIONS),
            terms.glossary(GLOSSARY, HOW_TO_READ),
            provenance.failures_section(results, title),
            provenance.provenance_section(results, *calls(METHODS.values(), BASE_LEARNERS), credits(results)),
        ],
        sheets={"comparison.csv": comparison_sheet(found)},
        of_a_paper=True,
    )
