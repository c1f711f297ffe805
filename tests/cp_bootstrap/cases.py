"""Problems that reach each path of the search, and the slides' steps done the slow way."""

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.cp_cases import resampled_responses, screening_case
from vitalfew.cp_bootstrap.bootstrap import run_bootstrap
from vitalfew.cp_bootstrap.device import CPU
from vitalfew.cp_bootstrap.full_model import fit_full_model


def near_orthogonal(seed=0):
    return screening_case(seed, jitter=0.15, rows=32, inputs=19)


def uncentred(seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((30, 9))).add_prefix("x")
    return X, (2 * X["x0"] - X["x1"]).to_numpy() + 0.4 * rng.normal(size=30)


def ill_conditioned(seed=0):
    rng = np.random.default_rng(seed)
    time = np.linspace(10, 12, 40)
    X = pd.DataFrame({f"t{power}": time**power for power in range(1, 5)})
    X[["a", "b", "c"]] = rng.normal(size=(40, 3))
    return X, time**2 / 10 + X["a"].to_numpy() / 2 + rng.normal(size=40)


def correlated(seed=0):
    """Too correlated for the bounds, so that single precision picks the contenders."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 12)) @ rng.normal(size=(12, 18)) + rng.normal(size=(40, 18)) / 3
    return pd.DataFrame(X).add_prefix("x"), X[:, 0] - X[:, 1] / 2 + rng.normal(size=40)


def twins(seed=0):
    """Too ill-conditioned for swaps, but not for Cholesky QR."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(30, 5))).add_prefix("x")
    X["twin"] = X["x0"] + rng.normal(size=30) / 1e4
    return X, 30 * X["x0"].to_numpy() + rng.normal(size=30)


def categorical(seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(48, 3)), columns=["a", "b", "c"])
    for name, levels in ("soil", "pqrs"), ("shift", "dn"), ("site", "uvw"):
        X[name] = pd.Categorical(rng.permutation(np.resize(list(levels), 48)))
    return X, (X["a"] + 1.5 * (X["soil"] == "q")).to_numpy() + rng.normal(size=48)


def pure_noise(seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(12, 3))).add_prefix("x"), rng.normal(size=12)


def wide_and_mixed(seed=0):
    X, y = categorical(seed)
    uniform = pd.DataFrame(np.random.default_rng([seed, 1]).random((48, 8))).add_prefix("u")
    return X.join(uniform), y


CASES = [
    near_orthogonal,
    uncentred,
    correlated,
    twins,
    ill_conditioned,
    categorical,
    pure_noise,
    wide_and_mixed,
]


def read_table(path, response):
    X = pd.read_csv(path).astype(float)
    return X.drop(columns=response), X[response].to_numpy()


def bootstrap(X, y, options, seed=0, device=CPU):
    return run_bootstrap(fit_full_model(X, y, "y"), options, seed, device)


def all_models(run):
    return run.table(np.arange(len(run.cp)))


def assert_same_models(run, other):
    pd.testing.assert_frame_equal(all_models(run), all_models(other), rtol=1e-8, atol=1e-8)
    assert run.biased_share == other.biased_share


def design_of(X):
    """The design matrix, and each column's factor."""
    blocks = [np.ones((len(X), 1))]
    for _, column in X.items():
        if column.dtype == "category":
            indicators = pd.get_dummies(column).to_numpy(dtype=float)
            blocks.append(indicators[:, :-1] - indicators[:, -1:])
        else:
            blocks.append(column.to_numpy()[:, None])
    owners = [position for position, block in enumerate(blocks) for _ in block.T]
    return np.hstack(blocks), np.array(owners)


def rss(design, responses):
    scaled = design / np.linalg.norm(design, axis=0)
    return np.square(responses - scaled @ np.linalg.lstsq(scaled, responses)[0]).sum(axis=0)


def refitted(X, responses, options):
    """A row per promising model, and the share of resamples where none is unbiased."""
    design, owners = design_of(X)
    rows, width = design.shape
    full_rss = rss(design, responses)
    variance = full_rss / (rows if options.variance == "mle" else rows - width)
    level = 2 * stats.t.sf(options.t_threshold, rows - width)
    kept = np.array(
        [
            (rss(design[:, owners != factor], responses) - full_rss) / columns / variance
            > stats.f.isf(level, columns, rows - width)
            for factor, columns in enumerate(np.bincount(owners))
        ]
    )
    kept[0] |= options.keep_intercept
    models = np.unique(kept.T, axis=0)

    sizes = models[:, owners].sum(axis=1)
    squares = np.array([rss(design[:, model[owners]], responses) for model in models])
    cp = squares / (full_rss / (rows - width)) + 2 * sizes[:, None] - rows
    unbiased = cp <= sizes[:, None] + 1e-7
    winners = []
    for sample in range(responses.shape[1]):
        candidates = np.flatnonzero(unbiased[:, sample])
        if options.criterion == "min-cp" or len(candidates) == 0:
            winners.append(cp[:, sample].argmin())
        else:
            winners.append(min(candidates, key=lambda model: (sizes[model], cp[model, sample])))

    names = np.array(["(intercept)", *X])
    table = pd.DataFrame(
        {
            "frequency": np.bincount(winners[1:], minlength=len(models)) / (len(winners) - 1),
            "size": sizes,
            "cp": cp[:, 0],
            "aic": rows * np.log(squares[:, 0] / rows) + 2 * sizes,
            "best": np.arange(len(models)) == winners[0],
        },
        index=pd.Index([", ".join(names[model]) or "(none)" for model in models], name="factors"),
    )
    return table.sort_index(), np.mean(~unbiased[:, 1:].any(axis=0))


def assert_matches_refit(X, y, options, seed=0, device=CPU):
    run = bootstrap(X, y, options, seed, device)
    responses = resampled_responses(design_of(X)[0], y, run.full, options, seed)
    expected, without_unbiased = refitted(X, responses, options)
    found = all_models(run).set_index("factors").drop(columns="rank").sort_index()
    pd.testing.assert_frame_equal(found, expected, rtol=1e-6, atol=1e-6)
    if options.criterion == "unbiased-min-p":
        assert run.biased_share == without_unbiased
