"""The speed of `cp-bootstrap` on the CPU. Needs R with leaps, and VITALFEW_DATA."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.cp_cases import crime_case, resampled_responses, screening_case
from vitalfew import CpBootstrap
from vitalfew.cp_bootstrap.bootstrap import run_bootstrap
from vitalfew.cp_bootstrap.device import CPU
from vitalfew.cp_bootstrap.full_model import fit_full_model
from vitalfew.cp_bootstrap.options import CpOptions

RESAMPLES = 5_000
DESIGNS = [(0.1, 101), (0.1, 102), (0.0, 104), (0.3, 106), (1.0, 107)]
CRIME_SEEDS = [101, 102]
TABLES = [
    ("body fat", "bodyfat.csv", "BodyFat"),
    ("bank", "bank_deom_reconstructed.csv", "DEOM"),
]


def fit_seconds(X: pd.DataFrame, y: np.ndarray, seed: int) -> float:
    """The median CPU time of three whole fits."""
    spent = []
    for _ in range(3):
        start = time.process_time()
        CpBootstrap(RESAMPLES, random_state=seed).fit(X, y)
        spent.append(time.process_time() - start)
    return float(np.median(spent))


def wins_by_qr(
    design: np.ndarray, responses: np.ndarray, rows: int, models: np.ndarray
) -> np.ndarray:
    """Step 2 by one QR and one matrix product over all resamples for each model."""
    width = design.shape[1]
    totals = np.square(responses).sum(axis=0)

    def rss(columns: np.ndarray) -> np.ndarray:
        projections = np.linalg.qr(columns).Q.T @ responses
        return totals - np.einsum("ij,ij->j", projections, projections)

    variance = rss(design) / (rows - width)
    best_cp, best_size = np.full((2, len(totals)), np.inf)
    winner = np.zeros(len(totals), dtype=int)
    for position, kept in enumerate(models):
        cp = rss(design[:, kept]) / variance + 2 * kept.sum() - rows
        size = np.where(cp <= kept.sum() + 1e-9, kept.sum(), np.inf)
        better = (size < best_size) | ((size == best_size) & (cp < best_cp))
        winner[better], best_cp[better], best_size[better] = position, cp[better], size[better]
    return np.bincount(winner, minlength=len(models))


def against_qr(folder: Path) -> None:
    print("| design | seed | promising models | fit, s | QR per model, s | speed-up | same wins |")
    print("|---|---|---|---|---|---|---|")
    cases = [(f"jitter {jitter}", seed, *screening_case(seed, jitter)) for jitter, seed in DESIGNS]
    cases += [("crime", seed, *crime_case(folder)) for seed in CRIME_SEEDS]
    options = CpOptions(RESAMPLES)
    for name, seed, X, y in cases:
        run = run_bootstrap(fit_full_model(X, y, "y"), options, seed, CPU)
        design = np.column_stack([np.ones(len(y)), X])
        responses = resampled_responses(design, y, run.full, options, seed)[:, 1:]
        # One QR of the design leaves the baseline a row for each column, and one more.
        basis = np.linalg.qr(np.column_stack([design, y])).Q
        design, responses = basis.T @ design, basis.T @ responses
        start = time.process_time()
        wins = wins_by_qr(design, responses, len(y), run.kept)
        baseline, ours = time.process_time() - start, fit_seconds(X, y, seed)
        print(
            f"| {name} | {seed} | {len(wins):,} | {ours:.2f} | {baseline:.1f} "
            f"| {baseline / ours:.1f}x | {'yes' if np.array_equal(wins, run.wins) else 'NO'} |"
        )


def against_leaps(folder: Path) -> None:
    print("| data | fit, s | leaps per resample, s | speed-up |\n|---|---|---|---|")
    for name, file, response in TABLES:
        X = pd.read_csv(folder / file)
        y = X.pop(response).to_numpy()
        script = Path(__file__).with_name("cp_leaps.R")
        command = ["Rscript", str(script), str(folder / file), response, str(RESAMPLES)]
        baseline, ours = float(subprocess.check_output(command)), fit_seconds(X, y, 101)
        print(f"| {name} | {ours:.3f} | {baseline:.1f} | {baseline / ours:.0f}x |")


def against_slides(folder: Path) -> None:
    print("| data | variance | promising models, mean (sd) | no unbiased model |")
    print("|---|---|---|---|")
    for name, file, response in TABLES:
        X = pd.read_csv(folder / file)
        y = X.pop(response).to_numpy()
        full = fit_full_model(X, y, response)
        for options in CpOptions(variance="mle"), CpOptions(variance="unbiased"):
            runs = [run_bootstrap(full, options, seed, CPU) for seed in range(100, 150)]
            counts = [len(run.cp) for run in runs]
            print(
                f"| {name} | {options.variance} | {np.mean(counts):.0f} ({np.std(counts):.0f}) "
                f"| {np.mean([run.biased_share for run in runs]):.0%} |"
            )


if __name__ == "__main__":
    for table in against_qr, against_leaps, against_slides:
        print()
        table(Path(os.environ["VITALFEW_DATA"]))
