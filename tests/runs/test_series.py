"""Lists and arrays as responses."""

import numpy as np
import pandas as pd
import pytest
from runs.campaigns import A_AND_B, account, make_batch, open_campaign, plan_batch, studied

from vitalfew.core.batches import as_dataset
from vitalfew.core.errors import UserError
from vitalfew.runs.existing import read_existing_runs
from vitalfew.runs.export import RunLog, export_runs
from vitalfew.runs.history import load_history
from vitalfew.simulators.options import TextOutput
from vitalfew.tables.write import write_csv

TIMES = np.array([0, 0.5, 2])


def lines(points, times):
    return points["a"].to_numpy()[:, None] + np.outer(points["b"], times)


@pytest.mark.parametrize(
    ("model", "name", "positions", "options"),
    [
        (lambda a, b: a + b * TIMES, "y", [0, 1, 2], {}),
        (lambda a, b: {"h": tuple(a + b * TIMES), "time": TIMES}, "h", TIMES, {}),
        (lambda a, b: {"t": TIMES, "lake": {"h": a + b * TIMES}}, "lake.h", TIMES, {}),
        (lambda a, b: {"h": {"positions": TIMES, "values": a + b * TIMES}}, "h", TIMES, {}),
        (lambda a, b: {"h": a + b * TIMES, "z": TIMES}, "h", TIMES, {"coordinates": {"h": "z"}}),
        (lambda a, b: [{"time": t, "h": a + b * t} for t in TIMES], "h", TIMES, {}),
        (lambda a, b: pd.Series(a + b * TIMES, TIMES), "y", TIMES, {}),
        (lambda a, b: pd.DataFrame({"h": a + b * TIMES}, TIMES), "h", TIMES, {}),
        (lambda a, b: pd.DataFrame({"time": TIMES, "h": a + b * TIMES}), "h", TIMES, {}),
        (lambda a, b: {"h": a + b * TIMES, "positions": list("NES")}, "h", list("NES"), {}),
        (lambda a, b: a[:, None] + np.outer(b, TIMES), "y", [0, 1, 2], {"vectorised": True}),
        (
            lambda X: {"time": TIMES, "h": X[:, :1] + X[:, 1:] * TIMES},
            "h",
            TIMES,
            {"vectorised": True, "as_array": True},
        ),
    ],
)
def test_ways_to_return_a_series(tmp_path, model, name, positions, options):
    _, design = studied(tmp_path, model, runs=4, **options)
    assert (list(design.series), design.responses.shape) == ([name], (4, 0))
    assert design.series[name].positions.tolist() == list(positions)
    assert design.series[name].values == pytest.approx(lines(design.points, TIMES))


@pytest.mark.parametrize("runs", [3, 8])
def test_a_vectorised_model_with_as_many_runs_as_times(tmp_path, runs):
    times = np.arange(runs) / 2

    def model(a, b):
        return {"time": times, "h": a[:, None] + np.outer(b, times), "sum": a + b}

    _, design = studied(tmp_path, model, runs=runs, vectorised=True)
    assert design.series["h"].positions.tolist() == times.tolist()
    assert design.responses["sum"].tolist() == design.points.sum(axis="columns").tolist()


def test_a_t_that_falls_is_a_series_and_no_time(tmp_path):
    _, design = studied(tmp_path, lambda a, b: {"t": 20 + b - a * TIMES, "h": a + b * TIMES})
    assert list(design.series) == ["t", "h"]


def test_the_same_values_at_other_times_are_a_response_and_a_fixed_list_is_none(tmp_path):
    _, design = studied(tmp_path, lambda a, b: {"time": [0, 1 + a], "h": [0, 1], "z": [1, 2, 4]})
    assert list(design.series) == ["h"]
    end = 1 + design.points["a"]
    assert design.series["h"].values[:, -1] == pytest.approx(end.min() / end)


def test_a_series_past_the_limit_is_refused(tmp_path):
    with pytest.raises(UserError, match="'y' has over 100,000 positions"):
        studied(tmp_path, lambda a, b: [round(a, 1)] * 100_001, runs=2)


def test_a_field_is_flattened_without_its_masked_cells(tmp_path):
    def model(a, b):
        return {"time": [5, 10], "field": np.array([[a, np.nan, b], [2 * a, -9999, 2 * b]])}

    _, design = studied(tmp_path, model)
    assert design.series["field"].positions.tolist() == ["5,0", "5,2", "10,0", "10,2"]
    assert design.series["field"].values[:, 3].tolist() == (2 * design.points["b"]).tolist()


