import numpy as np
import pytest
from scipy import stats

from vitalfew.inputs.definition import Input
from vitalfew.inputs.design import latin_hypercube, orthogonal
from vitalfew.inputs.space import Space
from vitalfew.study.budget import orthogonal_sizes

U = np.linspace(0.001, 0.999, 97)
CONTINUOUS = [
    (Input("x", lower=-1, upper=3), stats.uniform(-1, 4)),
    (Input("x", "log-uniform", 1e-3, 10), stats.loguniform(1e-3, 10)),
    (Input("x", "normal", mean=5, sd=2), stats.norm(5, 2)),
    (Input("x", "normal", lower=4, mean=5, sd=2), stats.truncnorm(-0.5, np.inf, 5, 2)),
    (Input("x", "log-normal", mean=1, sd=0.5), stats.lognorm(0.5, scale=np.e)),
    (Input("x", "triangular", 1, 5, mode=2), stats.triang(0.25, 1, 4)),
    (Input("x", "triangular", 1, 5, mode=5), stats.triang(1, 1, 4)),
    (Input("x", "normal", lower=10, mean=0, sd=1), stats.truncnorm(10, np.inf)),
    (Input("x", "expon", upper=4, parameters={"scale": 2}), stats.truncexpon(2, scale=2)),
    (Input("x", "uniform", parameters={"loc": 2, "scale": 3}), stats.uniform(2, 3)),
]


@pytest.mark.parametrize(("spec", "distribution"), CONTINUOUS)
def test_quantiles_equal_scipys(spec, distribution):
    space = Space([spec])
    points = space.from_unit(U[:, None])
    np.testing.assert_allclose(points["x"], distribution.ppf(U), atol=1e-9)
    np.testing.assert_allclose(space.to_unit(points)[:, 0], U, atol=1e-9)
    assert space.nominal_row() == [pytest.approx(distribution.median())]


def test_whole_numbers_and_levels_are_equally_likely_and_keep_their_types():
    space = Space([Input("n", "integer", 1, 3), Input("c", "categorical", levels=["off", 2, 0.5])])
    points = latin_hypercube(space, 30, seed=0)
    rows = space.to_rows(points)
    assert sorted(repr(n) for n, _ in rows) == ["1"] * 10 + ["2"] * 10 + ["3"] * 10
    assert sorted(repr(c) for _, c in rows) == ["'off'"] * 10 + ["0.5"] * 10 + ["2"] * 10
    assert space.from_rows(rows).equals(points)
    assert space.from_unit(space.to_unit(points)).equals(points)


def test_a_seed_gives_the_design_that_version_0_2_gave():
    inputs = [
        Input("a", lower=-1, upper=3),
        Input("b", "log-uniform", 1e-3, 10),
        Input("c", "normal", lower=4, mean=5, sd=2),
        Input("d", "log-normal", mean=1, sd=0.5),
        Input("e", "triangular", 1, 5, mode=2),
        Input("f", "integer", 1, 9),
        Input("g", "categorical", levels=["x", "y", "z"]),
    ]
    space = Space(inputs)
    first = space.to_rows(latin_hypercube(space, 5, seed=3))[0]
    stored = [
        1.1902702298337284,
        5.828705013166591,
        4.592875416726873,
        1.4970465193773226,
        2.1086640524303086,
        1,
        "y",
    ]
    assert first[:-1] == pytest.approx(stored[:-1], rel=1e-12)
    assert first[-1] == stored[-1]


@pytest.mark.parametrize("runs", orthogonal_sizes(320))
def test_every_offered_size_gives_an_orthogonal_design(runs):
    inputs = [Input(f"x{j}", lower=-1, upper=1) for j in range(runs - 2)]
    X = orthogonal(Space([Input("fixed", lower=1, upper=1), *inputs]), runs).to_numpy()
    assert (runs * np.eye(runs - 1) == X.T @ X).all()
