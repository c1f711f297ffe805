"""Whatever a model returns is studied, or named as left out."""

import shutil
from dataclasses import dataclass

import numpy as np
import pytest
from runs.campaigns import account, make_batch, open_campaign, plan_batch, studied

from vitalfew.core.errors import UserError
from vitalfew.runs.export import RunLog
from vitalfew.runs.history import load_history, reopen_failed_runs
from vitalfew.simulators.options import TextOutput


def test_nothing_that_a_model_returns_vanishes(tmp_path):
    def model(a, b, seed):
        return {
            "lake": {"algae": a + b, "deep": {"oxygen": np.float32(2) * b}},
            "quoted": f"{a * b:.15E}".replace("E", "D"),
            "a": 3 * a,
            "b": round(b, 2),
            "given": {"a": a, "seed": seed, "all": [a, b]},
            "status": "converged",
            "warning": None,
        }

    campaign, design = studied(tmp_path, model)
    a, b = design.points["a"], design.points["b"]
    expected = {"lake.algae": a + b, "lake.deep.oxygen": 2 * b, "quoted": a * b, "a_output": 3 * a}
    assert list(design.responses) == list(expected)
    assert pytest.approx(np.array(list(expected.values()))) == design.responses.to_numpy().T
    assert account(campaign).details["runs"] == {
        "made": 20,
        "failed": 0,
        "fixed_away_from_failures": {},
        "left_out": dict.fromkeys(
            ["b_output", "given.a", "given.seed", "given.all"], "repeats an input"
        )
        | dict.fromkeys(["status", "warning"], "is not a number"),
    }
    assert campaign.store.attempts("design-1", 1)[0].outcome.output["status"] == "converged"


@pytest.mark.parametrize("failure", [np.nan, {"h": np.nan}, {"h": -999}, {"error": "diverged"}])
def test_a_series_is_studied_though_most_runs_return_something_else(tmp_path, failure):
    def model(a, b):
        return {"h": [a, a + b]} if a < 0.25 else failure

    _, design = studied(tmp_path, model, runs=40, give_up_after=40)
    has_values = ~np.isnan(design.series["h"].values[:, 0])
    assert has_values.tolist() == (design.points["a"] < 0.25).tolist()


def test_an_array_of_one_number_is_that_number(tmp_path):
    _, design = studied(tmp_path, lambda a, b: np.array([[a * b]]))
    assert design.responses["y"].tolist() == design.points.prod(axis="columns").tolist()


def test_a_dataclass_names_its_responses(tmp_path):
    @dataclass
    class Flow:
        peak: float

    _, design = studied(tmp_path, lambda a, b: Flow(a + b))
    assert design.responses["peak"].tolist() == design.points.sum(axis="columns").tolist()


def test_a_response_that_comes_late_or_seldom_is_named(tmp_path):
    campaign, _ = studied(
        tmp_path, lambda a, b: {"y": a + b} | ({"flood": 2 * a} if a > 0.85 else {})
    )
    plan_batch(campaign, "gp-1", 4)
    make_batch(campaign, lambda a, b: {"y": a + b, "late": a - b}, "gp-1")
    assert [list(batch.responses) for batch in load_history(campaign, "gp")] == [["y"], ["y"]]
    flood, late = account(campaign).warnings
    assert "not studied: flood. It was returned by few runs" in flood
    assert "not studied: late. It was first returned after the first design" in late


def test_another_response_is_studied_without_a_new_run(tmp_path):
    def model(a, b):
        return {"y": a + b if a < 0.7 else np.nan, "curve": [a, a * b, b]}

    studied(tmp_path, model, responses=["y"])
    campaign, design = studied(tmp_path, lambda a, b: 1 / 0, responses=["curve"])
    assert design.series["curve"].values[:, 1] == pytest.approx(design.points.prod(axis="columns"))
    assert set(RunLog(campaign).table()["status"]) == {"ok"}


def test_a_new_text_output_is_read_from_the_runs_folders(tmp_path):
    command = "echo P = $(( {seed} % 100 )); echo Q = $(( {seed} % 7 )); echo >> {study}/calls"
    outputs = {name: TextOutput(after=name) for name in "PQ"}
    studied(tmp_path, command=command, outputs={"P": outputs["P"]}, runs=6)
    campaign, design = studied(tmp_path, command=command, outputs=outputs, runs=6)
    assert design.responses["Q"].tolist() == (RunLog(campaign).table()["seed"] % 7).tolist()
    assert len((tmp_path / "calls").read_text()) == 6
    shutil.rmtree(campaign.store.path / "folders")
    assert list(account(campaign).details["runs"]["left_out"]) == ["Q"]


def test_five_hundred_responses(tmp_path):
    campaign, design = studied(tmp_path, lambda a, b: {f"r{k}": a + k * b for k in range(500)})
    table = RunLog(campaign).table()
    assert design.responses.shape == (20, 500)
    assert table["r499"].tolist() == (table["a"] + 499 * table["b"]).tolist()


def test_a_failure_code_is_a_failed_run_unless_denied(tmp_path):
    def model(a, b):
        return -999 if b > 0.7 else a + 1

    campaign, design = studied(tmp_path, model, runs=40)
    assert design.responses["y"].isna().tolist() == (design.points["b"] > 0.7).tolist()
    source = account(campaign)
    assert "-999 in y" in source.warnings[0]
    assert source.details["runs"]["predict_failure"] == ["b"]
    assert reopen_failed_runs(campaign) == (design.points["b"] > 0.7).sum()

    _, design = studied(tmp_path, model, runs=40, not_failure_codes=[-999])
    assert design.responses["y"].min() == -999
    _, design = studied(tmp_path / "own", lambda a, b: a + 1 if b < 0.7 else 0, failure_codes=[0])
    assert design.responses["y"].isna().tolist() == (design.points["b"] >= 0.7).tolist()


def test_a_model_that_gives_only_a_failure_code_is_refused(tmp_path):
    with pytest.raises(UserError, match="'y' is the failure code -999"):
        studied(tmp_path, lambda a, b: -999)


def test_a_misspelt_response_stops_the_runs_but_a_rare_one_does_not(tmp_path):
    campaign = open_campaign(tmp_path, responses=["Flow"])
    with pytest.raises(UserError, match="Did you mean 'flow'"):
        make_batch(campaign, lambda a, b: {"flow": a + b})
    assert campaign.store.count_finished() == (5, 0)

    values = iter([{"y": 7.0}] + [{"y": 7.0, "flow": 2.5}] * 19)
    _, design = studied(tmp_path / "rare", lambda a, b: next(values), responses=["flow"])
    assert design.responses["flow"].count() == 19
