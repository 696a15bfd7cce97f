"""What the scripts that fit weights share."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np


def matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> np.ndarray:
    return np.array([[row.get(name, 0.0) for name in names] for row in rows], dtype=float)


def chance(log_odds: np.ndarray | float) -> np.ndarray:
    return (1 + np.tanh(np.asarray(log_odds) / 2)) / 2


def minimum(
    gradient: Callable[[np.ndarray], np.ndarray],
    names: Sequence[str],
    penalty: float,
    priors: dict[str, float],
    *,
    keeps_signs: bool = False,
) -> dict[str, float]:
    """By Adam, with a squared penalty on each weight's distance from its prior, whose sign it may have to keep."""
    prior = np.array([priors.get(name, 0.0) for name in names])
    penalties = np.array([0.01 if name == "constant" else penalty for name in names])
    w, speed, size = prior.copy(), np.zeros(len(names)), np.zeros(len(names))
    for step in range(1, 401):
        slope = gradient(w) + penalties * (w - prior)
        speed, size = 0.9 * speed + 0.1 * slope, 0.99 * size + 0.01 * slope**2
        w -= 0.15 * (1 - step / 420) * (speed / (1 - 0.9**step)) / (np.sqrt(size / (1 - 0.99**step)) + 1e-8)
        w[(w * prior < 0) & keeps_signs] = 0
    return {name: round(float(value), 3) for name, value in zip(names, w, strict=True)}


def softmax_weights(
    groups: Sequence[tuple[float, Sequence[tuple[Mapping[str, float], float]]]],
    without: Collection[str],
    penalty: float,
    priors: dict[str, float],
    *,
    keeps_signs: bool = False,
) -> dict[str, float]:
    """Each group has a weight, and candidates with their features and credit. Its mass should go to the credited."""
    usable = [(weight, own) for weight, own in groups if any(credit for _, credit in own)]
    names = sorted({name for _, own in usable for features, _ in own for name in features} - set(without))
    x = matrix([features for _, own in usable for features, _ in own], names)
    credit = np.array([credit for _, own in usable for _, credit in own])
    owner = np.repeat(np.arange(len(usable)), [len(own) for _, own in usable])
    weight = np.array([weight for weight, _ in usable])[owner]

    def gradient(w: np.ndarray) -> np.ndarray:
        odds = np.exp(x @ w)
        chances, wanted = (each / np.bincount(owner, each)[owner] for each in (odds, odds * credit))
        return x.T @ (weight * (chances - wanted))

    return minimum(gradient, names, penalty, priors, keeps_signs=keeps_signs)
