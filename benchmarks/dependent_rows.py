"""False picks and R2 where the rows are not independent."""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.table_cases import Rng
from benchmarks.table_scoring import FIRST_SEED, print_table, rate
from vitalfew import Screener

# Inputs and noise that have nothing to do with each other, but share a structure.
Rows = Callable[[Rng], tuple[np.ndarray, np.ndarray]]


def sites(n_sites: int, rows_each: int) -> Rows:
    def draw(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
        site = rng.permutation(np.repeat(np.arange(n_sites), rows_each))
        X = np.hstack([rng.random((len(site), 10)), rng.random((n_sites, 10))[site]])
        X[:, -2:] = X[:, -2:] > 0.5
        return X, 0.8 * rng.normal(size=n_sites)[site] + 0.6 * rng.normal(size=len(site))

    return draw


def replicates(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
    point, number = np.divmod(np.arange(120), 4)
    X = np.column_stack([rng.random((30, 20))[point], number])
    return X, rng.normal(size=30)[point] + 0.2 * rng.normal(size=120)


def pairs(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
    """Half of the rows repeat an earlier one in 12 inputs, and in the noise exactly."""
    X, noise = rng.random((120, 40)), rng.normal(size=60)
    X[60:, :12] = X[:60, :12]
    return X, np.tile(noise, 2)


def series(n_rows: int, autocorrelation: float) -> Rows:
    def draw(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
        values = lfilter([1], [1, -autocorrelation], rng.normal(size=(21, n_rows + 50)))[:, 50:]
        values /= values.std(axis=1, keepdims=True)
        return values[1:].T / 12**0.5, values[0]

    return draw


STRUCTURES: dict[str, Rows] = {
    "12 sites of 10 rows": sites(12, 10),
    "30 sites of 5 rows": sites(30, 5),
    "30 points, 4 replicates": replicates,
    "60 pairs": pairs,
    "100 rows, autocorrelation 0.9": series(100, 0.9),
    "100 rows, random walks": series(100, 1.0),
    "150 rows, autocorrelation 0.6": series(150, 0.6),
}
LONG_STRUCTURES: dict[str, Rows] = {
    "20 sites of 50 rows": sites(20, 50),
    "1,000 rows, autocorrelation 0.95": series(1000, 0.95),
}


def trial(rows: Rows, effect: float, seed: int) -> dict[str, float]:
    """The first input has the effect, in standard deviations of the noise."""
    X, noise = rows(np.random.default_rng([seed, round(effect)]))
    result = Screener(random_state=seed).fit(X, noise + effect * 12**0.5 * X[:, 0]).result_
    return {
        "false": bool(set(result.selected) - ({"x0"} if effect else set())),
        "found": "x0" in result.selected,
        "R2": result.explained,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100, help="a fifth as many for long tables")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    options = parser.parse_args()

    def table() -> Iterator[dict[str, object]]:
        for name, rows in (STRUCTURES | LONG_STRUCTURES).items():
            count = options.seeds // (5 if name in LONG_STRUCTURES else 1)
            seeds = range(options.first_seed, options.first_seed + count)
            noise = pd.DataFrame(trial(rows, 0, seed) for seed in seeds)
            signal = pd.DataFrame(trial(rows, 1, seed) for seed in seeds[: count // 2])
            yield {
                "rows": name,
                "noise alone: any pick": rate(noise["false"]),
                "R2 (truly 0)": f"{noise['R2'].mean():.2f}",
                "one effect: any false pick": rate(signal["false"]),
                "found": f"{signal['found'].mean():.0%}",
                "R2 (truly 0.5)": f"{signal['R2'].mean():.2f}",
            }

    print_table(table())


if __name__ == "__main__":
    main()
