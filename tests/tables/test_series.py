"""Series from columns and from NetCDF, and their summaries."""

import numpy as np
import pandas as pd
import pytest

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.core.responses import name_and_positions
from vitalfew.tables.columns import build_dataset
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions

X = pd.DataFrame(np.random.default_rng(0).random((6, 2)), columns=["a", "b"])
TIMES = np.array([1, 2, 10])
FLOW = np.outer(X["a"], TIMES)
COLUMNS = pd.DataFrame(FLOW, columns=["flow_1", "flow_2", "flow_10"])


def load(tmp_path, frame, **options):
    frame.to_csv(tmp_path / "t.csv", index=False)
    return load_table(TableOptions(tmp_path / "t.csv", **options))


@pytest.mark.parametrize(
    ("columns", "name", "positions"),
    [
        (["t10", "t20"], "t", [10, 20]),
        (["t10", "t11"], "t", [10, 11]),
        (["h[0.5]", "h[0.75]"], "h", [0.5, 0.75]),
        (["co2 at 0.5 s", "co2 at 1.5 s"], "co2 at", [0.5, 1.5]),
        (["y.1", "y.2"], "y", [1, 2]),
        (["p-1", "p-2"], "p", [1, 2]),
        (["x_-1", "x_0"], "x", [-1, 0]),
        (["-2", "-1"], "series", [-2, -1]),
        (["400nm", "410nm"], "nm", [400, 410]),
        ([0, 1], "series", [0, 1]),
        (["q_north", "q_south"], "q", ["q_north", "q_south"]),
    ],
)
def test_positions_come_from_the_numbers_in_the_names(columns, name, positions):
    stem, found = name_and_positions(pd.Index(columns))
    assert (stem, found.tolist()) == (name, positions)


@pytest.mark.parametrize(("pattern", "name"), [("flow_*", "flow"), ("q=3:5", "q")])
def test_columns_make_one_series_in_the_order_of_their_positions(tmp_path, pattern, name):
    dataset, lines = load(tmp_path, X.join(COLUMNS.sort_index(axis=1)), series=[pattern])
    dataset.save(tmp_path / "d.npz")
    (sample,) = Dataset.load(tmp_path / "d.npz").samples()
    assert (sample.response, list(sample.X)) == (name, ["a", "b"])
    np.testing.assert_array_equal(sample.positions, TIMES)
    np.testing.assert_array_equal(sample.y, FLOW)
    assert f"Response {name!r}: 6 rows of a series at 3 positions, 1 to 10." in lines


def test_a_series_in_a_second_file_follows_the_runs(tmp_path):
    COLUMNS.iloc[:0:-1].to_csv(tmp_path / "r.csv", index_label="run")
    design = X.reset_index(names="run")
    dataset, _ = load(tmp_path, design, series=["flow*"], responses_path=tmp_path / "r.csv")
    np.testing.assert_array_equal(dataset.sample("flow").y, FLOW[1:])


def test_a_code_costs_its_run_and_a_sparse_position_costs_no_run():
    table = COLUMNS.assign(flow_20=[1, *[np.nan] * 5])
    table.loc[2, "flow_2"] = -999
    dataset, remarks = build_dataset(X, pd.DataFrame(), {"flow": table})
    np.testing.assert_array_equal(dataset.sample("flow").y, np.delete(FLOW, 2, axis=0))
    assert remarks == ["Series 'flow' is left out where most rows lack it: 20."]


def test_summaries_of_a_series():
    dataset, _ = build_dataset(X, pd.DataFrame(), {"flow": COLUMNS.drop(index=0).reindex(X.index)})
    expected = {"mean": 13 / 3, "last": 10, "range": 9, "integral": (10**2 - 1) / 2}
    numbers = dataset.summarised([*expected, "peak_at"], "chang-lee")
    assert not numbers.series
    for summary, factor in expected.items():
        np.testing.assert_allclose(numbers.sample(f"flow ({summary})").y, factor * X["a"][1:])
    assert numbers.sample("flow (peak_at)").y.tolist() == [10] * 5
    with pytest.raises(UserError, match=r"chang-lee cannot analyse a series \(flow\)"):
        dataset.summarised([], "chang-lee")


@pytest.fixture
def ensemble():
    pytest.importorskip("netCDF4", reason="needs the netcdf extra")
    xarray = pytest.importorskip("xarray", reason="needs the netcdf extra")
    variables = {
        "a": ("member", X["a"]),
        "soil": ("member", np.array([b"clay", b"sand"] * 3)),
        "rates": (("member", "rate"), X.to_numpy() + 1),
        "flow": (("time", "member"), FLOW.T),
        "depth": (("member", "time", "rate"), np.arange(36.0).reshape(6, 3, 2)),
    }
    return xarray.Dataset(variables, {"member": range(6), "time": TIMES, "rate": ["k1", "k2"]})


@pytest.mark.parametrize("version", ["NETCDF4", "NETCDF3_CLASSIC"])
def test_a_netcdf_ensemble(tmp_path, ensemble, version):
    ensemble.to_netcdf(tmp_path / "e.nc", format=version)
    dataset, lines = load_table(TableOptions(tmp_path / "e.nc", ["FLOW"]))
    (sample,) = dataset.samples()
    assert sample.X.to_dict("list") == {"a": X["a"].tolist(), "soil": ["clay", "sand"] * 3}
    np.testing.assert_array_equal(sample.y, FLOW)
    np.testing.assert_array_equal(sample.positions, TIMES)
    assert "Not used: rates, depth." in lines

    options = TableOptions(tmp_path / "e.nc", series=["depth"], inputs=["rates"])
    (field,) = load_table(options)[0].samples()
    assert list(field.X) == ["k1", "k2"]
    assert (field.positions[3], field.y[1, 3]) == ("2, k2", 9)


def test_netcdf_responses_beside_a_design(tmp_path, ensemble):
    ensemble[["flow"]].isel(member=[5, 0, 3, 1, 2, 4]).to_netcdf(tmp_path / "e.nc")
    dataset, _ = load(tmp_path, X.reset_index(names="run"), responses_path=tmp_path / "e.nc")
    np.testing.assert_array_equal(dataset.sample("flow").y, FLOW)


def test_the_dimension_of_the_runs_is_not_guessed(tmp_path, ensemble):
    ensemble.rename(member="k").to_netcdf(tmp_path / "e.nc")
    with pytest.raises(UserError, match=r"--run-dimension among .*time"):
        load_table(TableOptions(tmp_path / "e.nc", ["flow"]))
    dataset, _ = load_table(TableOptions(tmp_path / "e.nc", ["flow"], run_dimension="k"))
    np.testing.assert_array_equal(dataset.sample("flow").y, FLOW)
