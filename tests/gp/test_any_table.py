import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew import Screener

KINDS = {
    "uniform": lambda rng, n: rng.random(n),
    "skewed": lambda rng, n: rng.lognormal(0, 4, n),
    "long-tailed": lambda rng, n: rng.standard_cauchy(n),
    "rare": lambda rng, n: 1.0 * (rng.random(n) < 0.1),
    "integer": lambda rng, n: 1.0 * rng.integers(0, 3, n),
    "trend": lambda rng, n: 1.7e9 + np.arange(n),
    "mostly zero": lambda rng, n: rng.random(n) * (rng.random(n) < 0.2),
}


def random_table(seed):
    rng = np.random.default_rng(seed)
    n_rows, kinds = rng.choice([3, 6, 12, 25, 60]), rng.choice(list(KINDS), rng.integers(2, 8))
    X = pd.DataFrame(np.transpose([KINDS[kind](rng, n_rows) for kind in kinds])).add_prefix("x")
    y = [X.x0, X.x0 * X.x1, X.x0 + rng.normal(size=n_rows), X.pop("x1")][rng.integers(4)]
    for name in X:
        if rng.random() < 0.25:
            X[name] = X[name].mask(rng.random(n_rows) < rng.random())
        if rng.random() < 0.25:
            X[name] = pd.cut(X[name].rank().fillna(0), rng.integers(2, 9)).astype(str)
    return X, y


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
@given(st.integers(0, 10_000))
def test_any_small_table_gets_a_coherent_answer(seed):
    X, y = random_table(seed)
    screener = Screener(random_state=seed).fit(X, y)
    chosen = screener.results_[screener.results_.selected]
    assert screener.results_.input.tolist() == list(X)
    assert sorted(chosen["rank"]) == list(range(1, len(chosen) + 1))
    analysed = screener.results_.dropna(subset="rank")
    assert analysed.total.between(analysed.total_low, analysed.total_high).all()
    assert analysed[["first_order", "total"]].stack().between(0, 1).all()
    assert np.isfinite(analysed.evidence).all()
    assert np.isfinite(screener.predict(X, return_std=True)).all()
