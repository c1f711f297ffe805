"""Each feature from Python, from the command line and from Snakemake, at two sizes."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.table_scoring import print_table
from benchmarks.workflow import VITALFEW, seconds
from vitalfew.bundle import SNAKEFILE

READ = """
import pandas as pd, vitalfew
table = pd.read_csv("table.csv")
X, Y = table.filter(regex="^x"), table.filter(regex="^y")
"""
MODEL = """
import math
def model(x):
    return sum(math.sin(2 * v) / rank for rank, v in enumerate(x.values(), 1)) + x["x1"] * x["x4"]
"""


@dataclass(frozen=True)
class Work:
    name: str
    study: dict
    files: dict[str, str]
    library: str  # a program that does the same, but writes no report


def table(rows: int, inputs: int, responses: int = 1) -> dict[str, str]:
    rng = np.random.default_rng(rows)
    X, along = rng.random((rows, inputs)), np.linspace(1, 2, responses)
    Y = np.exp(X[:, [2]] * along) + 2 * X[:, [5]] * X[:, [9]] + np.cos(4 * X[:, [11]] + along)
    Y += rng.normal(0, 0.1, (rows, 1))
    frame = pd.DataFrame(X).add_prefix("x").join(pd.DataFrame(Y).add_prefix("y_"))
    return {"table.csv": frame.to_csv(index=False)}


def works(scale: int) -> Iterator[Work]:
    rows, inputs, one = 100 * scale, 30 * scale, {"path": "table.csv", "responses": ["y_*"]}
    each = READ + "[vitalfew.{}(random_state=0).fit(X, Y[name]) for name in Y]"
    yield Work(
        f"gp, {rows} x {inputs}", {"table": one}, table(rows, inputs), each.format("Screener")
    )
    yield Work(
        f"cp-bootstrap, {2 * rows} x {inputs}",
        {"table": one, "methods": ["cp-bootstrap"]},
        table(2 * rows, inputs),
        each.format("CpBootstrap"),
    )
    yield Work(
        f"a series of {50 * scale} positions, {rows} x 30",
        {"table": {"path": "table.csv", "series": ["y_*"]}},
        table(rows, 30, 50 * scale),
        READ + "vitalfew.Screener(random_state=0).fit(X, Y)",
    )
    yield Work(
        f"{2 * scale} responses, 100 x 30",
        {"table": one},
        table(100, 30, 2 * scale),
        each.format("Screener"),
    )
    space, budget = {f"x{j}": [0, 1] for j in range(inputs)}, 60 * scale
    yield Work(
        f"a simulator of {inputs} inputs, {budget} runs",
        {"seed": 0, "inputs": space, "simulator": {"python": "model.py:model", "budget": budget}},
        {"model.py": MODEL},
        f"import model, vitalfew\nvitalfew.run(model.model, {space}, budget={budget})",
    )


def cells(work: Work) -> dict[str, object]:
    commands = {
        "Python": [sys.executable, "-c", work.library],
        "command": [*VITALFEW, "run", "study.yaml", "--cores", "2"],
        "Snakemake": [
            *(sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE),
            *("--cores", "2", "--configfile", "study.yaml"),
        ],
    }
    files = work.files | {"study.yaml": json.dumps(work.study)}
    times = {name: f"{seconds(command, files)[1]:.1f}" for name, command in commands.items()}
    return {"work": work.name, **times}


if __name__ == "__main__":
    print_table(cells(work) for pair in zip(works(1), works(10), strict=True) for work in pair)
