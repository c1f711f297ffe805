"""Whole studies on simulators whose answer is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulator_cases import example, hidden_product
from benchmarks.simulator_driver import Study, unit_cube
from vitalfew.gp.sampling.analyse import analyse_study
from vitalfew.gp.sampling.ledger import Ledger
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.propose import propose
from vitalfew.inputs.definition import Input
from vitalfew.inputs.space import Space
from vitalfew.result import load_results, save_results


def study_of(function, n_inputs=20, seed=0, **options):
    def simulator(X, rng):
        return {"y": function(X, rng)}

    return Study(simulator, unit_cube(n_inputs), seed, AdaptiveOptions(**options))


def two_inputs(X, rng):
    return X.x0 + np.sin(3 * X.x1)


def verdict(result):
    return result.details["check"]["verdict"]


@pytest.fixture(scope="module")
def solved():
    study, active = example(1).study(0)
    return study, active, study.run(10_000)[0]


def test_a_sure_study_stops_early_and_stays_stopped(solved):
    study, active, result = solved
    assert (set(result.selected), verdict(result)) == (active, "passed")
    assert study.runs < 250
    assert result.details["stopped_because"] == "check passed"
    assert "the 93 discarded inputs together cause at most 0.01%" in result.trust
    assert "With no such assumption" in result.trust
    assert propose(study.history, study.space, study.options, 50_000, study.seed) is None


def test_the_check_holds_exactly_the_selection_and_redraws_random_runs(solved):
    study, active, result = solved
    ledger = Ledger(study.history, study.space)
    rows = ledger.rows_of("check")
    bases = ledger.bases[rows]
    same = ledger.points.to_numpy()[rows] == ledger.points.to_numpy()[bases]
    assert (same == ledger.points.columns.isin(active)).all()
    assert set(ledger.kinds[bases]) == {"random"}
    assert len(set(bases)) == len(rows) == result.details["check"]["pairs"]


def test_a_proposal_depends_on_its_arguments_alone(solved):
    study = solved[0]
    again = propose(study.history[:2], study.space, study.options, 10_000, study.seed)
    pd.testing.assert_frame_equal(again.points, study.history[2].points)
    assert again.notes == study.history[2].notes


def test_a_result_survives_its_file(solved, tmp_path):
    save_results(tmp_path / "result.json", [solved[2]])
    (loaded,) = load_results(tmp_path / "result.json")
    assert loaded.details["check"] == solved[2].details["check"]


def test_a_hunt_finds_what_the_surrogate_cannot_see():
    study, active = hidden_product(0.3).study(0)
    (result,) = study.run(120)
    assert set(result.selected) == active
    assert len(result.details["confirmed_directly"]) >= 4
    assert study.runs <= 120


def test_the_suggested_budget_finishes_a_study_that_ran_out():
    study, active = hidden_product(0.3).study(1)
    (short,) = study.run(50)
    assert (verdict(short), short.details["stopped_because"]) == ("failed", "budget spent")
    more = short.details["suggested_more_runs"]
    assert f"about {more} more runs" in short.next_step
    (result,) = study.run(50 + more)
    assert (set(result.selected), verdict(result)) == (active, "passed")


def test_a_check_that_shaped_the_selection_is_not_reported():
    study = study_of(lambda X, rng: 3 * X.x0 + X.x1)
    study.run(60)
    checked = next(i for i, b in enumerate(study.history) if "'check'" in str(b.notes))
    # Let the pairs reveal x2, as if it acted everywhere.
    history = [
        replace(b, responses=b.responses.add(2 * b.points.x2, axis=0))
        for b in study.history[: checked + 1]
    ]
    (result,) = analyse_study(history, study.space, study.options, study.runs, 0)
    assert (set(result.selected), verdict(result)) == ({"x0", "x1", "x2"}, "not run")


def test_many_slight_effects_fail_the_check():
    study = study_of(lambda X, rng: X.x0 + 0.025 * X.iloc[:, 1:].sum(axis=1), 200, max_rounds=2)
    (result,) = study.run(100)
    found = result.details["check"]
    truth = 0.025**2 * found["discarded"] / (1 + 0.025**2 * 199)
    assert found["verdict"] == "failed"
    assert found["lower_bound"] < truth < found["upper_bound"]


def test_each_response_has_its_own_selection_and_check():
    def simulator(X, rng):
        a = X.x0 + X.x1**2
        return {"a": a, "twin": -a, "b": X.x2 * X.x3, "flat": 0 * a + 7, "broken": a * np.nan}

    study = Study(simulator, unit_cube(20), 0)
    results = {result.response: result for result in study.run(200)}
    assert {
        name: (set(r.selected), r.details["stopped_because"]) for name, r in results.items()
    } == {
        "a": ({"x0", "x1"}, "check passed"),
        "twin": ({"x0", "x1"}, "check passed"),
        "b": ({"x2", "x3"}, "check passed"),
        "flat": (set(), "constant response"),
        "broken": (set(), "no run succeeded"),
    }
    checks = [s for s in Ledger(study.history, study.space).steps if s.kind == "check"]
    assert sorted(step.responses for step in checks) == [["a", "twin"], ["b"]]


@pytest.mark.parametrize(
    "fails",
    [
        lambda X, rng: X.x0 > 0.7,
        lambda X, rng: X.x9 < 0.4,
        lambda X, rng: rng.random(len(X)) < 0.3,
        lambda X, rng: (np.arange(len(X)) > 3) & (len(X) == 75),
    ],
    ids=["a selected input", "a discarded input", "at random", "most of the first design"],
)
def test_failed_runs_cost_runs_but_not_the_answer(fails):
    study = study_of(lambda X, rng: two_inputs(X, rng).mask(fails(X, rng)))
    (result,) = study.run(150)
    assert (set(result.selected), verdict(result)) == ({"x0", "x1"}, "passed")
    assert "runs that succeed" in result.trust
    assert study.runs <= 150


def test_new_points_avoid_a_region_that_always_fails():
    study = study_of(lambda X, rng: (X.x0 + rng.normal(0, 0.1, len(X))).mask(X.x5 > 0.6))
    study.run(300)
    ledger = Ledger(study.history, study.space)
    assert ledger.responses.y.iloc[ledger.rows_of("unsure")].isna().mean() < 0.15


@pytest.mark.parametrize(
    "noisy",
    [
        lambda X, rng: two_inputs(X, rng) + rng.normal(0, 0.2, len(X)),
        lambda X, rng: two_inputs(X, rng) + (X.x0 > 0.85) * rng.normal(0, 0.3, len(X)),
        lambda X, rng: rng.poisson(10 * two_inputs(X, rng)),
    ],
    ids=["everywhere", "in one corner", "counts"],
)
def test_noise_is_not_blamed_on_inputs(noisy):
    (result,) = study_of(noisy).run(200)
    assert set(result.selected) == {"x0", "x1"}
    assert verdict(result) in ("passed", "inconclusive")


def test_a_noisy_study_passes_given_enough_runs():
    study = study_of(lambda X, rng: two_inputs(X, rng) + rng.normal(0, 0.05, len(X)))
    (result,) = study.run(10_000)
    assert (set(result.selected), verdict(result)) == ({"x0", "x1"}, "passed")
    assert result.details["check"]["noise_share"] == pytest.approx(0.0025 / 0.17, rel=0.5)
    assert study.runs < 2500


def test_pure_noise_selects_nothing():
    (result,) = study_of(lambda X, rng: rng.normal(size=len(X))).run(100)
    assert (result.selected, verdict(result)) == ([], "inconclusive")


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
    assert (verdict(result), result.details["check"]["discarded"]) == ("passed", 3)


@pytest.mark.parametrize("n_inputs", [1, 2, 3])
def test_with_every_input_selected_there_is_nothing_to_check(n_inputs):
    study = study_of(lambda X, rng: (X**2).sum(axis=1), n_inputs)
    (result,) = study.run(500)
    assert (len(result.selected), verdict(result)) == (n_inputs, "not run")
    assert result.details["stopped_because"] == "nothing discarded"
    assert study.runs < 100


@pytest.mark.parametrize("rounds", [1, 2, 3, 8])
@pytest.mark.parametrize("budget", [10, 11, 13, 19, 23, 37])
def test_budget_and_rounds_are_never_exceeded(budget, rounds):
    def simulator(X, rng):
        noisy = X.x3 + rng.normal(0, 0.1, len(X))
        return {"y": two_inputs(X, rng), "z": noisy.mask(X.x4 > 0.7), "flag": X.x2 > 0.5}

    study = Study(simulator, unit_cube(6), budget, AdaptiveOptions(max_rounds=rounds))
    assert len(study.run(budget)) == 3
    assert study.runs <= budget
    assert len(study.batches) <= rounds


def test_a_lowered_budget_keeps_the_runs_and_adds_none():
    study = study_of(lambda X, rng: two_inputs(X, rng) + rng.normal(0, 0.1, len(X)))
    (before,) = study.run(80)
    (after,) = study.run(40)
    assert (study.runs, after.details["check"]) == (80, before.details["check"])


def test_existing_runs_teach_the_surrogate_but_not_the_check():
    study, active = example(1).study(0)
    study.simulate("existing", 0.9 * study.space.draw(100, np.random.default_rng(5)), {})
    (result,) = study.run(50)
    assert (set(result.selected), verdict(result)) == (active, "passed")
    ledger = Ledger(study.history, study.space)
    assert ledger.bases[ledger.rows_of("check")].min() >= 100
