import numpy as np
import pandas as pd
import pytest

from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space
from vitalfew.result import Result, selection_table
from vitalfew.runs.export import reduced_inputs
from vitalfew.runs.failures import failure_predictors
from vitalfew.study.load import parse_study
from vitalfew.tables.write import write_csv

INPUTS = [
    Input("=a", "log-uniform", 1, 100),
    Input("b", "normal", mean=0.1, sd=2),
    Input("n", "integer", 1, 5),
    Input("c", "categorical", levels=["low", "007", 2]),
    Input("t", "triangular", 0, 1, mode=0.3, nominal=0.25),
]


def next_study_inputs(folder, chosen):
    found = pd.DataFrame({"selected": True}, index=chosen)
    selection = selection_table("gp", "y", [spec.name for spec in INPUTS], found, {})
    write_csv(folder / "reduced.csv", reduced_inputs(INPUTS, [Result("gp", "y", selection)]))
    return parse_study({"inputs": "reduced.csv", "simulator": {"manual": True}}, folder).inputs


def test_selected_inputs_reach_the_next_study_unchanged(tmp_path):
    assert next_study_inputs(tmp_path, [spec.name for spec in INPUTS]) == INPUTS


def test_discarded_inputs_are_fixed_at_their_nominal_values(tmp_path):
    space = Space(next_study_inputs(tmp_path, ["b"]))
    for a, _, *rest in space.to_rows(space.draw(5, np.random.default_rng(0))):
        assert a == pytest.approx(10)
        assert repr(rest) == "[3, 'low', 0.25]"


def test_only_the_input_behind_the_failures_is_named():
    space, rng = Space(INPUTS), np.random.default_rng(0)
    points = space.draw(100, rng)
    for name, failed in [("b", points["b"] > 2), ("c", points["c"] == "007")]:
        assert failure_predictors(space, points, failed.to_numpy())["input"].tolist() == [name]
    alarms = [len(failure_predictors(space, points, rng.random(100) < 0.2)) > 0 for _ in range(200)]
    assert np.mean(alarms) < 0.09
