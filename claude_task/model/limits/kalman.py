"""An iterated extended Kalman filter over named unknowns. `meter.py` says what they mean."""

from collections.abc import Callable
from math import sqrt

from msgspec import Struct

Vector = dict[str, float]
Predict = Callable[[Vector], tuple[float, Vector]]  # the unknowns -> a prediction and its gradient
ITERATIONS = 4


class Belief(Struct, frozen=True):
    mean: Vector = {}
    covariance: dict[str, Vector] = {}

    def assume(self, name: str, mean: float, deviation: float) -> "Belief":
        """Start afresh on one unknown, independent of all the others."""
        covariance = {other: row | {name: 0.0} for other, row in self.covariance.items()}
        covariance[name] = dict.fromkeys(self.mean, 0.0) | {name: deviation**2}
        return Belief(self.mean | {name: mean}, covariance)

    def loosen(self, name: str, deviation: float) -> "Belief":
        row = self.covariance[name]
        return Belief(self.mean, self.covariance | {name: row | {name: row[name] + deviation**2}})

    def move(self, source: str, target: str) -> "Belief":
        """Let `source` take the place of `target`, which is forgotten."""
        names = {target if name == source else name: name for name in self.mean if name != target}
        return Belief(
            {new: self.mean[old] for new, old in names.items()},
            {a: {b: self.covariance[names[a]][names[b]] for b in names} for a in names},
        )

    def surprise(self, predict: Predict, observed: float, noise: float) -> float:
        """How many standard deviations an observation lies above the prediction."""
        predicted, gradient = predict(self.mean)
        return (observed - predicted) / sqrt(self._spread(gradient, noise)[1])

    def observe(self, predict: Predict, observed: float, noise: float) -> "Belief":
        mean = self.mean
        for _ in range(ITERATIONS):
            predicted, gradient = predict(mean)
            pull, variance = self._spread(gradient, noise)
            miss = observed - predicted - sum(gradient[n] * (self.mean[n] - mean[n]) for n in gradient)
            mean = {name: value + pull[name] * miss / variance for name, value in self.mean.items()}
        covariance = {
            a: {b: value - pull[a] * pull[b] / variance for b, value in row.items()}
            for a, row in self.covariance.items()
        }
        return Belief(mean, covariance)

    def _spread(self, gradient: Vector, noise: float) -> tuple[Vector, float]:
        """Each unknown's covariance with the observation, and the observation's own variance."""
        pull = {a: sum([row[b] * gradient[b] for b in gradient]) for a, row in self.covariance.items()}
        return pull, sum(gradient[name] * pull[name] for name in gradient) + noise**2
