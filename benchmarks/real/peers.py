"""The usual tools' total indices for a table, with their CPU times."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import openturns as ot
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, MultiTaskLassoCV
from sklearn.preprocessing import scale

from benchmarks.real.cache import cached
from benchmarks.real.model import Model

CHAOS_DEGREE = 3


@dataclass(frozen=True)
class Answer:
    totals: pd.Series
    seconds: float


def lasso(unit: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each input's share of the squared coefficients, summed over a series' positions."""
    regression = LassoCV() if y.ndim == 1 else MultiTaskLassoCV(alphas=30, eps=1e-2)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        coefficients = regression.fit(scale(unit), y).coef_
    return shares(np.sum(np.atleast_2d(coefficients) ** 2, axis=0))


def sparse_chaos(unit: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Legendre terms chosen by LARS and corrected leave-one-out (Blatman and Sudret 2011).

    The candidates are the hyperbolic set with q = 0.5, which at this degree has no products.
    They are listed here, since OpenTURNS takes gigabytes to enumerate them for hundreds of inputs.
    """
    ot.TBB.Disable()
    inputs = unit.shape[1]
    powers = [np.zeros((1, inputs), dtype=int)]
    powers += [degree * np.eye(inputs, dtype=int) for degree in range(1, CHAOS_DEGREE + 1)]
    terms = np.vstack(powers)
    family = ot.OrthogonalProductPolynomialFactory([ot.LegendreFactory()] * inputs)
    basis = [family.build(ot.Indices(term.tolist())) for term in terms]
    selection = ot.LeastSquaresMetaModelSelection(
        2 * unit - 1, y[:, None], basis, range(len(basis)), ot.LARS(), ot.CorrectedLeaveOneOut()
    )
    selection.run()
    return shares(np.array(selection.getCoefficients()) ** 2 @ (terms > 0))


def shares(variances: np.ndarray) -> np.ndarray:
    return variances / (variances.sum() or 1)


PEERS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "lasso": lasso,
    "OpenTURNS": sparse_chaos,
}


def answers(model: Model, rows: int, seed: int) -> dict[str, Answer]:
    """Each peer's answer on `model.table`.

    The peers are told the inputs' distributions and, as their shares sum to one, the noise's share.
    """

    def answer(peer: str) -> tuple[np.ndarray, float]:
        X, y = model.table(rows, seed)
        unit = model.quantiles(X)
        start = time.process_time()
        return PEERS[peer](unit, y), time.process_time() - start

    found = {}
    for peer in ["lasso"] if model.is_series else PEERS:
        totals, seconds = cached(f"peers/{model.name}/{peer}-{rows}-{seed}", partial(answer, peer))
        found[peer] = Answer(model.by_input(totals * model.signal_share), seconds)
    return found
