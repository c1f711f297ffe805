"""reduced_inputs.csv, and the account of failures."""

import numpy as np
import pandas as pd
import pytest
from runs.campaigns import account, studied

from vitalfew.core.failures import failure_predictors
from vitalfew.inputs.definition import Input
from vitalfew.inputs.design import latin_hypercube
from vitalfew.inputs.space import Space
from vitalfew.result import Result, selection_table
from vitalfew.runs.export import RunLog
from vitalfew.runs.nominal import safe_nominal_row
from vitalfew.study.load import parse_study
from vitalfew.tables.write import write_csv

INPUTS = [
    Input("=a", "log-uniform", 1, 100, label="Rate", unit="1/s", group="chemistry"),
    Input("b", "normal", mean=0.1, sd=2),
    Input("n", "integer", 1, 5),
    Input("c", "categorical", levels=["low", "007", 2]),
    Input("t", "triangular", 0, 1, mode=0.3, nominal=0.25),
]


def results(chosen):
    found = pd.DataFrame({"selected": True}, index=chosen)
    selection = selection_table("gp", "y", [spec.name for spec in INPUTS], found, {})
    return [Result("gp", "y", selection)]


def next_study_inputs(campaign, chosen):
    write_csv(campaign.out / "reduced.csv", RunLog(campaign).reduced_inputs(results(chosen)))
    study = {"inputs": "reduced.csv", "simulator": {"manual": True}}
    return parse_study(study, campaign.out).inputs


def test_the_next_study_has_the_selected_inputs_and_the_others_nominal_values(tmp_path):
    campaign, _ = studied(tmp_path, lambda x: 2 * x["b"], inputs=INPUTS)
    assert next_study_inputs(campaign, [spec.name for spec in INPUTS]) == INPUTS
    space = Space(next_study_inputs(campaign, ["b"]))
    assert (space.inputs[0].label, space.inputs[0].unit) == ("Rate", "1/s")
    for a, _, *rest in space.to_rows(space.draw(5, np.random.default_rng(0))):
        assert a == pytest.approx(10)
        assert repr(rest) == "[3, 'low', 0.25]"


@pytest.mark.parametrize(
    ("fails", "moved"),
    [
        (lambda x: x["=a"] > 8, ["=a"]),
        (lambda x: 7 < x["=a"] < 14, ["=a"]),
        (lambda x: x["t"] < 0.3, ["t"]),
        (lambda x: x["c"] == "low", ["c"]),
        (lambda x: x["n"] == 3, ["n"]),
        (lambda x: x["n"] > 2 and x["=a"] < 20, ["=a", "n"]),
        (lambda x: x["=a"] > 50, []),
    ],
)
def test_no_input_is_fixed_where_runs_fail(tmp_path, fails, moved):
    def model(x):
        return None if fails(x) else 2 * x["b"]

    campaign, _ = studied(tmp_path, model, inputs=INPUTS, runs=80, give_up_after=20)
    space = Space(next_study_inputs(campaign, ["b"]))
    fixed = dict(zip(space.names, space.nominal_row(), strict=True))
    assert not fails(fixed)
    source = account(campaign, results(["b"]))
    assert list(source.details["runs"]["fixed_away_from_failures"]) == moved
    assert [source.inputs[name].nominal for name in moved] == [fixed[name] for name in moved]


def test_too_few_failures_to_test_still_move_a_value_that_lies_among_them():
    space = Space([Input(name, lower=0, upper=1) for name in "abcdef"])
    points = latin_hypercube(space, 40, seed=1)
    failed = ((points["a"] - 0.5).abs() < 0.06).to_numpy()
    a, *others = safe_nominal_row(space, points, failed, predictors=[])
    assert abs(a - 0.5) > 0.06
    assert others == [0.5] * 5


def test_a_value_moved_away_from_failures_keeps_its_ties():
    shares = ["sand", "silt", "clay"]
    space = Space([Input(name, lower=0, upper=1) for name in shares], mixtures=[shares])
    points = space.draw(60, np.random.default_rng(0))
    row = safe_nominal_row(space, points, (points["clay"] > 0.25).to_numpy(), ["clay"])
    assert row[2] <= 0.25
    assert sum(row) == pytest.approx(1)


def test_only_the_input_behind_the_failures_is_named():
    rng = np.random.default_rng(0)
    points = Space(INPUTS).draw(100, rng)
    band = points["t"].between(0.35, 0.5)
    for name, failed in [("b", points["b"] > 2), ("c", points["c"] == "007"), ("t", band)]:
        assert failure_predictors(points, failed.to_numpy())["input"].tolist() == [name]
    alarms = [len(failure_predictors(points, rng.random(100) < 0.2)) > 0 for _ in range(100)]
    assert np.mean(alarms) < 0.1
