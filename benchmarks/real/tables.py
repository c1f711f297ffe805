"""`Screener` beside the lasso and OpenTURNS, on models in which every input does a little."""

import argparse
from collections.abc import Iterator

import pandas as pd
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from benchmarks.real.models import MODELS, ROWS
from benchmarks.real.peers import PEERS, answers
from benchmarks.real.scoring import index_error, score_screener
from benchmarks.table_scoring import FIRST_SEED, print_table, rate

CASES = {f"{name}:{rows}": (name, rows) for name, sizes in ROWS.items() for rows in sizes}


def trials(case: str, seeds: range) -> Iterator[dict[str, object]]:
    name, rows = CASES[case]
    model = MODELS[name]
    for seed in seeds:
        trial: dict[str, object] = {"case": case, "model": name}
        for peer, answer in answers(model, rows, seed).items():
            trial[peer] = index_error(answer.totals, model.truth(seed))
            trial[f"{peer} seconds"] = answer.seconds
        yield (
            trial
            | {"truth_error": model.truth_error(seed).sum()}
            | score_screener(model, rows, seed)
        )


def error_ratio(scores: pd.DataFrame) -> float:
    """The mean index error over that of the peer whose mean is lower."""
    return scores["error"].mean() / scores.reindex(columns=list(PEERS)).mean().min()


def number(value: float, form: str) -> str:
    return "" if pd.isna(value) else format(value, form)


def accuracy(scores: pd.DataFrame) -> dict[str, str]:
    mean = scores.mean(numeric_only=True)
    return {
        "index error": f"{mean['error']:.3f}",
        **{peer: number(mean.get(peer), ".3f") for peer in PEERS},
        "over the better peer's": f"{error_ratio(scores):.2f}",
        "truth's standard errors, summed": f"{mean['truth_error']:.3f}",
        "CPU s": f"{mean['seconds']:.2f}",
        "over OpenTURNS'": number(mean["seconds"] / mean.get("OpenTURNS seconds", pd.NA), ".2f"),
    }


def calibration(scores: pd.DataFrame) -> dict[str, str]:
    total = scores.sum(numeric_only=True)
    return {
        "intervals cover, 1% or more": f"{total['covered'] / total['important']:.1%}",
        "upper bounds hold, the others": f"{total['bounded'] / total['others']:.1%}",
        "stated less fresh R2": number(scores["r2_excess"].mean(), "+.3f"),
        "predictions covered": f"{scores['predictions_covered'].mean():.1%}",
        "any inert pick": rate(scores["inert_picks"] > 0),
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=[*ROWS, *CASES], metavar="MODEL[:ROWS]")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--held-out", action="store_true", help="add the models kept aside")
    options = parser.parse_args(arguments)
    named = options.cases or [name for name in ROWS if not MODELS[name].held_out]
    named += [name for name in ROWS if options.held_out and MODELS[name].held_out]
    cases = [case for case, (name, _) in CASES.items() if case in named or name in named]
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    by_case: dict[str, pd.DataFrame] = {}

    def rows() -> Iterator[dict[str, object]]:
        for case in cases:
            by_case[case] = pd.DataFrame(trials(case, seeds))
            yield {"case": case, **accuracy(by_case[case])}

    with threadpool_limits(1):
        print_table(rows())
    ratios = [error_ratio(scores) for scores in by_case.values()]
    print(f"\nIndex error over the better peer's, geometric mean: {gmean(ratios):.2f}")
    print(f"Behind in {sum(ratio > 1 for ratio in ratios)} of {len(ratios)} cases")
    print_table({"case": case, **calibration(scores)} for case, scores in by_case.items())
    by_model = pd.concat(by_case.values()).groupby("model", sort=False)
    print_table({"model": name, **calibration(scores)} for name, scores in by_model)


if __name__ == "__main__":
    main()
