"""The Feynman formulas (Udrescu and Tegmark, 2020) under Ye and Li's protocol."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.table_cases import Case, Rng, first, noise, uniform

INERT_PER_ACTIVE = 50
FUNCTIONS = {
    name: getattr(np, name) for name in ("exp", "sqrt", "sin", "cos", "tanh", "arcsin", "pi")
} | {"ln": np.log}


def feynman_cases(rows: int, signal_to_noise: float) -> list[Case]:
    path = Path(os.environ["VITALFEW_DATA"]) / "FeynmanEquations.csv"
    cases = []
    for _, entry in pd.read_csv(path).dropna(subset="Formula").iterrows():
        names, low, high = (
            entry.filter(like=part).dropna().tolist() for part in ("_name", "_low", "_high")
        )
        copies = 1 + INERT_PER_ACTIVE
        respond = partial(evaluate, entry["Formula"], names, signal_to_noise)
        draw = uniform(np.tile(low, copies), np.tile(high, copies))
        cases.append(
            Case(entry["Filename"], rows, copies * len(names), first(len(names)), respond, draw)
        )
    return cases


def evaluate(
    formula: str, names: list[str], signal_to_noise: float, x: np.ndarray, rng: Rng
) -> np.ndarray:
    y = eval(formula, {"__builtins__": {}}, FUNCTIONS | dict(zip(names, x, strict=False)))
    return y + noise(x, rng, y.std() / np.sqrt(signal_to_noise))
