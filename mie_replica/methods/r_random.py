"""R's random stream without R: the Mersenne Twister, with the sampling of R before 3.6."""

import numpy as np

from mie_replica.data.table import Floats

STATE_WORDS = 624
DISCARDED_WORDS = 51


class RStream:
    """What follows `set.seed(seed, sample.kind = "Rounding")`."""

    def __init__(self, seed: int) -> None:
        words = []
        for _ in range(DISCARDED_WORDS + STATE_WORDS):
            seed = (69069 * seed + 1) % 2**32
            words.append(seed)
        self._twister = np.random.MT19937(0)
        self._twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[DISCARDED_WORDS:], dtype=np.uint32), "pos": STATE_WORDS},
        }

    def runif(self, count: int) -> Floats:
        return self._twister.random_raw(count) / 2**32

    def sample(self, population: int, count: int) -> list[int]:
        """`sample(population, count)`, so the items count from 1."""
        remaining = list(range(1, population + 1))
        chosen = []
        for uniform in self.runif(count):
            position = int(len(remaining) * uniform)
            chosen.append(remaining[position])
            remaining[position] = remaining[-1]
            remaining.pop()
        return chosen
