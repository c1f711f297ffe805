"""The named cases: `Screener` beside DART and the lasso. Needs R with BART."""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
from joblib import Memory

from benchmarks.table_cases import NOISE_CASES, SIGNAL_CASES
from benchmarks.table_scoring import Score, dart, lasso, print_table, screener


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50, help="four times as many for noise")
    parser.add_argument("--lasso-seeds", type=int, default=10)
    parser.add_argument("--dart-seeds", type=int, default=10)
    parser.add_argument("--cache", help="a folder that keeps DART's answers and times")
    options = parser.parse_args()
    cached_dart = Memory(options.cache, verbose=0).cache(dart)
    scores: dict[str, dict[str, Score]] = {"gp": {}, "DART": {}, "LassoCV": {}}

    def rows() -> Iterator[dict[str, object]]:
        for case in SIGNAL_CASES + NOISE_CASES:
            runs = [("gp", screener, options.seeds * (1 if case.active else 4))]
            if case not in NOISE_CASES[1:]:
                runs += [("DART", cached_dart, options.dart_seeds)]
                runs += [("LassoCV", lasso, options.lasso_seeds)]
            for method, selector, n_seeds in runs:
                score = scores[method][case.name] = Score.of(selector, [case], n_seeds)
                size = f"{case.rows} x {case.inputs}"
                yield {"case": case.name, "size": size, "method": method, **score.cells()}

    print_table(rows())
    seconds = pd.DataFrame(scores).dropna().map(lambda score: score.trials["seconds"].mean())
    ratios = seconds["DART"] / seconds["gp"]
    ratios["geometric mean"] = np.exp(np.log(ratios).mean())
    print_table({"case": name, "DART's time over gp's": f"{r:.0f}"} for name, r in ratios.items())


if __name__ == "__main__":
    main()
