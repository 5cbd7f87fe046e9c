"""What a reader must know to weigh the comparison. docs/protocol.md and docs/verdicts.md give the evidence."""

from mie_replica.report.model import Bullets, ReportTable, Section, cells
from mie_replica.results.sheets import Results
from mie_replica.studies.mie2020.datasets import DATASETS

LEAK = (
    "† MICE_SE and EMB_SE are cross-validated on the test rows and their labels, as in the paper. "
    "No other method sees test labels."
)
HOW_TO_READ = (
    "Each cell gives our value and its verdict; then the paper's value and the difference, ours less theirs; and, "
    "where the verdict rests on one, the interval in which an honest run of five repeats would land 95 times in 100. "
    "A wide interval makes “consistent” a weak statement. comparison.csv holds the same unrounded, and the folders "
    "tables and figures hold CSV, LaTeX, SVG and PDF files."
)

_PUBLISHED = Bullets(
    "Where the published protocol follows the authors' files and numbers, not their text",
    [
        "Tables are split two thirds to one third, not 70 to 30; ForestCoverType too, not 60 to 40.",
        "Gaps are not missing completely at random. Most columns lose values level by level, and a value that occurs "
        "once always goes, so Table 3's real shares differ from the nominal ones.",
        "In Spect the class is feature 22 and the diagnosis is an input. In Semeion the class is one digit's column "
        "and the other nine are inputs.",
        "RFI is missForest, which the paper names, although the steps that it describes are rfImpute's.",
        "Tables 10 to 14 hold means, not medians. Table 9 holds Friedman's chi-square with tie correction, not Iman "
        "and Davenport's F. Both are inferred from the paper's own numbers.",
    ],
)
_ASSUMED = Bullets(
    "Where the paper is silent",
    [
        "Repeat 1 uses the authors' own masks. Those of repeats 2 to 5 are unknown, so ours use other seeds.",
        "Imputers see the class of the training rows. A tied vote goes to the first class.",
        "Accuracies are averaged over repeats before they are ranked or tested.",
    ],
)
_SOUND = Bullets(
    "Where the sound protocol leaves the paper",
    [
        "Gaps are missing completely at random.",
        "Each table has the class that its donors intended.",
        "Stacks are trained out of fold on the training rows, and scored like every other method.",
    ],
)
_SLIPS = Bullets(
    "Slips in the paper",
    [
        "LSVT's values for NB and PART in Table 2 equal the accuracies on the training rows.",
        "Table 14's row 5 repeats its row 4.",
        "Twenty tables, 12 scenarios and 5 repeats make 1,200 training sets, not 1,260.",
        "Gower's measure on z-scores can exceed 1, and is not Euclidean, as Section 5.2 calls it.",
        "The text drops five of LSVT's features; the authors' files drop six.",
        "Table 1's counts for Spect, HillValley and HAR, and Connect-4's classes, are not those that were run.",
    ],
)


def departures_section(sound: bool) -> Section:
    return Section("Departures and slips", [_SOUND, _SLIPS] if sound else [_PUBLISHED, _ASSUMED, _SLIPS])


def title(table: str) -> str:
    return DATASETS[table].title if table in DATASETS else table


def credits(results: Results) -> ReportTable:
    rows = [cells(own.title, own.credit) for name, own in DATASETS.items() if name in set(results.datasets["dataset"])]
    return ReportTable("Whose tables these are", ["Table", "Credit and licence"], rows, words=(0, 1), folded=True)
