"""How often the interval rule accepts an honest rerun, and a shifted one. Run it to get docs/verdicts.md's figures."""

import numpy as np

from mie_replica.stats.intervals import friedman_interval, mean_intervals, rank_intervals
from mie_replica.stats.ranks import friedman, mean_ranks
from mie_replica.stats.samples import Sample

# Test sets as unequal as the study's, so that a few small tables carry most of the noise.
TEST_ROWS = np.array([28, 35, 42, 64, 69, 112, 187, 189, 243, 319, 333, 507, 531, 1065, 1392, 1559, 3e3, 4e3, 2e4, 2e5])
GAINS = np.array([0.0, 0.0, 0.2, 0.2, 0.6, 1.0, 1.0])
NOISES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: 1 - rng.exponential(size=shape),
}


def run(rng, truth, repeats, noise):
    """Tables by repeats by methods. A repeat's mask moves all methods together, and scores count whole rows."""
    rows, draw = TEST_ROWS[:, None, None], NOISES[noise]
    moves = draw(rng, (len(rows), repeats, 1)) + draw(rng, (len(rows), repeats, len(GAINS)))
    return np.round((truth[:, None] + 15 * moves / np.sqrt(rows)) * rows / 100) * 100 / rows


def sample(cube):
    return Sample({str(at): table for at, table in enumerate(cube)})


def inside(values, intervals):
    return [low <= value <= high for value, (low, high) in zip(values, intervals, strict=True)]


def acceptance(trials, repeats=5, noise="normal", shift=0.0, same_first=False):
    """The share of the other run's numbers inside our intervals. `shift` raises its first method on every table."""
    rng, accepted = np.random.default_rng(0), {"accuracy": [], "rank": [], "p": [], "RF": []}
    watched = slice(1) if shift else slice(None)
    for _ in range(trials):
        truth = rng.uniform(55, 85, (len(TEST_ROWS), 1)) + GAINS + rng.normal(0, 0.7, (len(TEST_ROWS), len(GAINS)))
        ours, theirs = run(rng, truth, repeats, noise), run(rng, truth, 5, noise)
        if same_first:
            theirs[:, 0] = ours[:, 0]
        theirs[..., 0] += shift
        means = sample(theirs).means
        accepted["accuracy"] += inside(means.mean(axis=0), mean_intervals(sample(ours), 5))[watched]
        if repeats == 5:
            accepted["rank"] += inside(mean_ranks(means), rank_intervals(sample(ours), 5))[watched]
            accepted["p"] += inside([friedman(means).p], [friedman_interval(sample(ours), 5)])
            accepted["RF"] += inside(means[10], mean_intervals(sample(ours[10:11]), 5))[watched]
    return {name: float(np.mean(found)) for name, found in accepted.items() if found}


if __name__ == "__main__":
    cases = [{}, {"noise": "skewed"}, {"same_first": True}, {"repeats": 3}, {"shift": 0.5}, {"shift": 1}, {"shift": 2}]
    for case in cases:
        print(case, {name: f"{share:.1%}" for name, share in acceptance(1000, **case).items()})
