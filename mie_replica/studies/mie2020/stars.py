"""The stars of Tables 10 to 14: which methods are significantly better than single imputation."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from mie_replica.data.table import Booleans
from mie_replica.stats.ranks import ALPHA
from mie_replica.stats.redraws import SURE, agreement
from mie_replica.stats.samples import Sample, Scores
from mie_replica.stats.wilcoxon import finner, scmamp_wilcoxon, textbook_wilcoxon
from mie_replica.studies.mie2020.grid import CONTROL, METHODS, SCENARIOS


@dataclass(frozen=True)
class Stars:
    """The paper's test, then its alternative: Iman and Davenport's in Table 9, the textbook's in Tables 10 to 14."""

    sample: Sample
    p: float
    redrawn: Booleans
    """Whether there is a star in our results, and then in each redraw of them."""
    other_p: float
    other_star: bool

    @property
    def star(self) -> bool:
        return bool(self.redrawn[0])

    @property
    def too_close(self) -> bool:
        return (agreeing := agreement(self.redrawn)) is not None and agreeing < SURE


def against_control(scores: Scores, learner: str) -> dict[tuple[int, str], Stars]:
    """By scenario and method."""
    samples = {}
    for scenario, method in product(SCENARIOS, METHODS):
        if method != CONTROL:
            sample = scores.sample([(learner, scenario, method), (learner, scenario, CONTROL)])
            if len(sample.datasets) >= 2:
                samples[scenario, method] = sample
    if not samples:
        return {}
    redraws = min(len(sample.redrawn) for sample in samples.values())
    papers = [scmamp_wilcoxon(sample.redrawn[:redraws]) for sample in samples.values()]
    textbook = [textbook_wilcoxon(sample.means) for sample in samples.values()]
    # scmamp adjusts across all scenarios at once; the textbook's family is one scenario's methods.
    p = finner(np.array([test.p for test in papers]))
    other_p, scenarios = np.array([test.p for test in textbook]), np.array([scenario for scenario, _ in samples])
    for scenario in set(scenarios.tolist()):
        other_p[scenarios == scenario] = finner(other_p[scenarios == scenario])
    return {
        key: Stars(
            sample,
            float(p[at, 0]),
            papers[at].better & (p[at] < ALPHA),
            float(other_p[at]),
            bool(textbook[at].better and other_p[at] < ALPHA),
        )
        for at, (key, sample) in enumerate(samples.items())
    }
