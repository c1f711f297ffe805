"""`Screener` on problems unlike the named cases, and the accuracy of its indices."""

import argparse

import numpy as np
import pandas as pd

from benchmarks.other_cases import OTHER_CASES
from benchmarks.table_cases import SIGNAL_CASES, Case, paper_example
from benchmarks.table_scoring import FIRST_SEED, Score, print_table, rate, screener
from vitalfew import Screener


def index_errors(case: Case, n_seeds: int) -> dict[str, object]:
    """Against Jansen's estimator on the function itself, with the same noise in both runs."""
    rng, width = np.random.default_rng(0), max(case.active) + 1
    a, b = (case.draw(rng, 200_000, width).T for _ in range(2))
    at_a, truth = case.respond(a, np.random.default_rng(0)), {}
    for j in case.active:
        mixed = a.copy()
        mixed[j] = b[j]
        change = case.respond(mixed, np.random.default_rng(0)) - at_a
        truth[f"x{j}"] = np.mean(change**2) / 2 / np.var(at_a)

    errors, covered, totals = [], [], pd.Series(truth)
    for seed in range(FIRST_SEED, FIRST_SEED + n_seeds):
        X, y, _ = case.table(seed)
        found = Screener(random_state=seed).fit(X, y).results_.set_index("input").loc[totals.index]
        errors.append((found["total"].fillna(0) - totals).abs().max())
        covered += list(totals.between(found["total_low"], found["total_high"]))
    return {
        "case": f"{case.name}, {case.rows} rows",
        "largest error of a total index: median": f"{np.median(errors):.3f}",
        "worst": f"{max(errors):.3f}",
        "95% intervals that cover": f"{np.mean(covered):.0%}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    n_seeds = parser.parse_args().seeds
    by_name = {case.name: case for case in SIGNAL_CASES}
    exact = [paper_example("example-1", 150), by_name["ishigami"], by_name["friedman"]]
    print_table(index_errors(case, n_seeds) for case in exact)

    fewer_rows = [paper_example("example-1", 60), paper_example("example-2", 120)]
    scores = [(case, Score.of(screener, [case], 5 * n_seeds)) for case in fewer_rows]
    scores += [(case, Score.of(screener, [case], n_seeds)) for case in OTHER_CASES]
    print_table(
        {"case": case.name, "size": f"{case.rows} x {case.inputs}", **score.cells()}
        for case, score in scores
    )
    false = pd.concat([score.trials["false"] > 0 for _, score in scores])
    print(f"\nAny false pick, over all {len(false)} tables: {rate(false)}")


if __name__ == "__main__":
    main()
