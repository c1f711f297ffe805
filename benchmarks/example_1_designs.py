"""How lucky the first design of Chang and Lee's example 1 was. It needs no R.

On 150 runs tgp ranks the inputs much as their least-squares slopes do, and slopes are cheap to
repeat on many designs.
"""

import numpy as np
from scipy.stats import qmc

from vitalfew.paper.published import EXAMPLES
from vitalfew.simulators.builtin import BUILTINS

DESIGNS = 2000
PAPER, MODEL = EXAMPLES["example-1"], BUILTINS["example-1"]
KEPT = np.array(PAPER.by_main_effect)
LEADERS, TOP = KEPT[:4], len(MODEL.active)  # Figure 1 starts with four true inputs


def slope_sizes(X: np.ndarray) -> np.ndarray:
    """For the paper's 30 inputs, from a design of all 100."""
    design = np.column_stack([np.ones(len(X)), X[:, KEPT - 1]])
    return np.abs(np.linalg.lstsq(design, MODEL.function(X))[0][1:])


def main() -> None:
    sampler = qmc.LatinHypercube(MODEL.n_inputs, rng=0)
    orders = np.array(
        [KEPT[np.argsort(-slope_sizes(sampler.random(PAPER.design_runs)))] for _ in range(DESIGNS)]
    )
    for places in len(LEADERS), TOP:
        found = np.isin(orders[:, :places], LEADERS).sum(axis=1)
        shares = ", ".join(f"{k}: {np.mean(found == k):.1%}" for k in range(len(LEADERS) + 1))
        print(f"Designs by how many of {LEADERS} are in the top {places}: {shares}")


if __name__ == "__main__":
    main()
