"""Whole studies on simulators with known answers, and the coverage of the check's bounds."""

import argparse
import time
from collections.abc import Iterator

import pandas as pd

from benchmarks import simulator_cases as cases
from benchmarks.simulator_coverage import SHAPES, Model, bound_coverage
from benchmarks.simulator_real import real_cells, reduced_cells
from benchmarks.table_scoring import FIRST_SEED, print_table

_SIZES = {"10 pairs": [10], "25 pairs": [25], "60 pairs": [60], "4 looks": [10, 20, 40, 80]}
_LARGE_INDEX = 0.15
_SPARSE = {
    "example-1": (cases.example(1), 70),
    "example-1-ample": (cases.example(1), 10_000),
    "example-2": (cases.example(2), 140),
    "example-1-slight": (cases.with_slight_effects(cases.example(1), 0.005), 80),
    "example-2-slight": (cases.with_slight_effects(cases.example(2), 0.005), 160),
    "product": (cases.hidden_product(0.3), 120),
    "cliff": (cases.CLIFF, 100),
    "corner": (cases.CORNER, 100),
    "friedman": (cases.NOISY_FRIEDMAN, 150),
    "coin": (cases.COIN, 200),
}
_REAL = ["gri", "long-tail", "longer-tail", "becker", "catalyst", "climate", "clinic", "net3"]


def sparse_cells(name: str, seeds: range) -> dict[str, object]:
    (case, budget), rows, start = _SPARSE[name], [], time.process_time()
    for seed in seeds:
        study, active = case.study(seed)
        (result,) = study.run(budget)
        selected, totals = set(result.selected), result.selection.set_index("input")["total"]
        rows.append(
            {
                "all found": active <= selected,
                "exact": active == selected,
                "false pick": bool(selected - active),
                "all large": (totals[list(active)] > _LARGE_INDEX).all(),
                "passed": result.details["check"]["verdict"] == "passed",
                "noise seen": bool(result.details["check"]["is_noisy"]),
                "runs": study.runs,
            }
        )
    table = pd.DataFrame(rows)
    return {
        "case": name,
        "budget": budget,
        "studies": len(table),
        **table.select_dtypes(bool).sum(),
        "runs, mean (most)": f"{table['runs'].mean():.0f} ({table['runs'].max()})",
        "CPU s": f"{(time.process_time() - start) / len(table):.1f}",
    }


def bound_rows(trials: int) -> Iterator[dict[str, object]]:
    for name, shape in SHAPES.items():
        for noise in (0, 0.02):
            row: dict[str, object] = {"discarded effect": name, "noise": f"{noise:.0%}"}
            for label, sizes in _SIZES.items():
                upper, lower = bound_coverage(Model(shape, 0.01, noise), sizes, trials, FIRST_SEED)
                row[label] = f"{100 * upper:.1f} / {100 * lower:.1f}"
            yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="studies for each case")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--trials", type=int, default=1000, help="checks for each coverage")
    parser.add_argument("--budget", type=int, default=150, help="for the real models")
    parser.add_argument("--cases", nargs="+", default=[*_REAL, "reduced", *_SPARSE, "coverage"])
    options = parser.parse_args()
    seeds, names = range(options.first_seed, options.first_seed + options.seeds), options.cases
    real = [name for name in names if name not in [*_SPARSE, "reduced", "coverage"]]
    print_table(real_cells(name, options.budget, seeds) for name in real)
    print_table(sparse_cells(name, seeds) for name in names if name in _SPARSE)
    if "reduced" in names:
        print_table([reduced_cells(300, seeds)])
    if "coverage" in names:
        print_table(bound_rows(options.trials))


if __name__ == "__main__":
    main()
