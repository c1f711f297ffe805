"""Whole studies on simulators whose answer is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import simulator_cases as cases
from benchmarks.simulator_driver import Study, unit_cube
from vitalfew.gp.sampling.analyse import analyse_study
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.policy import propose
from vitalfew.gp.sampling.runs import Runs
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space
from vitalfew.result import load_results, save_results


def study_of(function, n_inputs=20, seed=0, **options):
    def simulator(X, rng):
        return {"y": function(X, rng)}

    return Study(simulator, unit_cube(n_inputs), seed, AdaptiveOptions(**options))


def two_inputs(X, rng):
    return X.x0 + np.sin(3 * X.x1)


def check(result):
    return result.details["check"]


def totals(result):
    return result.selection.set_index("input")["total"]


@pytest.fixture(scope="module")
def solved():
    study = study_of(two_inputs)
    return study, study.run(10_000)[0]


def test_a_sure_study_stops_early_and_stays_stopped(solved):
    study, result = solved
    assert (set(result.selected), check(result)["verdict"]) == ({"x0", "x1"}, "passed")
    assert study.runs < 200
    assert result.details["stopped_because"] == "check passed"
    assert "the 18 discarded inputs together cause at most 0.01%" in result.trust
    assert (check(result)["is_noisy"], result.warnings) == (False, [])
    assert propose(study.history, study.space, study.options, 50_000, study.seed) is None


def test_the_check_holds_exactly_the_selection_and_redraws_random_runs(solved):
    study, result = solved
    runs = Runs(study.history, study.space)
    rows = runs.rows_of("check")
    assert {tuple(runs.moved(row)) for row in rows} == {tuple(study.space.names[2:])}
    assert set(runs.kinds[runs.bases[rows]]) == {"random"}
    assert len(set(runs.bases[rows])) == len(rows) == check(result)["pairs"]


def test_the_curve_shows_what_the_leading_inputs_leave_out(solved):
    (curve,) = [figure.data for figure in solved[1].figures if figure.name == "left_out"]
    left_out = curve.query("series == 'estimate'").set_index("x")["y"]
    sine = np.sin(3 * np.linspace(0, 1, 100_000)).var()
    assert left_out[[0, 1, 2]].tolist() == pytest.approx([1, sine / (sine + 1 / 12), 0], abs=0.01)


def test_a_proposal_depends_on_its_arguments_alone(solved):
    study = solved[0]
    again = propose(study.history[:2], study.space, study.options, 10_000, study.seed)
    pd.testing.assert_frame_equal(again.points, study.history[2].points)
    assert again.notes == study.history[2].notes


def test_a_result_survives_its_file(solved, tmp_path):
    save_results(tmp_path / "result.json", [solved[1]])
    assert load_results(tmp_path / "result.json")[0].details == solved[1].details


def test_a_change_at_one_corner_is_never_followed_by_a_pass(solved):
    study = solved[0]
    corners = study.history[1]
    odd = corners.responses.add(3.0 * (corners.points.index == len(corners.points) - 1), axis=0)
    history = [study.history[0], replace(corners, responses=odd), *study.history[2:]]
    (result,) = analyse_study(history, study.space, study.options, study.runs, 0)
    assert check(result)["upper_bound"] > 0.5
    assert check(result)["largest_change"] == pytest.approx(3)
    assert "rare_effect" in [found.code for found in result.findings if found.is_warning]
    assert result.next_step.startswith("Fix no input yet")


def test_the_bound_is_for_a_selection_that_grew_after_the_check(solved):
    study = solved[0]
    history = [
        replace(batch, responses=batch.responses.add(2 * batch.points.x2, axis=0))
        for batch in study.history
    ]
    (result,) = analyse_study(history, study.space, study.options, study.runs, 0)
    assert (set(result.selected), check(result)["source"]) == ({"x0", "x1", "x2"}, "pairs")
    assert check(result)["upper_bound"] < 1e-6


@pytest.mark.parametrize(
    ("case", "budget"),
    [(cases.CLIFF, 100), (cases.CORNER, 100), (cases.hidden_product(0.3), 120)],
    ids=["cliff", "corner", "product of four"],
)
def test_a_hunt_finds_what_no_smooth_model_sees(case, budget):
    study, active = case.study(0)
    (result,) = study.run(budget)
    assert (set(result.selected), check(result)["verdict"]) == (active, "passed")
    assert totals(result)[list(active)].min() > 0.15
    assert set() < set(result.details["confirmed_directly"]) < active


def test_a_long_tail_gets_a_true_and_useful_bound():
    weights = 1 / np.arange(1, 61)
    study = study_of(lambda X, rng: X.to_numpy() @ weights, 60)
    (result,) = study.run(70)
    truth = np.sum(weights[~result.selection["selected"]] ** 2) / np.sum(weights**2)
    assert check(result)["lower_bound"] <= truth <= check(result)["upper_bound"] < 4 * truth + 0.01
    assert (study.runs, result.details["stopped_because"]) == (70, "budget spent")
    more = result.details["suggested_more_runs"]
    assert f"by about {more}" in result.next_step
    assert check(study.run(70 + more)[0])["upper_bound"] < check(result)["upper_bound"]


def test_with_one_batch_the_bound_comes_from_predictions():
    weights = 1 / np.arange(1, 61)
    (result,) = study_of(lambda X, rng: X.to_numpy() @ weights, 60, max_rounds=1).run(50)
    truth = np.sum(weights[~result.selection["selected"]] ** 2) / np.sum(weights**2)
    assert check(result)["source"] == "predictions"
    assert truth < check(result)["upper_bound"] < 0.6


def test_runs_go_on_until_the_indices_are_precise():
    def noisy(X, rng):
        return X.x0 + X.x1 + rng.normal(0, 0.1, len(X))

    rough, fine = (study_of(noisy, 2, precision=precision) for precision in (0.2, 0.02))
    rough.run(2000)
    (result,) = fine.run(2000)
    assert rough.runs < fine.runs < 2000
    assert result.details["precision"] <= 0.02
    assert result.details["stopped_because"] == "nothing discarded"
    assert check(result)["upper_bound"] == 0
    assert totals(result).tolist() == pytest.approx([1 / 2.12] * 2, abs=0.03)


def test_each_response_has_its_own_selection_and_check():
    def simulator(X, rng):
        a = X.x0 + X.x1**2
        return {"a": a, "twin": -a, "b": X.x2 * X.x3, "flat": 0 * a + 7}

    study = Study(simulator, unit_cube(10), 0)
    results = study.run(200)
    assert {r.response: (set(r.selected), r.details["stopped_because"]) for r in results} == {
        "a": ({"x0", "x1"}, "check passed"),
        "twin": ({"x0", "x1"}, "check passed"),
        "b": ({"x2", "x3"}, "check passed"),
        "flat": (set(), "constant response"),
    }
    checks = [step for step in Runs(study.history, study.space).steps if step.kind == "check"]
    assert sorted(step.responses for step in checks) == [["a", "twin"], ["b"]]
    assert check(results[0])["joint_upper_bound"] == 0


def test_many_responses_share_their_pairs_and_a_joint_bound():
    def simulator(X, rng):
        usable = {f"y{k}": 10.0**k * (X[f"x{k}"] + X.x7**2) for k in range(6)}
        return usable | {"broken": X.x0 * np.nan}

    study = Study(simulator, unit_cube(12), 0)
    *results, broken = study.run(80)
    assert [set(result.selected) for result in results] == [{f"x{k}", "x7"} for k in range(6)]
    assert all(check(result)["upper_bound"] < 0.01 for result in results)
    assert check(results[0])["joint_upper_bound"] == 0
    assert broken.details["stopped_because"] == "no run succeeded"
    (step,) = [step for step in Runs(study.history, study.space).steps if step.kind == "check"]
    assert len(step.held) == 7


def test_many_noisy_responses_share_one_false_alarm_rate():
    def simulator(X, rng):
        return {f"y{k}": X.x0 + rng.normal(0, 0.2, len(X)) for k in range(12)}

    # Were this each response's own rate, several of them would have a false pick.
    options = AdaptiveOptions(false_alarm_rate=0.9, max_rounds=1)
    results = Study(simulator, unit_cube(20), 0, options).run(60)
    assert all("x0" in result.selected for result in results)
    assert sum(len(result.selected) > 1 for result in results) <= 1
    assert sum(result.details["false_alarm_rate"] for result in results) == pytest.approx(0.9)


def test_a_slight_cause_of_one_response_in_many_is_held():
    def simulator(X, rng):
        return {f"y{k}": X.x0 + k * X.x1 + 0.15 * (k == 0) * X.x5 for k in range(8)}

    study = Study(simulator, unit_cube(8), 0)
    results = study.run(60)
    assert [set(result.selected) for result in results[:2]] == [{"x0", "x5"}, {"x0", "x1"}]
    (step,) = [step for step in Runs(study.history, study.space).steps if step.kind == "check"]
    assert set(step.held) == {"x0", "x1", "x5"}


def test_a_series_has_one_bound_over_all_its_positions():
    times = np.linspace(0, 1, 50)
    faint = 0.01 * np.ones(150)  # too many for any to be selected

    def series(X, rng):
        tail = X.to_numpy()[:, 2:] @ faint
        return np.outer(X.x0, times) + np.outer(X.x1, 1 - times) + np.outer(tail, times > 0.5)

    (result,) = study_of(series, 152).run(50)
    each = 25 * 0.01**2
    truth = each * check(result)["discarded"] / (2 * np.sum(times**2) + 150 * each)
    assert {"x0", "x1"} <= set(result.selected)
    assert truth <= check(result)["upper_bound"] < 5 * truth + 0.01


def test_pairs_check_the_index_of_a_group():
    groups = ["big", "big", "small", "small", "idle", "idle"]
    space = Space([Input(f"x{j}", lower=0, upper=1, group=name) for j, name in enumerate(groups)])
    study = Study(lambda X, rng: {"y": 2 * (X.x0 + X.x1) + X.x2 + X.x3}, space, 0)
    measured = {row["group"]: row for row in study.run(400)[0].details["group_checks"]}
    assert set(measured) == {"big", "small"}
    assert 0.3 < measured["big"]["total_low"] < 0.8 < measured["big"]["total_high"]
    assert measured["small"]["total_low"] < 0.2 < measured["small"]["total_high"] < 0.6


def test_every_run_respects_the_ties():
    """The driver refuses a point that breaks one."""
    ties = ["x0 < x1", "x8 + x9 < 1.5"], [["x2", "x3", "x4"]], [("x5", "x6", 0.6)]
    space = Space(unit_cube(12).inputs, *ties)
    study = Study(lambda X, rng: {"y": X.x0 + X.x5 + 3 * (X.x10 > 0.98)}, space, 0)
    (result,) = study.run(100)
    assert {"x0", "x5", "x10"} <= set(result.selected)
    assert {"corner", "hunt", "check"} <= set(Runs(study.history, space).kinds)


@pytest.mark.parametrize(
    "fails",
    [lambda X, rng: X.x9 < 0.4, lambda X, rng: (np.arange(len(X)) > 2) & (len(X) == 40)],
    ids=["a discarded input", "most of the first design"],
)
def test_failed_runs_cost_runs_but_not_the_answer(fails):
    study = study_of(lambda X, rng: two_inputs(X, rng).mask(fails(X, rng)))
    (result,) = study.run(100)
    assert (set(result.selected), check(result)["verdict"]) == ({"x0", "x1"}, "passed")
    assert "failures" in [found.code for found in result.findings]


def test_new_points_avoid_a_region_that_always_fails():
    study = study_of(lambda X, rng: (X.x0 + rng.normal(0, 0.1, len(X))).mask(X.x5 > 0.6), 8)
    study.run(200)
    runs = Runs(study.history, study.space)
    assert runs.data.responses.y.iloc[runs.rows_of("unsure")].isna().mean() < 0.15


@pytest.mark.parametrize(
    ("noisy", "share"),
    [
        (lambda X, rng: X.x0 + X.x1 + rng.normal(0, 0.2, len(X)), 0.04 / (0.04 + 1 / 6)),
        (lambda X, rng: X.x0 + X.x1 + (X.x0 > 0.8) * rng.normal(0, 0.3, len(X)), 0.0975),
        (lambda X, rng: rng.random(len(X)) < (X.x0 + X.x1) / 2, 5 / 6),
    ],
    ids=["everywhere", "in one place", "0 or 1"],
)
def test_noise_is_measured_and_not_blamed_on_inputs(noisy, share):
    (result,) = study_of(noisy, 10).run(200)
    assert set(result.selected) <= {"x0", "x1"}
    assert result.details["confirmed_directly"] == []
    assert check(result)["verdict"] != "failed"
    assert share / 4 < check(result)["noise_share"] < 2.5 * share
    assert share <= check(result)["noise_share_high"]
    assert "noise" in result.trust


def test_a_noisy_study_passes_given_enough_runs():
    study = study_of(lambda X, rng: two_inputs(X, rng) + rng.normal(0, 0.04, len(X)), 8)
    (result,) = study.run(10_000)
    assert (set(result.selected), check(result)["verdict"]) == ({"x0", "x1"}, "passed")
    assert study.runs < 2500


def test_every_kind_of_input():
    space = Space(
        [
            Input("solver", "categorical", levels=["a", "b", "c"]),
            Input("cells", "integer", 1, 5),
            Input("rate", "log-uniform", 1e-3, 1e3),
            Input("load", "normal", mean=0, sd=1),
            Input("g", lower=9.81, upper=9.81),
            Input("inert flag", "categorical", levels=[True, False]),
            Input("inert count", "integer", 0, 1),
            Input("inert size", "log-normal", mean=0, sd=1),
        ]
    )

    def simulator(X, rng):
        return {"y": 2.0 * (X.solver == "b") + X.cells + np.log10(X.rate) + X.load * X.g / 9}

    (result,) = Study(simulator, space, 0).run(100)
    assert set(result.selected) == {"solver", "cells", "rate", "load"}
    assert (check(result)["verdict"], check(result)["discarded"]) == ("passed", 3)


@pytest.mark.parametrize(("budget", "rounds"), [(10, 1), (10, 8), (13, 2), (23, 3), (37, 8)])
def test_a_study_keeps_to_its_limits_and_ends_with_a_bound(budget, rounds):
    def simulator(X, rng):
        noisy = X.x3 + rng.normal(0, 0.1, len(X))
        return {"y": two_inputs(X, rng), "z": noisy.mask(X.x4 > 0.7), "flag": X.x2 > 0.5}

    study = Study(simulator, unit_cube(6), budget, AdaptiveOptions(max_rounds=rounds))
    assert all(0 <= check(result)["upper_bound"] <= 1 for result in study.run(budget))
    assert study.runs <= budget
    assert len(study.batches) <= rounds


def test_a_lowered_budget_keeps_the_runs_and_adds_none(solved):
    study, before = solved
    runs = study.runs
    (after,) = study.run(40)
    assert (study.runs, check(after)) == (runs, check(before))


def test_existing_runs_teach_the_model_but_not_the_check():
    study = study_of(two_inputs)
    study.simulate("existing", 0.9 * study.space.draw(60, np.random.default_rng(5)), {})
    (result,) = study.run(40)
    assert (set(result.selected), check(result)["verdict"]) == ({"x0", "x1"}, "passed")
    runs = Runs(study.history, study.space)
    assert runs.bases[runs.rows_of("check")].min() >= 60
