import numpy as np
import pandas as pd
import pytest
from cp_bootstrap.cases import bootstrap, categorical, design_of, rss, uncentred

from benchmarks.cp_cases import sample_of, screening_case
from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.core.series import Series
from vitalfew.cp_bootstrap.analyse import analyse, analyse_dataset
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.result import load_results, save_results


def analysed(X, y, kept_by=None, **options):
    return analyse(sample_of(X, y), CpOptions(**options), 0, kept_by)


def attached(items, name):
    return next(item.data for item in items if item.name == name)


def test_the_parts_of_a_result_agree_and_survive_saving(tmp_path):
    X, y = categorical()
    save_results(tmp_path / "result.json", [analysed(X, y)])
    (result,) = load_results(tmp_path / "result.json")
    assert set(result.selected) >= {"a", "soil"}

    assert result.selection["direction"][[0, 3]].tolist() == ["rises", ""]

    models = attached(result.tables, "models")
    assert models["frequency"].is_monotonic_decreasing
    assert models["frequency"].sum() == pytest.approx(1)
    inclusion = models["frequency"] @ models["factors"].str.get_dummies(", ")
    np.testing.assert_allclose(result.selection["evidence"], inclusion[list(X)])

    design = design_of(X[result.selected])[0][:, 0 if result.details["intercept_kept"] else 1 :]
    assert result.details["r2_on_fitted_rows"] == pytest.approx(
        1 - rss(design, y) / len(y) / y.var()
    )
    aic = len(y) * np.log(rss(design, y) / len(y)) + 2 * design.shape[1]
    assert result.details["aic"] == pytest.approx(aic)
    assert result.details["device"] == "cpu"

    points = attached(result.figures, "cp")
    assert points.query("part == 'best'")["cp"].item() == result.details["cp"]
    boundary = points.query("part == 'boundary'").set_index("size")["cp"]
    assert (points["cp"] >= points["size"].map(boundary) - 1e-9).all()

    effects = attached(result.tables, "coefficients").set_index("term").filter(like="soil", axis=0)
    assert effects["coefficient"].idxmax() == "soil = q"
    assert effects["coefficient"].sum() == pytest.approx(0)


def test_all_inputs_active_is_a_clear_winner():
    X, noise = uncentred()
    result = analysed(X.iloc[:, :3], 50 + 30 * X.iloc[:, :3].sum(axis=1).to_numpy() + noise)
    assert sorted(result.selected) == ["x0", "x1", "x2"]
    assert result.details["fits_well"]
    assert "a clear winner: it is the best in >99.9%" in result.trust
    assert result.details["clear_winner"]
    assert result.warnings == []


def test_a_biased_best_model_is_called_so():
    result = analysed(*uncentred(), t_threshold=100)
    assert not result.details["fits_well"]
    assert result.details["share_without_unbiased_model"] > 0.9
    assert "is biased" in result.trust


def test_pure_noise_gets_a_warning():
    X, _ = uncentred()
    (warning,) = analysed(X, np.random.default_rng(1).normal(size=30)).warnings
    assert "no more than chance" in warning


def test_a_single_input():
    X, y = uncentred()
    assert analysed(X[["x0"]], y).selected == ["x0"]


def test_a_constant_response_selects_nothing():
    result = analysed(uncentred()[0], np.full(30, 192.53))
    assert result.selected == []
    assert "constant response" in result.warnings[0]


def test_inputs_that_another_method_kept():
    X, y = uncentred()
    X["fixed"] = 1.0
    result = analysed(X, y, kept_by=("chang-lee", ["x4", "x0", "x1", "fixed"]))
    rows = result.selection.set_index("input")
    alone = analysed(X[["x0", "x1", "x4"]], y).selection.set_index("input")
    pd.testing.assert_frame_equal(rows.loc[alone.index], alone)
    assert rows.loc["x2", "note"] == "left out: not kept by chang-lee"
    assert rows.loc["fixed", "note"] == "left out: constant"
    assert "ignore that first selection" in result.warnings[-1]
    assert "gp kept no input" in analysed(X, y, kept_by=("gp", [])).warnings[0]


def test_a_series_needs_a_stated_summary():
    X, y = uncentred()
    flow = Series(np.column_stack([y - 1, y + 1]), np.arange(2))
    dataset, options = Dataset(X, pd.DataFrame({"y": y}), series={"flow": flow}), CpOptions(50)
    with pytest.raises(UserError, match="cannot analyse a series"):
        analyse_dataset(dataset, options, 0)
    with pytest.raises(UserError, match="not a series"):
        analyse(dataset.sample("flow"), options, 0)
    plain, declined = analyse_dataset(dataset, options, 0, is_alone=False)
    assert [finding.code for finding in declined.findings] == ["not_analysed"]
    _, mean = analyse_dataset(dataset, options, 0, summaries=["mean"])
    assert (mean.response, mean.selected) == ("flow (mean)", plain.selected)


