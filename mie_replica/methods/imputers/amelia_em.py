"""All but the last step of Amelia's EM chain, by cheaper arithmetic.

For each pattern of gaps, Amelia inverts the covariance of the observed variables. The same step follows from the block
of the inverse covariance that belongs to the missing ones, which is far smaller.

Amelia keeps its parameters in one matrix, theta: -1 in the corner, the means along the edges, and the covariance.
"""

from functools import cached_property

import numpy as np
from numpy.linalg import LinAlgError

from mie_replica.data.table import Booleans, Floats
from mie_replica.methods.imputers.conditional import Gaps

# Rounding moves the imputations by up to 4e-13 SD times the trace of the standardised variables' inverse covariance.
LARGEST_PRECISION = 1e6
# What a step here costs before it has touched a row, counted in cells of the matrices that a step inverts.
STEP_OVERHEAD = 10_000


def early_steps(sample: Floats, start: Floats, tolerance: Floats, ridge: int, longest_chain: int) -> tuple[Floats, int]:
    """Theta one step before the chain ends, and the number of steps that led there.

    No step is taken where Amelia's own are as cheap, or where the chain comes near a singular covariance. Only there
    does Amelia raise the ridge by itself (`autopri`).
    """
    if not saves_time(np.isnan(sample)):
        return start, 0
    chain = Chain(sample, ridge)
    try:
        current, steps = chain.from_theta(start), 0
        while steps < longest_chain - 1:
            following = chain.step(current)
            if following.distance(current) <= tolerance:
                break
            current, steps = following, steps + 1
    except LinAlgError:
        return start, 0
    return chain.as_theta(current) if steps else start, steps


def saves_time(gaps: Booleans) -> bool:
    """Amelia's work grows with the patterns of gaps, by which it has sorted the rows. Ours grows with the rows."""
    patterns = np.any(gaps[1:] != gaps[:-1], axis=1).sum()
    ours = STEP_OVERHEAD + gaps.size + np.sum(gaps.sum(axis=1) ** 2)
    return bool(patterns * gaps.shape[1] ** 2 > ours)


class Marginal:
    """The normal distribution of the complete variables."""

    def __init__(self, mean: Floats, covariance: Floats) -> None:
        self.mean, self.covariance, self.precision = mean, covariance, np.linalg.inv(covariance)


class Joint:
    """The normal distribution of all variables, as a regression of the incomplete ones on the complete ones.

    `mean` and `covariance` are of the incomplete variables, and `cross` is the complete ones' covariance with them.
    """

    def __init__(self, complete: Marginal, mean: Floats, cross: Floats, covariance: Floats) -> None:
        self.complete, self.mean, self.cross, self.covariance = complete, mean, cross, covariance
        self.slopes = complete.precision @ cross
        self.precision = np.asarray(np.linalg.inv(covariance - cross.T @ self.slopes), np.float64)
        complete_diagonal = complete.precision.diagonal() + np.vecdot(self.slopes @ self.precision, self.slopes)
        trace = np.abs(complete_diagonal).sum() + np.abs(self.precision.diagonal()).sum()
        if not trace < LARGEST_PRECISION:
            raise LinAlgError("Nearly singular matrix")

    def distance(self, other: Joint) -> float:
        """The largest move of a parameter, but for the marginal's. That can only hand the chain to Amelia early."""
        moves = (self.mean - other.mean, self.cross - other.cross, self.covariance - other.covariance)
        return float(np.abs(np.vstack(moves)).max())


class Chain:
    """EM on one bootstrap sample, in which a row that was drawn again is a weight."""

    def __init__(self, sample: Floats, ridge: int) -> None:
        rows, self.weights = distinct_rows(sample)
        self.ridge = ridge
        self.divisor = len(sample) + (ridge + sample.shape[1] + 2 if ridge else 0)
        self.has_gaps = np.isnan(rows).any(axis=0)
        self.incomplete = rows.compress(self.has_gaps, axis=1)
        self.gaps = Gaps(np.isnan(self.incomplete), self.weights)
        self.complete_mean, self.complete = self.centre(rows.compress(~self.has_gaps, axis=1))

    def step(self, joint: Joint) -> Joint:
        intercepts = joint.mean + (self.complete_mean - joint.complete.mean) @ joint.slopes
        predicted = intercepts + self.complete @ joint.slopes
        residuals, uncertainty = self.gaps.expect(self.incomplete - predicted, joint.precision)
        mean, filled = self.centre(predicted + residuals)
        cross = self.scatter(self.complete, filled) / self.divisor
        return Joint(self.marginal, mean, cross, self.covariance(self.scatter(filled, filled) + uncertainty))

    @cached_property
    def marginal(self) -> Marginal:
        """The first step settles it."""
        return Marginal(self.complete_mean, self.covariance(self.scatter(self.complete, self.complete)))

    def centre(self, rows: Floats) -> tuple[Floats, Floats]:
        mean = self.weights @ rows / self.weights.sum()
        return mean, rows - mean

    def scatter(self, left: Floats, right: Floats) -> Floats:
        return np.asarray(left.T @ (self.weights[:, None] * right))

    def covariance(self, scatter: Floats) -> Floats:
        return ((scatter + scatter.T) / 2 + self.ridge * np.eye(len(scatter))) / self.divisor

    def from_theta(self, theta: Floats) -> Joint:
        mean, covariance = theta[0, 1:], theta[1:, 1:]
        complete, incomplete = ~self.has_gaps, self.has_gaps
        marginal = Marginal(mean[complete], covariance[complete][:, complete])
        cross = covariance[complete][:, incomplete]
        return Joint(marginal, mean[incomplete], cross, covariance[incomplete][:, incomplete])

    def as_theta(self, joint: Joint) -> Floats:
        mean = np.concatenate([joint.complete.mean, joint.mean])
        covariance = np.block([[joint.complete.covariance, joint.cross], [joint.cross.T, joint.covariance]])
        places = 1 + np.argsort(self.has_gaps, kind="stable")
        theta = np.full((len(mean) + 1,) * 2, -1.0)
        theta[0, places] = theta[places, 0] = mean
        theta[np.ix_(places, places)] = covariance
        return theta


def distinct_rows(sample: Floats) -> tuple[Floats, Floats]:
    """Each row once, and how often it occurs. Rows are compared as bytes, so that a gap equals a gap."""
    rows = np.ascontiguousarray(sample)
    _, first, counts = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True, return_counts=True)
    return rows[first], counts.astype(np.float64)
