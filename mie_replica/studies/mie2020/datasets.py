"""The paper's 20 tables, in the order of its Table 1."""

from mie_replica.studies.mie2020 import layouts
from mie_replica.studies.mie2020.dataset import TABLES, Dataset, Given, ThreeFold

__all__ = ["DATASETS", "Dataset", "Given", "ThreeFold"]

_HILL_VALLEY_TRAINING_ROWS = tuple(map(int, (TABLES / "hill_valley" / "training-rows.txt").read_text().split()))
_LSVT_DRAW_ORDER = tuple(map({feature: j for j, feature in enumerate(layouts.LSVT_KEPT)}.get, layouts.LSVT_FEATURES))

# fmt: off
_DATASETS = (
    Dataset(
        "post_operative", "PostOperativePatient", "mixed", rows=87, features=8, classes=3, bundled=True,
        layout=layouts.post_operative, split=ThreeFold(shuffle=True, untested_classes=("I",)),
        note="Three rows with gaps are dropped, and the one row of class I is not tested.",
        credit="S. Summers, L. Woolery (1991); doi:10.24432/C5DG6Q; CC BY 4.0",
    ),
    Dataset(
        "ecoli", "Ecoli", "numerical", rows=336, features=7, classes=8, bundled=True,
        layout=layouts.ecoli, split=ThreeFold(shuffle=False), draw_order=(0, 1, 2, 4, 5, 6),
        note="It is split without shuffling, and its column chg never loses values.",
        credit="K. Nakai (1996); doi:10.24432/C5388M; CC BY 4.0",
    ),
    Dataset(
        "abalone", "Abalone", "mixed", rows=4_177, features=8, classes=3, bundled=True,
        layout=layouts.abalone,
        note="The rings are grouped into three classes: up to 8, 9 and 10, and more.",
        credit="W. Nash, T. Sellers, S. Talbot, A. Cawthorn, W. Ford (1994); doi:10.24432/C55C7W; CC BY 4.0",
    ),
    Dataset(
        "tic_tac_toe", "TicTacToe", "categorical", rows=958, features=9, classes=2, bundled=True,
        layout=layouts.board_game,
        credit="D. Aha (1991); doi:10.24432/C5688J; CC BY 4.0",
    ),
    Dataset(
        "breast_tissue", "BreastTissue", "numerical", rows=106, features=9, classes=6,
        layout=layouts.breast_tissue,
        note="The workbook's values are rounded twice.",
        credit="J. P. Marques de Sá, J. Jossinet (1996, donated 2010); doi:10.24432/C5P31H; CC BY 4.0",
    ),
    Dataset(
        "statlog", "Statlog", "mixed", rows=1_000, features=20, classes=2, bundled=True,
        layout=layouts.statlog,
        credit="H. Hofmann (1994); doi:10.24432/C5NC77; CC BY 4.0",
    ),
    Dataset(
        "spect", "Spect", "categorical", rows=267, features=22, classes=2, bundled=True,
        layout=layouts.spect, split=Given(range(80)), intended_layout=layouts.spect_diagnosis,
        note="The class is feature 22, and the diagnosis is an input.",
        credit="K. Cios, L. Kurgan, L. Goodenday (2001); doi:10.24432/C5P304; CC BY 4.0",
    ),
    Dataset(
        "flags", "Flags", "mixed", rows=194, features=28, classes=8, bundled=True,
        layout=layouts.flags,
        note="The class is the religion, and codes such as the language count as numbers.",
        credit="R. S. Forsyth (1990); doi:10.24432/C52C7Z; CC BY 4.0",
    ),
    Dataset(
        "breast_cancer", "BreastCancer", "numerical", rows=569, features=30, classes=2, bundled=True,
        layout=layouts.breast_cancer,
        note="Values are rounded to six decimals.",
        credit="W. Wolberg, O. Mangasarian, W. N. Street (1993); doi:10.24432/C5DW2B; CC BY 4.0",
    ),
    Dataset(
        "chess", "Chess", "categorical", rows=3_196, features=36, classes=2, bundled=True,
        layout=layouts.chess,
        note="Columns 27 and 28 change places.",
        credit="A. Shapiro (1983); doi:10.24432/C5DK5C; CC BY 4.0",
    ),
    Dataset(
        "connect4", "Connect-4", "categorical", rows=67_557, features=42, classes=3,
        layout=layouts.board_game,
        note="It has three classes, where the paper says two.",
        credit="J. Tromp (1995); doi:10.24432/C59P43; CC BY 4.0",
    ),
    Dataset(
        "forest_cover", "ForestCoverType", "mixed", rows=581_012, features=12, classes=7,
        layout=layouts.forest_cover,
        note="Wilderness and soil are one numeric column each, and the split is in thirds, not 60/40.",
        credit="J. Blackard (1998); doi:10.24432/C50K5N; CC BY 4.0",
    ),
    Dataset(
        "connectionist_bench", "ConnectionistBench", "numerical", rows=208, features=60, classes=2, bundled=True,
        layout=layouts.connectionist_bench,
        credit="T. Sejnowski, R. P. Gorman (1988); doi:10.24432/C5T01Q; CC BY 4.0",
    ),
    Dataset(
        "hill_valley", "HillValley", "numerical", rows=606, features=100, classes=2,
        layout=layouts.hill_valley, split=Given(_HILL_VALLEY_TRAINING_ROWS),
        note="Only the training file without noise is used; 363 of its rows train.",
        credit="L. Graham, F. Oppacher (2008); doi:10.24432/C5JC8P; CC BY 4.0",
    ),
    Dataset(
        "urban_land_cover", "UrbanLandCover", "numerical", rows=675, features=147, classes=9,
        layout=layouts.urban_land_cover, split=Given(range(168)),
        credit="B. Johnson (2013); doi:10.24432/C53S48; CC BY 4.0",
    ),
    Dataset(
        "epileptic_seizure", "EpilepticSeizure", "numerical", rows=11_500, features=178, classes=5,
        layout=layouts.epileptic_seizure,
        credit="Q. Wu, E. Fokoue (2017), from recordings by R. G. Andrzejak et al. (2001); no licence stated",
    ),
    Dataset(
        "semeion", "Semeion", "categorical", rows=1_593, features=265, classes=2,
        layout=layouts.semeion, intended_layout=layouts.semeion_digit,
        note="The class is whether the digit is 9, and the other nine digit columns are inputs.",
        credit="Tactile Srl, M. Buscema, S. Terzi (1994); doi:10.24432/C5SC8V; CC BY 4.0",
    ),
    Dataset(
        "lsvt", "LSVT", "numerical", rows=126, features=304, classes=2,
        layout=layouts.lsvt, draw_order=_LSVT_DRAW_ORDER,
        note="Values are rounded twice, and six features are dropped after the gaps are drawn.",
        credit="A. Tsanas (2014); doi:10.24432/C52S4Z; CC BY 4.0",
    ),
    Dataset(
        "har", "HAR", "numerical", rows=10_299, features=561, classes=6,
        layout=layouts.har,
        note="The given training and test rows are pooled and split anew.",
        credit="J. Reyes-Ortiz et al. (2013); doi:10.24432/C54S4K; CC BY 4.0, but its README bars commercial use",
    ),
    Dataset(
        "isolet", "Isolet", "numerical", rows=7_797, features=617, classes=26,
        layout=layouts.isolet, split=Given(range(6238)),
        credit="R. Cole, M. Fanty (1991); doi:10.24432/C51G69; CC BY 4.0",
    ),
)
# fmt: on

DATASETS = {dataset.name: dataset for dataset in _DATASETS}
