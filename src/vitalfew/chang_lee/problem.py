"""One response's rows as the numbers that BART and tgp take."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vitalfew.core.files import replacing


@dataclass(frozen=True)
class Problem:
    X: np.ndarray  # (rows, inputs) in the unit cube
    y: np.ndarray  # standardised, so that no package mistakes 0/1 values for classes
    names: list[str]

    def restricted_to(self, names: list[str]) -> Problem:
        return replace(self, X=self.X[:, [self.names.index(name) for name in names]], names=names)


def save_problems(path: Path, problems: dict[str, Problem]) -> None:
    names = {response: problem.names for response, problem in problems.items()}
    arrays = [np.column_stack([problem.X, problem.y]) for problem in problems.values()]
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, *arrays, names=json.dumps(names))


def load_problems(path: Path) -> dict[str, Problem]:
    problems = {}
    with np.load(path) as saved:
        for number, (response, names) in enumerate(json.loads(saved["names"].item()).items()):
            array = saved[f"arr_{number}"]
            problems[response] = Problem(array[:, :-1], array[:, -1], names)
    return problems
