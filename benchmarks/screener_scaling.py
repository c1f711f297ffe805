"""How the time and memory of `Screener.fit` grow with the rows and with the inputs."""

import resource
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from benchmarks.table_cases import SIGNAL_CASES
from benchmarks.table_scoring import Score, print_table, screener

SIZES = [(5_000, 500), (50_000, 500), (5_000, 5_000)]


def measure(rows: int, inputs: int) -> dict[str, object]:
    (friedman,) = (case for case in SIGNAL_CASES if case.name == "friedman")
    cells = Score.of(screener, [replace(friedman, rows=rows, inputs=inputs)], 1).cells()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KiB
    return {
        "rows": rows,
        "inputs": inputs,
        "F1": cells["F1"],
        "CPU s": cells["CPU s"],
        "peak GiB": f"{peak:.2f}",
    }


def main() -> None:
    # One at a time, each in a fresh process, so that its peak memory is its own.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print_table(pool.map(measure, *zip(*SIZES, strict=True)))


if __name__ == "__main__":
    main()