def test_series_from_a_commands_json_and_from_its_table(tmp_path):
    printed = """echo '{"h": [1.5D+00, '{seed}'], "time": [0, 6]}' > {output}"""
    campaign, design = studied(tmp_path, command=printed, runs=3)
    seeds = RunLog(campaign).table()["seed"]
    assert design.series["h"].values.tolist() == [[1.5, seed] for seed in seeds]

    table = r"printf 'Run\nhour,level\n0,1.5\n6,%s\n' {seed} > levels.csv"
    outputs = {"h": TextOutput(file="levels.csv", column="level", positions="hour")}
    _, other = studied(tmp_path / "table", command=table, outputs=outputs, runs=3)
    assert other.series["h"].values.tolist() == design.series["h"].values.tolist()
    assert other.series["h"].positions.tolist() == [0, 6]


def test_unequal_lengths_are_put_on_the_range_that_all_runs_cover(tmp_path):
    def model(a, b):
        times = np.linspace(0, 1 + a, 5 + int(20 * b)) ** 2
        return {"time": times, "h": a + b * times}

    campaign, _ = studied(tmp_path, model)
    plan_batch(campaign, "gp-1", 30)
    make_batch(campaign, model, "gp-1")
    runs = as_dataset(load_history(campaign, "gp"))
    series = runs.series["h"]
    assert series.positions[[0, -1]] == pytest.approx([0, (1 + runs.inputs["a"].min()) ** 2])
    assert series.values == pytest.approx(lines(runs.inputs, series.positions))
    assert "interpolated" in account(campaign).warnings[0]


def test_unequal_lengths_without_coordinates_are_refused_with_the_cause(tmp_path):
    def model(a, b):
        return {"y": a + b, "h": [b] * (3 + (a > 0.5))}

    with pytest.raises(UserError, match=r"'h' has unequal lengths \(such as . and .\)"):
        studied(tmp_path, model, responses=["h"])
    with pytest.raises(UserError, match="unequal lengths"):
        studied(tmp_path / "alone", lambda a, b: model(a, b)["h"])
    campaign, design = studied(tmp_path, model)
    assert (list(design.responses), design.series) == (["y"], {})
    assert "not studied: h. It has unequal lengths" in account(campaign).warnings[0]


@pytest.mark.parametrize("has_times", [False, True])
def test_one_run_that_was_cut_short_fails_alone(tmp_path, has_times):
    lengths = iter([2] + [3] * 19)

    def model(a, b):
        times = TIMES[: next(lengths)]
        return {"h": a + b * times} | ({"time": times} if has_times else {})

    campaign, design = studied(tmp_path, model)
    assert design.series["h"].values[1:] == pytest.approx(lines(design.points, TIMES)[1:])
    assert RunLog(campaign).table()["status"].tolist() == ["failed"] + ["ok"] * 19


def test_ten_thousand_positions_stay_out_of_runs_csv(tmp_path):
    times = np.arange(10_000)
    campaign, design = studied(tmp_path, lambda a, b: {"h": a + b * times, "g": [b, a]}, runs=5)
    assert np.array_equal(design.series["h"].values, lines(design.points, times))
    export_runs(campaign, [], account(campaign))
    assert list(pd.read_csv(tmp_path / "runs.csv"))[:5] == ["a", "b", "g[0]", "g[1]", "round"]
    last = pd.read_csv(tmp_path / "runs_in_full.csv", usecols=["h[9999]"])["h[9999]"]
    assert last.to_numpy() == pytest.approx(design.series["h"].values[:, -1])


@pytest.mark.parametrize("shape", [(3,), (2, 2)])
def test_runs_csv_serves_as_existing_runs(tmp_path, shape):
    def model(a, b):
        return {"y": a * b, "h": a + b * np.arange(np.prod(shape)).reshape(shape)}

    first, design = studied(tmp_path / "first", model, runs=4)
    write_csv(tmp_path / "runs.csv", RunLog(first).table())
    read_existing_runs(tmp_path / "runs.csv", first.space, ["y", "h"]).save(tmp_path / "had.npz")
    campaign = open_campaign(tmp_path, A_AND_B, 2, tmp_path / "had.npz", responses=["y", "h"])
    make_batch(campaign, model)
    existing, _ = load_history(campaign)
    assert existing.series["h"].values == pytest.approx(design.series["h"].values)
    assert existing.responses["y"].tolist() == design.responses["y"].tolist()
    assert RunLog(campaign).table()["status"].tolist() == ["ok"] * 6
