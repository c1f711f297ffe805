"""Selectors to compare on tables, and their scores."""

import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV
from sklearn.preprocessing import scale

from benchmarks.table_cases import Case
from vitalfew import Screener

# (X, y, seed) -> the selected names and the CPU seconds
Selector = Callable[[pd.DataFrame, np.ndarray, int], tuple[set[str], float]]
FIRST_SEED = 1000  # development used seeds below it


def screener(X: pd.DataFrame, y: np.ndarray, seed: int) -> tuple[set[str], float]:
    start = time.process_time()
    selected = Screener(random_state=seed).fit(X, y).result_.selected
    return set(selected), time.process_time() - start


def lasso(X: pd.DataFrame, y: np.ndarray, seed: int) -> tuple[set[str], float]:
    start = time.process_time()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        coefficients = LassoCV(random_state=seed).fit(scale(X), y).coef_
    return set(X.columns[coefficients != 0]), time.process_time() - start


def dart(X: pd.DataFrame, y: np.ndarray, seed: int) -> tuple[set[str], float]:
    seconds, *selected = run_r("dart.R", X.assign(y=y), str(seed))
    return set(selected), float(seconds)


def run_r(script: str, table: pd.DataFrame, *arguments: str) -> list[str]:
    """The words that a script of this folder prints, given the table as a CSV file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        table.to_csv(path, index=False)
        command = ["Rscript", Path(__file__).with_name(script), path, *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()


@dataclass(frozen=True)
class Score:
    trials: pd.DataFrame  # a row per table: case, found, missed, false, seconds

    @classmethod
    def of(cls, selector: Selector, cases: Iterable[Case], n_seeds: int) -> Score:
        rows = []
        for case in cases:
            for seed in range(FIRST_SEED, FIRST_SEED + n_seeds):
                X, y, active = case.table(seed)
                selected, seconds = selector(X, y, seed)
                counts = map(len, (selected & active, active - selected, selected - active))
                rows.append([case.name, *counts, seconds])
        return cls(pd.DataFrame(rows, columns=["case", "found", "missed", "false", "seconds"]))

    @property
    def f1(self) -> pd.Series:
        """For each table; missing where there is nothing to find."""
        found, missed, false = (self.trials[count] for count in ("found", "missed", "false"))
        return (2 * found / (2 * found + missed + false)).where(found + missed > 0)

    def cells(self) -> dict[str, str]:
        trials = self.trials
        return {
            "F1": "" if self.f1.isna().all() else f"{self.f1.mean():.3f}",
            "exact": f"{(trials['missed'] + trials['false'] == 0).sum()} of {len(trials)}",
            "any false pick": rate(trials["false"] > 0),
            "false picks": f"{trials['false'].mean():.2f}",
            "CPU s": f"{trials['seconds'].mean():.2f}",
        }


def rate(events: pd.Series) -> str:
    """A percentage with its exact 95% interval."""
    low, high = binomtest(int(events.sum()), len(events)).proportion_ci()
    return f"{events.mean():.1%} ({100 * low:.1f} to {100 * high:.1f})"


def print_table(rows: Iterable[dict[str, object]]) -> None:
    """Markdown, each row as soon as it is known."""
    for position, row in enumerate(rows):
        if position == 0:
            print("\n|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        print("|", " | ".join(map(str, row.values())), "|", flush=True)
