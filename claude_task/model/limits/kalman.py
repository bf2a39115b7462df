"""An iterated extended Kalman filter over named unknowns. `meter.py` says what they mean.

The state has mean x and covariance P. An observation is one number, z = h(x) + noise of variance R.
Starting from x[0] = x, each iteration linearises h at the latest estimate:

    H      = the gradient of h at x[i]
    y      = z - h(x[i]) - H (x - x[i])     the innovation
    S      = H P H' + R                     its variance
    K      = P H' / S                       the gain
    x[i+1] = x + K y

After the last iteration, P becomes P - K H P. The state does not move between observations, so the
prediction step only adds process noise Q to P: that is `loosen`.
"""

from collections.abc import Callable
from math import sqrt
from typing import Annotated

from msgspec import Meta, Struct

type Vector = dict[str, float]
type Matrix = dict[str, Vector]
type Predict = Callable[[Vector], tuple[float, Vector]]  # x -> h(x) and H
ITERATIONS = 4  # one would be the plain extended filter
LARGEST_MEAN = 20  # far beyond any real value, yet products of their exponentials stay finite

type Mean = Annotated[float, Meta(ge=-LARGEST_MEAN, le=LARGEST_MEAN)]
type Covariance = Annotated[float, Meta(ge=-1e4, le=1e4)]


class Belief(Struct, frozen=True):
    mean: dict[str, Mean] = {}  # x
    covariance: dict[str, dict[str, Covariance]] = {}  # P

    def is_square(self) -> bool:
        """Whether P has one row and one column for each unknown."""
        names = self.mean.keys()
        return self.covariance.keys() == names and all(
            row.keys() == names for row in self.covariance.values()
        )

    def assume(self, name: str, mean: float, deviation: float) -> Belief:
        """Start afresh on one unknown, independent of all the others."""
        covariance = {}
        for other, row in self.covariance.items():
            covariance[other] = row | {name: 0.0}
        covariance[name] = dict.fromkeys(self.mean, 0.0) | {name: deviation**2}
        return Belief(self.mean | {name: _bounded(mean)}, covariance)

    def shift(self, name: str, change: float) -> Belief:
        return Belief(self.mean | {name: _bounded(self.mean[name] + change)}, self.covariance)

    def loosen(self, name: str, deviation: float) -> Belief:
        """P + Q, for process noise on one unknown."""
        row = dict(self.covariance[name])
        row[name] += deviation**2
        return Belief(self.mean, self.covariance | {name: row})

    def move(self, source: str, target: str) -> Belief:
        """Let `source` take the place of `target`, which is forgotten."""
        covariance = {}
        for name, row in self.covariance.items():
            if name == source:
                covariance[target] = _moved(row, source, target)
            elif name != target:
                covariance[name] = _moved(row, source, target)
        return Belief(_moved(self.mean, source, target), covariance)

    def surprise(self, predict: Predict, observed: float, noise: float) -> float:
        """y / sqrt(S): how many standard deviations an observation lies above the prediction."""
        predicted, jacobian = predict(self.mean)
        _, innovation_variance = self._project(jacobian, noise)
        return (observed - predicted) / sqrt(innovation_variance)

    def observe(self, predict: Predict, observed: float, noise: float) -> Belief:
        """The update step. `observed` is z, and `noise` is the square root of R."""
        estimate = self.mean
        for _ in range(ITERATIONS):
            predicted, jacobian = predict(estimate)
            cross_covariance, innovation_variance = self._project(jacobian, noise)
            offset = {name: self.mean[name] - estimate[name] for name in jacobian}
            innovation = observed - predicted - _dot(jacobian, offset)
            estimate = {}
            for name, prior in self.mean.items():
                gain = cross_covariance[name] / innovation_variance
                estimate[name] = _bounded(prior + gain * innovation)

        covariance: Matrix = {}
        for name, row in self.covariance.items():
            covariance[name] = {}
            for other, prior in row.items():
                explained = cross_covariance[name] * cross_covariance[other] / innovation_variance
                covariance[name][other] = prior - explained
            if covariance[name][name] < 0:
                return self._uncorrelated()
        return Belief(estimate, covariance)

    def _uncorrelated(self) -> Belief:
        """Mends a P that is no covariance. Only damage, or the rounding of floats, can make one."""
        belief = self
        for name, mean in self.mean.items():
            belief = belief.assume(name, mean, sqrt(abs(self.covariance[name][name])))
        return belief

    def _project(self, jacobian: Vector, noise: float) -> tuple[Vector, float]:
        """P H', which is each unknown's covariance with the observation, and S."""
        cross_covariance = {}
        for name, row in self.covariance.items():
            cross_covariance[name] = _dot(jacobian, row)
        return cross_covariance, max(0, _dot(jacobian, cross_covariance)) + noise**2


def _bounded(mean: float) -> float:
    return min(max(mean, -LARGEST_MEAN), LARGEST_MEAN)


def _dot(sparse: Vector, other: Vector) -> float:
    """Names that `sparse` lacks count as 0."""
    return sum([value * other[name] for name, value in sparse.items()])


def _moved(vector: Vector, source: str, target: str) -> Vector:
    moved = {}
    for name, value in vector.items():
        if name == source:
            moved[target] = value
        elif name != target:
            moved[name] = value
    return moved