def test_a_mixture_loses_the_member_that_says_least():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.dirichlet(np.ones(3), 60), columns=["sand", "silt", "clay"])
    sample = sample_of(X, 5 + 9 * X["clay"].to_numpy() + rng.normal(size=60) / 10)
    result = analyse(sample, CpOptions(), 0, mixtures=[list(X)])
    assert result.selected[0] == "clay"
    assert list(result.left_out) in (["sand"], ["silt"])


def test_a_sparse_input_costs_no_rows():
    X, y = categorical()
    X.loc[8:, "b"] = np.nan
    X.loc[:4, "site"] = np.nan
    result = analysed(X, y)
    assert result.details["rows"] == 48
    assert set(result.selected) >= {"a", "soil"}
    assert result.selection["note"][1] == "40 of 48 values missing, replaced by the mean"
    assert "b, site" in result.warnings[-1]


def test_many_levels_bring_no_advantage():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"batch": pd.Categorical(np.arange(80) % 20), "x": rng.normal(size=80)})
    kept = [
        bootstrap(X, rng.normal(size=80), CpOptions(1), seed).kept[:, 1:].all(axis=0)
        for seed in range(300)
    ]
    assert np.mean(kept, axis=0).max() < 0.087 + 0.04


def test_the_order_of_levels_does_not_change_cp():
    X, y = categorical()
    reordered = X.assign(soil=X["soil"].cat.set_categories(["s", "unused", "q", "p", "r"]))
    first, second = (
        attached(analysed(inputs, y).figures, "cp").query("part == 'boundary'")["cp"].tail(6)
        for inputs in (X, reordered)
    )
    np.testing.assert_allclose(first, second)


@pytest.mark.parametrize("jitter", [0.1, 1])
@pytest.mark.parametrize(
    "change",
    [
        lambda X, y: (X, y + 1e9),
        lambda X, y: (X, y * 1e-12),
        lambda X, y: (X, y * 1e200),
        lambda X, y: (X * np.logspace(-12, 12, X.shape[1]), y),
    ],
)
def test_shifts_and_scales_change_nothing(jitter, change):
    X, y = screening_case(0, jitter, rows=32, inputs=18)
    plain, changed = analysed(X, y), analysed(*change(X, y))
    pd.testing.assert_frame_equal(changed.selection, plain.selection)
    assert changed.details["cp"] == pytest.approx(plain.details["cp"], abs=1e-4)
    assert changed.explained == pytest.approx(plain.explained)


def test_an_input_shifted_by_1e9_changes_nothing_beside_an_intercept():
    X, y = uncentred()
    plain, shifted = (analysed(X + shift, y, keep_intercept=True) for shift in (0, 1e9))
    pd.testing.assert_frame_equal(shifted.selection, plain.selection)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y: (X[:10], y[:10]), "more rows than factors.* 10 rows for 10 columns"),
        (lambda X, y: (X.assign(id=pd.Categorical(range(30))), y), "id takes 29"),
        (
            lambda X, y: (X.assign(total=X.x1 + 2 * X.x5 + 3, twin=X.x2), y),
            "total is a linear function of x1, x5\\b.*Leave out total, twin,",
        ),
        (
            lambda X, y: (X.assign(flag=1.0 * (X.x0 > 0.5), kind=pd.Categorical(X.x0 > 0.5)), y),
            "kind is a linear function of flag",
        ),
        (lambda X, y: (X, X.x3), "exact fit: y is a linear function of x3 to"),
        (lambda X, y: (X, X.x3 - X.x4 + 1e9), "exact fit: y is a linear function of x3, x4 to"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_name(change, message):
    with pytest.raises(UserError, match=message):
        analysed(*change(*uncentred()))


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(UserError, match="at most 322,580 resamples"):
        analysed(*screening_case(0), n_resamples=10**6)
    X = pd.DataFrame({"batch": pd.Categorical(np.arange(3000) % 1001)})
    with pytest.raises(UserError, match="at most 1,000 columns"):
        analysed(X, np.arange(3000.0))
    X = pd.DataFrame({"batch": pd.Categorical(np.arange(100_001) % 1000)})
    with pytest.raises(UserError, match="at most 100,000 rows"):
        analysed(X, np.arange(100_001.0))


@pytest.mark.parametrize(
    "bad",
    [
        {"n_resamples": 0},
        {"n_resamples": 2.5},
        {"variance": "MLE"},
        {"criterion": "aic"},
        {"t_threshold": float("nan")},
        {"keep_intercept": "no"},
        {"device": "cuda"},
    ],
)
def test_bad_options_are_refused(bad):
    with pytest.raises(UserError, match=f"{next(iter(bad))} must be"):
        CpOptions(**bad)
