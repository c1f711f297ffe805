"""Stand-ins for Cheng's two unpublished data sets: the same shapes, and made-up effects."""

from pathlib import Path

import numpy as np

from vitalfew.inputs.definition import Input
from vitalfew.inputs.design import orthogonal
from vitalfew.inputs.space import Space
from vitalfew.tables.write import write_csv

SHAPES = {"synthetic-fire-rescue.csv": (32, 19), "synthetic-ericsson.csv": (128, 92)}


def write_synthetic(path: Path) -> None:
    """A two-level orthogonal design with unit noise, whose effects fall off geometrically."""
    runs, factors = SHAPES[path.name]
    rng = np.random.default_rng(runs)
    space = Space([Input(f"x{number}", lower=-1, upper=1) for number in range(1, factors + 1)])
    design = orthogonal(space, runs)
    effects = np.geomspace(2, 0.005, factors) * rng.choice([-1, 1], factors)
    write_csv(path, design.assign(y=(10 + design @ effects + rng.normal(size=runs)).round(4)))
