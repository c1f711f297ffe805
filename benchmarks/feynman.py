"""`Screener` on the 100 Feynman formulas, beside what knowing each effect's shape would allow."""

import argparse
from collections.abc import Iterator

import numpy as np
from scipy.stats import norm

from benchmarks.feynman_cases import feynman_cases
from benchmarks.table_cases import Case
from benchmarks.table_scoring import FIRST_SEED, Score, print_table, screener
from vitalfew.gp.options import GpOptions

SETTINGS = [(500, np.inf), (500, 1), (125, np.inf)]  # rows, signal-to-noise ratio


def oracle_f1(noise_free: Case, signal_to_noise: float, rng: np.random.Generator) -> float:
    """The mean F1 of a two-sided z-test for each input that knows the rest of the formula.

    It tests the exact shape of the input's whole effect, at the default false-alarm rate.
    """
    rate, n_active, rows = GpOptions.false_alarm_rate, len(noise_free.active), noise_free.rows
    threshold, scores = norm.isf(rate / 2 / (noise_free.inputs - n_active)), []
    for _ in range(20):
        x = noise_free.draw(rng, rows, noise_free.inputs).T[:n_active]
        y, strengths = noise_free.respond(x, rng), []
        for j in range(n_active):
            varied = x.repeat(32, axis=1)
            varied[j] = np.tile(np.quantile(x[j], (np.arange(32) + 0.5) / 32), rows)
            effect = y - noise_free.respond(varied, rng).reshape(rows, 32).mean(axis=1)
            strengths.append(np.linalg.norm(effect) / y.std() * np.sqrt(signal_to_noise))
        found = (np.abs(strengths + rng.normal(size=(100, n_active))) > threshold).sum(axis=1)
        scores.append(2 * found / (found + n_active + (rng.random(100) < rate)))
    return float(np.mean(scores))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="for each formula")
    n_seeds, rng = parser.parse_args().seeds, np.random.default_rng(FIRST_SEED)

    def rows() -> Iterator[dict[str, object]]:
        for n_rows, ratio in SETTINGS:
            score, oracle = Score.of(screener, feynman_cases(n_rows, ratio), n_seeds), ""
            if np.isfinite(ratio):
                bounds = [oracle_f1(case, ratio, rng) for case in feynman_cases(n_rows, np.inf)]
                oracle = f"{np.mean(bounds):.3f}"
            worst = score.f1.groupby(score.trials["case"]).mean().nsmallest(4)
            yield {
                "rows": n_rows,
                "SNR": ratio,
                **score.cells(),
                "oracle F1": oracle,
                "worst": ", ".join(f"{name} ({f1:.2f})" for name, f1 in worst[worst < 1].items()),
            }

    print_table(rows())


if __name__ == "__main__":
    main()
