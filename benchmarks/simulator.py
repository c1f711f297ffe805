"""Adaptive studies on simulators with known answers, and the coverage of the check."""

import argparse
import time
from collections.abc import Iterator

import pandas as pd

from benchmarks.simulator_cases import (
    NOISY_FRIEDMAN,
    Case,
    example,
    hidden_product,
    with_slight_effects,
)
from benchmarks.simulator_coverage import RARE, SHAPES, Model, bound_coverage, statement_coverage
from benchmarks.table_scoring import FIRST_SEED, print_table

_SIZES = {"10 pairs": [10], "20 pairs": [20], "60 pairs": [60], "4 looks": [10, 20, 40, 80]}


def study_cells(case: Case, budget: int, n_seeds: int) -> dict[str, object]:
    rows, start = [], time.process_time()
    for seed in range(FIRST_SEED, FIRST_SEED + n_seeds):
        study, active = case.study(seed)
        (result,) = study.run(budget)
        selected, verdict = set(result.selected), result.details["check"]["verdict"]
        rows.append(
            {
                "all found": active <= selected,
                "exact": active == selected,
                "exact and passed": active == selected and verdict == "passed",
                "runs": study.runs,
                "batches": len(study.batches),
            }
        )
    table = pd.DataFrame(rows)
    return {
        **{name: f"{table[name].sum()} of {n_seeds}" for name in table.select_dtypes(bool)},
        "runs, mean (most)": f"{table['runs'].mean():.0f} ({table['runs'].max()})",
        "most batches": table["batches"].max(),
        "CPU s": f"{(time.process_time() - start) / n_seeds:.1f}",
    }


def study_rows(n_seeds: int) -> Iterator[dict[str, object]]:
    for name, case, budgets in [
        ("Example 1", example(1), [80, 120, 10_000]),
        ("Example 2", example(2), [160, 200]),
        ("Example 1, slight effects", with_slight_effects(example(1), 0.005), [80]),
        ("Example 2, slight effects", with_slight_effects(example(2), 0.005), [160]),
        ("Hidden product of four", hidden_product(0.3), [120]),
        ("Friedman, noise sd 1", NOISY_FRIEDMAN, [150]),
    ]:
        for budget in budgets:
            yield {"case": name, "budget": budget, **study_cells(case, budget, n_seeds)}


def bound_rows(trials: int) -> Iterator[dict[str, object]]:
    for name, shape in SHAPES.items():
        for noise in (0, 0.02):
            row: dict[str, object] = {"discarded effect": name, "noise": f"{noise:.0%}"}
            for label, sizes in _SIZES.items():
                upper, lower = bound_coverage(Model(shape, 0.01, noise), sizes, trials, FIRST_SEED)
                row[label] = f"{100 * upper:.1f} / {100 * lower:.1f}"
            yield row


def rare_rows(trials: int) -> Iterator[dict[str, object]]:
    sizes = {**_SIZES, "100 pairs": [100]}
    for noise in (0, 0.02):
        model = Model(RARE, 0.05, noise)
        free = {k: statement_coverage(model, n, trials, FIRST_SEED) for k, n in sizes.items()}
        bound = {k: bound_coverage(model, n, trials, FIRST_SEED)[0] for k, n in sizes.items()}
        for name, rates in [("assumption-free", free), ("upper bound", bound)]:
            cells = {label: f"{100 * rate:.1f}" for label, rate in rates.items()}
            yield {"effect in 2% of the space": name, "noise": f"{noise:.0%}", **cells}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="studies for each case")
    parser.add_argument("--trials", type=int, default=1000, help="checks for each coverage")
    options = parser.parse_args()
    print_table(study_rows(options.seeds))
    print_table(bound_rows(options.trials))
    print_table(rare_rows(options.trials))


if __name__ == "__main__":
    main()
