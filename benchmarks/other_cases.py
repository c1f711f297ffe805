"""Problems unlike the named cases, some of them chosen because they are hard."""

import numpy as np
import pandas as pd

from benchmarks.table_cases import Case, Rng, first, friedman, noise, uniform


def borehole(x: np.ndarray, rng: Rng) -> np.ndarray:
    """With its two faintest inputs fixed. The next, the lower aquifer's flow, is barely there."""
    low = np.array([0.05, 990, 63.1, 700, 1120, 9855])[:, None]
    high = np.array([0.15, 1110, 116, 820, 1680, 12045])[:, None]
    radius, upper_head, lower_flow, lower_head, length, conductivity = low + (high - low) * x[:6]
    log_ratio, upper_flow = np.log(25_000 / radius), 89_000
    drag = 2 * length * upper_flow / (log_ratio * radius**2 * conductivity)
    head = 2 * np.pi * upper_flow * (upper_head - lower_head)
    return head / (log_ratio * (1 + drag + upper_flow / lower_flow))


def sobol_g(x: np.ndarray, rng: Rng) -> np.ndarray:
    a = np.array([0, 0.5, 1, 2, 4])[:, None]
    return np.prod((np.abs(4 * x[:5] - 2) + a) / (1 + a), axis=0)


def chained(rng: Rng, rows: int, inputs: int) -> np.ndarray:
    values = rng.normal(size=(rows, inputs))
    for j in range(1, inputs):
        values[:, j] = 0.9 * values[:, j - 1] + np.sqrt(1 - 0.9**2) * values[:, j]
    return values


def mixed(x: np.ndarray, rng: Rng) -> np.ndarray:
    by_level = np.array([0, 1.5, -1, 0.5, 2])[(5 * x[1]).astype(int)]
    return (
        3 * x[2] * (x[0] > 0.5) + by_level + np.floor(4 * x[3]) / 2 + 3 * x[4] + noise(x, rng, 0.3)
    )


def as_mixed_columns(X: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    """Every fifth column has 2 levels, 5 levels, its own values, 4 integers, or gaps."""
    kinds = [
        lambda column: (column > 0.5).astype(str).astype("category"),
        lambda column: (5 * column).map(lambda value: "abcde"[int(value)]).astype("category"),
        lambda column: column,
        lambda column: np.floor(4 * column),
        lambda column: column.mask(rng.random(len(column)) < 0.2),
    ]
    return pd.DataFrame({name: kinds[j % 5](X[name]) for j, name in enumerate(X)})


def one_wild_value(x: np.ndarray, rng: Rng) -> np.ndarray:
    y = friedman(x, rng)
    y[0] *= 1000
    return y


def logistic(x: np.ndarray, rng: Rng) -> np.ndarray:
    return 6 * x[0] - 6 * x[1] + 4 * np.abs(2 * x[2] - 1) + rng.logistic(size=x.shape[1]) > 3


def normal(rng: Rng, rows: int, inputs: int) -> np.ndarray:
    return rng.normal(size=(rows, inputs))


def log_normal(rng: Rng, rows: int, inputs: int) -> np.ndarray:
    return rng.lognormal(0, 1.5, (rows, inputs))


def rare_flags(rng: Rng, rows: int, inputs: int) -> np.ndarray:
    return 1.0 * (rng.random((rows, inputs)) < 0.05)


# fmt: off
OTHER_CASES = [
    Case("borehole", 60, 100, first(6), borehole),
    Case("sobol-g", 200, 100, first(5), sobol_g),
    Case("ten-linear", 100, 200, first(10), lambda x, r: x[:10].sum(0) + noise(x, r, 0.3)),
    Case("steps", 150, 100, first(4),
         lambda x, r: 2 * (x[0] > 0.3) * (x[1] > 0.5) + (x[2] > 0.8) + (np.abs(x[3] - 0.5) < 0.15)),
    Case("six-periods", 150, 100, first(2),
         lambda x, r: np.sin(12 * np.pi * x[0]) + x[1] + noise(x, r, 0.2)),
    Case("minimum", 150, 100, first(5), lambda x, r: x[:5].min(0)),
    Case("peak", 200, 100, first(3), lambda x, r: np.exp(-20 * ((x[:3] - 0.4) ** 2).sum(0))),
    Case("ridge-wave", 200, 100, first(3), lambda x, r: np.sin(2 * np.pi * (x[0] + x[1])) + x[2]),
    Case("product-of-three", 200, 100, first(4),
         lambda x, r: 3 * x[:3].prod(0) + x[3], uniform(-1, 1)),
    Case("chained-0.9", 200, 200, (10, 50, 90, 130),
         lambda x, r: x[10] + np.sin(2 * x[50]) + x[90] * np.tanh(x[130]) + noise(x, r, 0.5),
         chained),
    Case("log-normal-inputs", 150, 100, first(4),
         lambda x, r: np.log(x[0]) + np.sqrt(x[1]) + 3 * x[2] / (x[2] + x[3]) + noise(x, r, 0.3),
         log_normal),
    Case("mixed-columns", 200, 100, first(5), mixed, disguise=as_mixed_columns),
    Case("rare-flags", 200, 100, first(3),
         lambda x, r: 4 * x[:3].sum(0) + r.standard_t(4, x.shape[1]), rare_flags),
    Case("0/1-response", 400, 100, first(3), logistic),
    Case("counts", 200, 100, first(3), lambda x, r: r.poisson(np.exp(0.6 * x[:3].sum(0))), normal),
    Case("growing-noise", 200, 100, first(2),
         lambda x, r: 3 * x[0] + 2 * x[1] + 2 * x[0] ** 2 * noise(x, r)),
    Case("one-wild-value", 150, 100, first(5), one_wild_value),
    Case("30-rows", 30, 40, first(3),
         lambda x, r: 3 * x[0] + 2 * x[1] ** 2 - 2 * x[2] + noise(x, r, 0.2)),
    Case("faint-in-3000-rows", 3000, 100, first(5),
         lambda x, r: 5 * x[0] + 0.5 * x[1] + 0.25 * np.sin(7 * x[2])
         + 2.5 * (x[3] - 0.5) * (x[4] - 0.5) + noise(x, r)),
    Case("product-of-four", 200, 100, first(5),
         lambda x, r: 5 * x[:4].prod(0) + x[4], uniform(-1, 1)),
    Case("checkerboard", 200, 100, first(2),
         lambda x, r: np.sin(4 * np.pi * x[0]) * np.sin(4 * np.pi * x[1])),
    Case("twenty-periods", 200, 100, first(2), lambda x, r: np.sin(40 * np.pi * x[0]) + 2 * x[1]),
]
# fmt: on
