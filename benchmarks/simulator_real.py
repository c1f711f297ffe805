"""Studies of real simulators and long tails, each beside `Screener` on a plain design."""

import time
from collections.abc import Iterable

import numpy as np
import pandas as pd

from benchmarks.real.model import Model
from benchmarks.real.models import MODELS
from benchmarks.real.scoring import index_error, score_indices
from benchmarks.real.simulated import Noisy
from benchmarks.simulator_driver import Study
from vitalfew import Screener
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space

_LEADING = 18


def study_of(model: Model, seed: int, varying: Iterable[str] | None = None) -> Study:
    """Inputs that are not `varying` stay at their medians."""
    names = list(model.inputs if varying is None else varying)
    medians = model.frame(np.full((1, len(model.inputs)), 0.5))

    def simulator(points: pd.DataFrame, rng: np.random.Generator) -> dict[str, np.ndarray]:
        full = points.reindex(columns=medians.columns).fillna(medians.iloc[0])
        if not isinstance(model, Noisy):
            return {"y": model.run(full.to_numpy(), seed)}
        run = model.function(seed)
        return {"y": np.array([run(x, int(rng.integers(2**31))) for x in full.to_dict("records")])}

    return Study(simulator, Space([Input(name, **model.inputs[name]) for name in names]), seed)


def score_study(model: Model, budget: int, seed: int) -> dict[str, float]:
    start = time.process_time()
    (result,) = study_of(model, seed).run(budget)
    seconds, truth = time.process_time() - start, model.truth(seed)
    plain = Screener(random_state=seed).fit(*model.table(budget, seed)).results_
    return vars(score_indices(result.selection, truth)) | {
        "plain": score_indices(plain, truth).error,
        "bound": result.details["check"]["upper_bound"],
        "truth": model.left_out(result.selected, seed),
        "selected": len(result.selected),
        "inert_picks": len({*result.selected} & {*model.inert(seed)}),
        "seconds": seconds,
    }


def real_cells(name: str, budget: int, seeds: range) -> dict[str, object]:
    table = pd.DataFrame([score_study(MODELS[name], budget, seed) for seed in seeds])
    median, mean = table.median(), table.mean()
    return {
        "model": name,
        "runs": budget,
        "selected": f"{median.selected:.0f}",
        "true share": f"{median.truth:.2%}",
        "bound": f"{median.bound:.2%}",
        "bound true": f"{(table.bound >= table.truth).sum()} of {len(table)}",
        "bound / allowed": f"{(table.bound / (2.5 * table.truth + 0.01)).median():.2f}",
        "index error": f"{mean.error:.3f}",
        "plain design": f"{mean.plain:.3f}",
        "intervals cover": f"{mean.covered / mean.important:.0%}",
        "inert picks": f"{(table.inert_picks > 0).sum()} of {len(table)}",
        "CPU s": f"{mean.seconds:.1f}",
    }


def reduced_cells(budget: int, seeds: range) -> dict[str, object]:
    """GRI's leading inputs alone. The truth is that of the whole model's polynomial in them."""
    model, runs, errors, sums = MODELS["gri"], [], [], []
    leading = model.truth(0).nlargest(_LEADING).index
    truth = model.truth(0)[leading] / (1 - model.left_out(leading, 0))
    for seed in seeds:
        study = study_of(model, seed, leading)
        totals = study.run(budget)[0].selection.set_index("input")["total"]
        runs.append(study.runs)
        errors.append((totals - truth).abs().max())
        sums.append(index_error(totals, truth))
    return {
        "case": f"GRI's leading {_LEADING}",
        "budget": budget,
        "runs, mean (most)": f"{np.mean(runs):.0f} ({max(runs)})",
        "every total within 0.01": f"{np.sum(np.array(errors) <= 0.01)} of {len(errors)}",
        "largest error": f"{max(errors):.4f}",
        "index error": f"{np.mean(sums):.3f}",
    }
