"""A regression tree: it splits rows by one feature at a time, while a split beats the noise."""

from math import log
from typing import NamedTuple

import numpy as np

from cardlab.search.network import Array

FEWEST = 6  # rows in a leaf
DEEPEST = 8


class Split(NamedTuple):
    feature: int
    most: int  # the highest code that goes to `low`
    low: "Tree"
    high: "Tree"


Tree = Split | Array  # a leaf holds the mean of each target


def coded(rows: Array) -> Array:
    """The features that vary, each as the rank of its value among that feature's values."""
    columns = [np.unique(column, return_inverse=True)[1] for column in rows.T]
    varied = {column.tobytes(): column for column in columns if column.any()}
    return np.array([*varied.values()], np.intp).reshape(-1, len(rows)).T


def fit(codes: Array, targets: Array, depth: int = 0) -> Tree:
    """A tree that predicts each row of `targets` from that row of `codes`."""
    count, features = codes.shape
    mean: Array = targets.mean(0)
    if count < 2 * FEWEST or depth == DEEPEST or not features:
        return mean
    width, centred = int(codes.max()) + 1, targets - mean
    bins = (codes + width * np.arange(features)).ravel()

    def up_to(weights: Array | None) -> Array:
        each = None if weights is None else weights.repeat(features)
        sums: Array = np.bincount(bins, each, width * features).reshape(features, width).cumsum(1)
        return sums

    low = up_to(None)
    allowed = np.minimum(low, count - low) >= FEWEST
    explained = sum(up_to(column) ** 2 for column in centred.T) * count
    gains = np.where(allowed, explained / np.maximum(1, low * (count - low)), 0)
    feature, most = divmod(int(gains.argmax()), width)
    # The best of many splits explains about this much of pure noise.
    if gains[feature, most] <= 2 * log(2 + allowed.sum()) * (centred**2).sum() / count + 1e-12:
        return mean
    goes_low = codes[:, feature] <= most
    sides = (fit(codes[side], targets[side], depth + 1) for side in (goes_low, ~goes_low))
    return Split(feature, most, *sides)


def predict(tree: Tree, codes: Array, targets: int) -> Array:
    found = np.empty((len(codes), targets))
    if isinstance(tree, Split):
        goes_low = codes[:, tree.feature] <= tree.most
        found[goes_low] = predict(tree.low, codes[goes_low], targets)
        found[~goes_low] = predict(tree.high, codes[~goes_low], targets)
    else:
        found[:] = tree
    return found
