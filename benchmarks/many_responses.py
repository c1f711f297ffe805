"""Whether the false-alarm rate holds for the whole answer to a table of many responses."""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.real.models import MODELS
from benchmarks.table_scoring import FIRST_SEED, print_table, rate
from vitalfew import Screener
from vitalfew.gp.options import GpOptions

# seed -> the inputs, the responses as columns, and the inputs that affect no response
Tables = Callable[[int], tuple[pd.DataFrame, np.ndarray, set[str]]]


def noisy_lines(seed: int) -> tuple[pd.DataFrame, np.ndarray, set[str]]:
    """Each of 20 responses follows two of five inputs, with noise of its own. 25 more are inert."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((60, 30))).add_prefix("x")
    first, second = (X.to_numpy()[:, (np.arange(20) + shift) % 5] for shift in (0, 1))
    return X, 2 * first + second + rng.normal(0, 0.2, first.shape), set(X.columns[5:])


def hourly_pressures(seed: int) -> tuple[pd.DataFrame, np.ndarray, set[str]]:
    """Net3's 24 hours as separate responses. Few of its inputs are inert, so 100 more are added."""
    X, Y = MODELS["net3"].table(200, seed)
    inert = pd.DataFrame(np.random.default_rng(seed).random((len(X), 100))).add_prefix("inert")
    return X.join(inert), Y, set(inert)


def cells(tables: Tables, n_seeds: int, is_shared: bool) -> dict[str, object]:
    rows = []
    for seed in range(FIRST_SEED, FIRST_SEED + n_seeds):
        X, Y, inert = tables(seed)
        options = GpOptions().for_one_of(Y.shape[1] if is_shared else 1)
        screener = Screener(options.false_alarm_rate, random_state=seed)
        picks = [set(screener.fit(X, y).result_.selected) for y in Y.T]
        true_picks = np.mean([len(picked - inert) for picked in picks])
        rows.append({"false": bool(inert & set().union(*picks)), "true": true_picks})
    table = pd.DataFrame(rows)
    return {
        "case": tables.__name__.replace("_", " "),
        "tables": n_seeds,
        "5% for": "all responses" if is_shared else "each response",
        "any inert pick": rate(table["false"]),
        "other picks per response": f"{table['true'].mean():.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50, help="a fifth as many for Net3")
    seeds = parser.parse_args().seeds
    print_table(
        cells(tables, count, is_shared)
        for tables, count in [(noisy_lines, seeds), (hourly_pressures, seeds // 5)]
        for is_shared in (True, False)
    )


if __name__ == "__main__":
    main()
