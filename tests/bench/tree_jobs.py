"""forest and boosting beside other tree libraries, at equal numbers of trees. Times are for one target."""

from collections.abc import Callable
from functools import partial

import lightgbm
import numpy as np
import pandas as pd
import rustscenic.grn
import sklearn.ensemble
import sklearnex.ensemble
import xgboost
from harness import Setup, report, seconds
from pairwise_jobs import compendium, run_api
from peer import Doubles
from sklearn.metrics import average_precision_score

FOREST_TREES, BOOSTED_TREES, BINS, OUR_TARGETS, PEER_TARGETS = 100, 500, 128, 32, 3
Fit = Callable[[Doubles, Doubles], Doubles]  # from [sample, regulator] and [target, sample] to [target, regulator]


def cells(genes: int, count: int) -> Doubles:
    """Simulate log counts as [gene, cell], of which about 8% are not 0."""
    levels = compendium(genes, count)
    random = np.random.default_rng(4)
    rates = np.exp(levels / levels.std(1, keepdims=True) + random.normal(-3.2, 0.8, (genes, 1)))
    values: Doubles = np.log1p(random.poisson(rates))
    return values


def each_target(make: Callable[[], sklearn.base.RegressorMixin]) -> Fit:
    return lambda x, ys: np.array([make().fit(x, y).feature_importances_ for y in ys])


def fit_xgboost(x: Doubles, ys: Doubles) -> Doubles:
    settings = {"tree_method": "hist", "max_bin": BINS, "max_depth": 3, "eta": 0.01, "lambda": 0, "nthread": 1}
    settings |= {"subsample": 0.9, "colsample_bynode": 0.1}
    matrix, found = xgboost.QuantileDMatrix(x, max_bin=BINS, nthread=1), np.zeros((len(ys), x.shape[1]))
    for row, y in zip(found, ys, strict=True):
        matrix.set_label(y)
        for name, gain in (
            xgboost.train(settings, matrix, BOOSTED_TREES).get_score(importance_type="total_gain").items()
        ):
            row[int(name[1:])] = gain
    return found


def fit_lightgbm(x: Doubles, ys: Doubles) -> Doubles:
    settings = {"max_bin": BINS, "max_depth": 3, "num_leaves": 8, "learning_rate": 0.01, "min_data_in_leaf": 1}
    settings |= {"bagging_fraction": 0.9, "bagging_freq": 1, "feature_fraction_bynode": 0.1}
    settings |= {"num_threads": 1, "verbose": -1}
    matrix = lightgbm.Dataset(x, ys[0], params=settings, free_raw_data=False)
    return np.array(
        [lightgbm.train(settings, matrix.set_label(y), BOOSTED_TREES).feature_importance("gain") for y in ys]
    )


def time_rustscenic(x: Doubles) -> float:
    """Time one target. It makes a target of every column, so it is timed on the regulators themselves."""
    frame = pd.DataFrame(x).add_prefix("g")
    trees = BOOSTED_TREES // 10
    run = partial(rustscenic.grn.infer, frame, frame.columns, n_estimators=trees, early_stop_window=0, verbose=False)
    return seconds(run, 1) / len(frame.columns) * BOOSTED_TREES / trees


FOREST = {"n_estimators": FOREST_TREES, "max_features": "sqrt", "n_jobs": 1, "random_state": 1}
GRNBOOST2 = partial(
    sklearn.ensemble.GradientBoostingRegressor,
    n_estimators=BOOSTED_TREES,
    learning_rate=0.01,
    max_features=0.1,
    subsample=0.9,
    random_state=1,
)
PEERS: dict[str, dict[str, Fit]] = {
    "forest": {
        "scikit-learn": each_target(partial(sklearn.ensemble.RandomForestRegressor, **FOREST)),
        "oneDAL": each_target(partial(sklearnex.ensemble.RandomForestRegressor, max_bins=BINS, **FOREST)),
    },
    "boosting": {"XGBoost": fit_xgboost, "LightGBM": fit_lightgbm, "scikit-learn": each_target(GRNBOOST2)},
}
OURS: dict[str, dict[str, object]] = {
    "forest": {"trees": FOREST_TREES},
    "boosting": {"trees": BOOSTED_TREES, "window": 0},
}


def compare(setup: Setup, name: str, values: Doubles, regulators: int) -> None:
    names = [f"G{i + 1}".encode() for i in range(regulators + OUR_TARGETS)]
    lists = {"regulators": names[:regulators], "targets": names[regulators:]}
    x, ys = values[:regulators].T.copy(), values[regulators : regulators + PEER_TARGETS]
    for method, peers in PEERS.items():
        scores = np.empty((regulators, OUR_TARGETS))
        ours = seconds(partial(run_api, setup.grn, values, method, scores, **lists, **OURS[method]), 2) / OUR_TARGETS
        job = f"{method}, {OURS[method]['trees']} trees, {name}"
        for peer, fit in peers.items():
            found: list[Doubles] = []
            theirs = seconds(lambda: found.append(fit(x, ys)), 1) / PEER_TARGETS  # noqa: B023
            agreement = np.mean([np.corrcoef(a, b)[0, 1] for a, b in zip(scores.T, found[0], strict=False)])
            report(f"{job}; {peer}", ours, theirs, f"correlation {agreement:.2f}")
        if method == "boosting":
            report(f"{job}; rustscenic", ours, time_rustscenic(x), "peer scaled from 50 trees")


def compare_accuracy(setup: Setup) -> None:
    assert setup.data
    folder, areas = setup.data / "dream4/multifactorial", []
    for n in range(1, 6):
        frame = pd.read_csv(folder / f"net{n}.tsv", sep="\t")
        values, genes = frame.to_numpy().T.copy(), frame.columns
        gold = pd.read_csv(folder / f"answers/net{n}_gold.tsv", sep="\t", header=None, index_col=[0, 1])[2]
        truth, pairs = gold.unstack().reindex(index=genes, columns=genes).to_numpy(), ~np.eye(len(genes), dtype=bool)
        ours, theirs = np.empty(truth.shape), np.zeros(truth.shape)
        run_api(setup.grn, values, "boosting", ours, **OURS["boosting"])
        for target, others in enumerate(pairs):
            theirs[others, target] = each_target(GRNBOOST2)(values[others].T, values[[target]])
        areas.append([average_precision_score(truth[pairs] > 0, scores[pairs]) for scores in (ours, theirs)])
    print("| boosting, DREAM4 multifactorial; scikit-learn | | | | AUPR {:.3f}, {:.3f} |".format(*np.mean(areas, 0)))


def bench_trees(setup: Setup) -> None:
    compare(setup, "156 regulators x 524", compendium(1146, 524), 156)
    compare(setup, "500 regulators x 5000 cells", cells(1000, 5000), 500)
    if setup.data:
        compare_accuracy(setup)
