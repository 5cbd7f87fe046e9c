"""Where our means might lie under other repeats. Claims and stars are checked on each redraw. See docs/verdicts.md."""

import zlib
from collections.abc import Mapping
from functools import cache

import numpy as np

from mie_replica.data.table import Booleans, Floats

REDRAWS = 400
SURE = 0.975
"""The share of the redraws that must agree with us: one end of a 95% interval."""


@cache
def _weights(dataset: str, repeats: int) -> Floats:
    """They turn residuals into Student's error of their mean. A dataset always has the same, so redraws are joint."""
    random = np.random.default_rng(zlib.crc32(dataset.encode()))
    spread = np.sqrt(random.chisquare(repeats - 1, (REDRAWS, 1)) * repeats)
    return random.normal(size=(REDRAWS, repeats)) / spread


def repeat_noise(by_dataset: Mapping[str, Floats]) -> Floats | None:
    """By redraw, dataset and column. A dataset with one repeat is taken to be as noisy as the noisiest with more."""
    residuals = {name: repeats - repeats.mean(axis=0) for name, repeats in by_dataset.items() if len(repeats) > 1}
    if not residuals:
        return None
    noisiest = max(residuals.values(), key=lambda own: own.var(axis=0, ddof=1).mean())
    for name in by_dataset.keys() - residuals.keys():
        residuals[name] = noisiest * np.sqrt(len(noisiest))  # The noise of one repeat, not of their mean.
    return np.stack([_weights(name, len(residuals[name])) @ residuals[name] for name in by_dataset], axis=1)


def agreement(holds: Booleans) -> float | None:
    """From our outcome and then each redraw's, the share of the redraws that agree with us. None without any."""
    return float(np.mean(holds[1:] == holds[0])) if len(holds) > 1 else None
