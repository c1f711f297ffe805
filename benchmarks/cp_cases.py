"""Designs for `cp-bootstrap`, and its resamples written out as ordinary responses."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import hadamard

from vitalfew.core.dataset import Dataset, Sample
from vitalfew.cp_bootstrap.full_model import FullModel
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.resamples import draw_scores

CRIME_IDENTIFIERS = 5  # state, county, community, name and fold


def screening_case(
    seed: int, jitter: float = 0.1, rows: int = 128, inputs: int = 92
) -> tuple[pd.DataFrame, np.ndarray]:
    """A two-level orthogonal design plus normal jitter. A sixth of the inputs have an effect.

    The default size is that of Cheng's supply-chain example, whose data is not public.
    """
    rng = np.random.default_rng(seed)
    X = hadamard(rows)[:, 1 : inputs + 1] + jitter * rng.normal(size=(rows, inputs))
    effects = np.zeros(inputs)
    active = rng.choice(inputs, inputs // 6, replace=False)
    effects[active] = rng.uniform(0.1, 2, len(active)) * rng.choice([-1, 1], len(active))
    return pd.DataFrame(X).add_prefix("x"), 10 + X @ effects + rng.normal(size=rows)


def crime_case(folder: Path) -> tuple[pd.DataFrame, np.ndarray]:
    """The 99 complete inputs of Communities and Crime, which are strongly correlated."""
    table = pd.read_csv(folder / "communities.csv", na_values="?")
    complete = table.iloc[:, CRIME_IDENTIFIERS:].dropna(axis=1)
    return complete.iloc[:, :-1], complete.iloc[:, -1].to_numpy()


def sample_of(X: pd.DataFrame, y: np.ndarray) -> Sample:
    return Dataset(X, pd.DataFrame({"y": y})).sample("y")


def resampled_responses(
    design: np.ndarray, y: np.ndarray, full: FullModel, options: CpOptions, seed: int
) -> np.ndarray:
    """(rows, samples): y, then responses that have the t-values and Cp of the resamples."""
    basis, triangle = np.linalg.qr(design)
    basis *= np.sign(np.diag(triangle))
    residuals = y - basis @ (basis.T @ y)
    fitted = basis @ draw_scores(full, options, seed)[1:].T * full.residual_sd
    return np.column_stack([y, fitted + residuals[:, None]])
