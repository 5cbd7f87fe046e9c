"""The paper's ten conclusions, each judged by its direction. docs/study-2017.md explains the rules."""

from collections.abc import Callable
from functools import partial

from mie_replica.report.model import Topic
from mie_replica.stats.claims import Claim, Observation, check
from mie_replica.studies.binary2017.analysis import Analysis2017
from mie_replica.studies.binary2017.evidence import Evidence2017, beside
from mie_replica.studies.binary2017.grid import LEARNERS

type Parts = dict[str, Callable[[], Observation]]

UP_TO_20, ABOVE_20, ABOVE_30 = (5, 10, 20), (30, 40, 50), (40, 50)
SECTION = "5"
HEADLINE = "Amelia (MIEM) is the best imputer for every learner but NB."


def _statements(seen: Evidence2017) -> dict[str, Parts]:
    return {
        "Imputation helps on average, except HD below 20%; MF and MIEM gain most, and more as the rate grows.": {
            **{f"{name} helps": partial(seen.effect, LEARNERS, name) for name in ("MF", "MILR", "MIEM")},
            "HD helps from 20%": partial(seen.effect, LEARNERS, "HD", (20, *ABOVE_20)),
            "HD does not below 20%": partial(seen.effect, LEARNERS, "HD", (5, 10), helps=False),
            "MF and MIEM gain most": partial(seen.lead, LEARNERS, ["MF", "MIEM"]),
            **{f"{name}'s gain grows": partial(seen.trend, LEARNERS, name, rises=True) for name in ("MF", "MIEM")},
        },
        "For LR, MIEM cuts the error at 40 and 50%, on most datasets.": {
            "The error falls": lambda: beside(seen.effect(["LR"], "MIEM", ABOVE_30), "over 36%"),
            "On most datasets": lambda: beside(seen.improves_most_datasets("LR", "MIEM", ABOVE_30), "92.9%"),
        },
        "For LR, MILR is best from 5 to 20%; above 30% HD helps, and on most datasets MF brings no significant gain.": {
            "MILR is best from 5 to 20%": partial(seen.lead, ["LR"], ["MILR"], UP_TO_20),
            "MILR improves most datasets at 30%": lambda: beside(
                seen.improves_most_datasets("LR", "MILR", [30]), "85.7%"
            ),
            "HD helps above 30%": partial(seen.effect, ["LR"], "HD", ABOVE_30),
            "MF mostly brings no significant gain": partial(seen.significance, "LR", "MF", ABOVE_30, found=False),
        },
        "MILR's gain falls as the rate grows, for every learner.": {
            learner: partial(seen.trend, [learner], "MILR", rises=False) for learner in LEARNERS
        },
        "NB does about as well with missing values as on complete data, and MF cuts its error above 30%.": {
            "Missing values change NB least of the four learners": partial(seen.least_hurt_by_gaps, "NB"),
            "MF helps above 30%": lambda: beside(seen.effect(["NB"], "MF", ABOVE_30), "2.9 to 4.3%"),
        },
        "For TAN, HD, MF and MIEM help significantly above 20%, MIEM most; MILR does not.": {
            **{f"{name} helps": partial(seen.effect, ["TAN"], name, ABOVE_20) for name in ("HD", "MF", "MIEM")},
            "MIEM gains most": lambda: beside(seen.lead(["TAN"], ["MIEM"], ABOVE_20), "over 27%"),
            "MF improves most datasets at 50%": lambda: beside(
                seen.improves_most_datasets("TAN", "MF", [50]), "about 93%"
            ),
            **{
                f"{name} helps significantly": partial(seen.significance, "TAN", name, ABOVE_20)
                for name in ("HD", "MF", "MIEM")
            },
            "MILR does not": partial(seen.significance, "TAN", "MILR", ABOVE_20, found=False),
        },
        "For SVM, MIEM gains most at every rate, significantly at 5, 20 and 50%; MILR helps most datasets at 5%.": {
            "MIEM gains most": partial(seen.lead_at_every_rate, "SVM", "MIEM"),
            "MILR improves most datasets at 5%": lambda: beside(seen.improves_most_datasets("SVM", "MILR", [5]), "93%"),
            "MIEM helps significantly": partial(seen.significance, "SVM", "MIEM", (5, 20, 50)),
        },
        "HD harms SVM and NB above 30%.": {
            learner: partial(seen.effect, [learner], "HD", ABOVE_30, helps=False) for learner in ("SVM", "NB")
        },
        "Some imputer significantly helps every dataset, for LR above 30% and TAN above 20%; "
        "for NB and SVM, some dataset gains from none.": {
            "LR": partial(seen.every_dataset_improved, "LR", ABOVE_30),
            "TAN": partial(seen.every_dataset_improved, "TAN", ABOVE_20),
            **{
                f"Not so for {learner}": partial(seen.every_dataset_improved, learner, ABOVE_20, expected=False)
                for learner in ("NB", "SVM")
            },
            "LR, significantly": partial(seen.every_dataset_helped_significantly, "LR", ABOVE_30),
            "TAN, significantly": partial(seen.every_dataset_helped_significantly, "TAN", ABOVE_20),
        },
        HEADLINE: {
            **{learner: partial(seen.lead, [learner], ["MIEM"]) for learner in ("LR", "TAN", "SVM")},
            "Not for NB": partial(seen.lead, ["NB"], ["MIEM"], leads=False),
        },
    }


def _claim(statement: str, parts: Parts) -> Claim:
    return check(SECTION, statement, parts, lambda subject: parts[subject]())


def check_claims(analysis: Analysis2017) -> list[Topic]:
    claims = {statement: _claim(statement, parts) for statement, parts in _statements(Evidence2017(analysis)).items()}
    headline = claims.pop(HEADLINE)
    return [Topic("The main claim", [headline]), Topic("The other claims", list(claims.values()))]
