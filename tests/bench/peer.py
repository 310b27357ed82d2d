"""resampling-mcz in NumPy and scikit-learn.

Usage: peer.py FOLDER RESAMPLES OUTPUT, for a folder that libgrn wrote, with every gene knocked out.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LassoLarsCV

Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]
BINS, CANDIDATES, FOLDS, BLOCK = 10, 15, 10, 64


def spline_weights(values: Doubles) -> Floats:
    """From [variable, sample] to [variable x bin, sample]."""
    low, high = values.min(1, keepdims=True), values.max(1, keepdims=True)
    position = ((values - low) / (high - low) * (BINS - 2)).astype(np.float32)
    interval = np.minimum(position.astype(np.int32), BINS - 3)
    t = position - interval.astype(np.float32)
    left = (1 - t) ** 2 * np.where(interval == 0, np.float32(1), np.float32(0.5))
    right = t**2 * np.where(interval == BINS - 3, np.float32(1), np.float32(0.5))
    weights = np.zeros((len(values), BINS, values.shape[1]), np.float32)
    for offset, weight in enumerate((left, 1 - left - right, right)):
        np.put_along_axis(weights, (interval + offset)[:, None], weight[:, None], axis=1)
    return weights.reshape(-1, values.shape[1])


def surprise(mass: Floats) -> Floats:
    terms: Floats = np.log(mass + np.float32(1e-30))
    terms *= mass
    return terms


def mutual_information(first: Doubles, second: Doubles) -> Floats:
    """Take the joint histograms from a blocked float32 matrix product."""
    a, b = spline_weights(first), spline_weights(second)
    own_a, own_b = (surprise(w.mean(1)).reshape(-1, BINS).sum(1) for w in (a, b))
    a /= a.shape[1]
    ones = np.ones(BINS, np.float32)
    joint = np.empty((len(first), len(second)), np.float32)
    for start in range(0, len(first), BLOCK):
        terms = surprise(a[start * BINS : (start + BLOCK) * BINS] @ b.T)
        by_column = terms.reshape(-1, BINS, len(b)).sum(1)
        joint[start : start + BLOCK] = by_column.reshape(-1, len(second), BINS) @ ones
    information: Floats = joint - own_a[:, None] - own_b
    return information


def tlclr(x: Doubles, y: Doubles) -> Doubles:
    dynamic, static = mutual_information(x, y), mutual_information(x, x)
    np.fill_diagonal(dynamic, 0)
    np.fill_diagonal(static, 0)
    z1 = (dynamic - dynamic.mean(0)) / dynamic.std(0, ddof=1)
    z2 = (dynamic - static.mean(1, keepdims=True)) / static.std(1, ddof=1, keepdims=True)
    scores: Doubles = np.hypot(z1.clip(0), z2.clip(0)).astype(np.float64)
    np.fill_diagonal(scores, 0)
    return scores


def fit_lassos(predictors: Doubles, responses: Doubles) -> None:
    """Run scikit-learn alone, on [target, variable, row]."""
    for x, y in zip(predictors, responses, strict=True):
        LassoLarsCV(cv=FOLDS, precompute=True).fit(x.T, y)


def lasso_cv(predictors: Doubles, response: Doubles) -> tuple[Doubles, float]:
    """Give the least-squares refit at the one-standard-error point, and its explanatory power."""
    x = ((predictors.T - predictors.mean(1)) / predictors.std(1)).copy()
    fit = LassoLarsCV(cv=FOLDS, precompute=True).fit(x, response)
    errors = fit.mse_path_.mean(1)
    best = errors.argmin()
    limit = errors[best] + fit.mse_path_[best].std(ddof=1) / np.sqrt(FOLDS)
    chosen = np.flatnonzero(errors <= limit)[-1]
    kept = fit.coef_path_[:, min((fit.alphas_ > fit.cv_alphas_[chosen]).sum(), len(fit.alphas_) - 1)] != 0
    coefficients = np.zeros(len(predictors))
    coefficients[kept] = np.linalg.lstsq(x[:, kept], response - response.mean())[0]
    return coefficients, max(0.0, float(1 - errors[chosen] / errors[-1]))


def inferelator(x: Doubles, y: Doubles, source: Doubles) -> Doubles:
    scores = np.zeros_like(source)
    for target, column in enumerate(source.T):
        best = np.argsort(-column)[: min(CANDIDATES, np.count_nonzero(column))]
        if len(best):
            coefficients, power = lasso_cv(x[best], y[target])
            scores[best, target] = power * abs(coefficients) / max(abs(coefficients).sum(), 1e-300)
    return scores


def rank_replace(a: Doubles, b: Doubles) -> Doubles:
    order = np.argsort(-b, axis=None)[: np.count_nonzero(b)]
    replaced = np.zeros(a.size)
    replaced[order] = np.sort(a, axis=None)[::-1][: len(order)]
    return np.hypot(a, replaced.reshape(a.shape))


def design(expression: pd.DataFrame, sheet: pd.DataFrame) -> tuple[Doubles, Doubles]:
    steady = expression.loc[:, sheet.series.isna()].to_numpy()
    xs, ys = [steady], [steady]
    tau = sheet.groupby("series").time.diff().median()
    for _, series in sheet.groupby("series"):
        levels, times = expression[series.index].to_numpy(), series.time.to_numpy()
        stimulus = series.stimulus.fillna("").to_numpy()
        for lag in (1, 2):
            start = np.flatnonzero(stimulus[:-lag] == stimulus[lag - 1 : -1])
            slope = (levels[:, start + lag] - levels[:, start]) / (times[start + lag] - times[start])
            xs.append(levels[:, start])
            ys.append(levels[:, start] + tau * slope)
    return np.hstack(xs), np.hstack(ys)


def mcz(expression: pd.DataFrame, sheet: pd.DataFrame) -> Doubles:
    pool = expression.loc[:, sheet.wildtype | sheet.knockout.notna()].to_numpy()
    sample_of = sheet.knockout.dropna().reset_index().set_index("knockout")["sample"]
    knocked = expression[sample_of[expression.index]].to_numpy().T
    scores: Doubles = abs(knocked - np.median(pool, 1)) / pool.std(1, ddof=1)
    np.fill_diagonal(scores, 0)
    return scores


def main(folder: Path, resamples: int, output: Path) -> None:
    expression = pd.read_csv(folder / "expression.tsv", sep="\t", index_col=0)
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)
    z, (all_x, all_y) = mcz(expression, sheet), design(expression, sheet)
    random = np.random.default_rng(1)
    networks = []
    for _ in range(resamples):
        rows = random.integers(all_x.shape[1], size=all_x.shape[1])
        x, y = all_x[:, rows], all_y[:, rows]
        filtered = tlclr(x, y) * (z >= np.median(z))
        networks.append(rank_replace(z, rank_replace(filtered, inferelator(x, y, filtered))))
    genes = expression.index
    scores = pd.DataFrame(np.median(networks, 0), genes.rename("regulator"), genes.rename("target"))
    edges = scores.melt(ignore_index=False, value_name="score").sort_values("score", ascending=False)
    edges[edges.score > 0].to_csv(output, sep="\t")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
