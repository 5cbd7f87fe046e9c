"""What a reader must know to weigh the comparison. docs/protocol.md and docs/verdicts.md give the evidence."""

from mie_replica.report.model import Bullets, ReportTable, Section, cells
from mie_replica.report.wording import ESTIMATE_MARK
from mie_replica.results.sheets import Results
from mie_replica.studies.mie2020.cuts import ORIGINAL_OF
from mie_replica.studies.mie2020.datasets import DATASETS

LEAK = (
    "† MICE_SE and EMB_SE are cross-validated on the test rows and their labels, as in the paper. "
    "No other method sees test labels."
)
LEAK_IN_WORDS = "As in the paper, the stacks learn from the test rows and their labels, which no other method sees."
ESTIMATES = f"{ESTIMATE_MARK} Rests in part on estimates from cut-down copies of datasets."
HOW_TO_READ = (
    "Each cell gives our value and the sign of its verdict (= exact, ≈ consistent, ≠ differs, ○ not comparable), and "
    "links to all that we know of that number. Below it stand the paper's value, the difference (ours less theirs) and "
    "our interval. A wide interval makes “consistent” a weak statement."
)
RECOMPUTING = (
    "Open a number for its verdict, its datasets' own values and a command that computes it again. Put "
    "./install_deps.sh before the command; with “plan” in place of “replicate” it says how long it will take."
)

_PUBLISHED = Bullets(
    "Where the published protocol follows the authors' files and numbers, not their text",
    [
        "Datasets are split two thirds to one third, not 70 to 30; ForestCoverType too, not 60 to 40.",
        "Values are not missing completely at random. Most columns lose values level by level, and a value that occurs "
        "once always goes, so Table 3's real shares differ from the nominal ones.",
        "In Spect the class is feature 22 and the diagnosis is an input. In Semeion the class is one digit's column "
        "and the other nine are inputs.",
        "Flags' coded columns, such as the language, are numbers in Table 2 and categories in the scenarios. That is "
        "inferred from the MD and SI cells of Tables 10 to 14; --set flags.codes=numeric gives the other reading.",
        "RFI is missForest, which the paper names, although the steps that it describes are rfImpute's.",
        "Tables 10 to 14 hold means, not medians. Table 9 holds Friedman's chi-square with tie correction, not Iman "
        "and Davenport's F. Both are inferred from the paper's own numbers.",
    ],
)
_ASSUMED = Bullets(
    "Where the paper is silent",
    [
        "Repeat 1 loses the same values as the authors' did. Their repeats 2 to 5 are unknown, so ours are others.",
        "Imputers see the class of the training rows. A tied vote goes to the first class.",
        "Accuracies are averaged over repeats before they are ranked or tested.",
    ],
)
_SOUND = Bullets(
    "Where the sound protocol leaves the paper",
    [
        "Values are missing completely at random.",
        "Each dataset has the class that its donors intended.",
        "Stacks are trained out of fold on the training rows, and scored like every other method.",
    ],
)
_SLIPS = Bullets(
    "Slips in the paper",
    [
        "LSVT's values for NB and PART in Table 2 equal the accuracies on the training rows.",
        "Table 14's row 5 repeats its row 4.",
        "Twenty datasets, 12 scenarios and 5 repeats make 1,200 training sets, not 1,260.",
        "Gower's measure on z-scores can exceed 1, and is not Euclidean, as Section 5.2 calls it.",
        "The text drops five of LSVT's features; the authors' files drop six.",
        "Table 1's counts for Spect, HillValley and HAR, and Connect-4's classes, are not those that were run.",
    ],
)


def departures_section(sound: bool) -> Section:
    return Section("Departures from the text", [_SOUND, _SLIPS] if sound else [_PUBLISHED, _ASSUMED, _SLIPS])


def title(dataset: str) -> str:
    if dataset in ORIGINAL_OF:
        return f"{title(ORIGINAL_OF[dataset])}, cut down"
    return DATASETS[dataset].title if dataset in DATASETS else dataset


def credits(results: Results) -> ReportTable:
    run = set(results.datasets["dataset"].replace(ORIGINAL_OF))
    rows = [cells(own.title, own.credit) for name, own in DATASETS.items() if name in run]
    return ReportTable("Whose datasets these are", ["Dataset", "Credit and licence"], rows, words=(0, 1), folded=True)
