"""How often the true inputs of an example pass the BART screen, over many first designs."""

import numpy as np
import pandas as pd

from vitalfew.chang_lee.encode import as_problems
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import aggregate, count_splits
from vitalfew.core.dataset import Dataset
from vitalfew.core.seeds import derive_seed
from vitalfew.inputs.definition import Input
from vitalfew.inputs.design import latin_hypercube
from vitalfew.inputs.space import Space
from vitalfew.paper.published import EXAMPLES
from vitalfew.simulators.builtin import BUILTINS


def screen_new_design(example: str, options: ChangLeeOptions, seed: int) -> dict[str, bool]:
    """For each true input, whether the screen keeps it on a design of the paper's size."""
    builtin = BUILTINS[example]
    space = Space([Input(f"x{j + 1}", lower=0, upper=1) for j in range(builtin.n_inputs)])
    points = latin_hypercube(space, EXAMPLES[example].design_runs, seed)
    responses = pd.DataFrame({"y": builtin.function(points.to_numpy())})
    problem = as_problems(Dataset(points, responses), space)["y"]
    seeds = [derive_seed(seed, "bart", run) for run in range(options.bart_runs)]
    counts = np.array([count_splits(problem, options, each) for each in seeds])
    kept = aggregate(problem, counts, options).kept
    return {space.names[j]: space.names[j] in kept for j in builtin.active}


def survival_table(screens: dict[str, list[dict[str, bool]]]) -> pd.DataFrame:
    """By example: in how many designs all the true inputs were kept, and then each of them."""
    rows = []
    for example, designs in screens.items():
        kept = pd.DataFrame(designs)
        counts = {"all": kept.all(axis=1).sum(), **kept.sum().to_dict()}
        rows += [(example, name, count, len(designs)) for name, count in counts.items()]
    return pd.DataFrame(rows, columns=["example", "input", "kept", "designs"])
