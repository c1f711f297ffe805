"""Draws under ties, against closed forms and against plain rejection sampling."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from vitalfew.core.errors import UserError
from vitalfew.inputs.definition import Input
from vitalfew.inputs.design import latin_hypercube, orthogonal
from vitalfew.inputs.space import Space

N = 4000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def units(names):
    return [Input(name, lower=0, upper=1) for name in names]


def follows(sample, reference):
    return stats.kstest(sample, reference).pvalue > 1e-3


def repeated(**values):
    return pd.DataFrame(values, index=range(N), dtype=float)


def test_blocks_join_through_any_tie_but_not_through_a_fixed_input():
    inputs = [*units("abcdefghi"), Input("k", lower=0.5, upper=0.5)]
    space = Space(inputs, ["a < b + k", "g > k", "c < 2 * b"], [["c", "d"]], [("f", "e", 0.3)])
    assert space.blocks == [["a", "b", "c", "d"], ["e", "f"]]
    assert sorted(space.tied) == list("abcdefg")
    assert space.movable(["h", "k", "c", "a"]) == ["h", "a"]
    assert space.movable(["d", "c"]) == ["d", "c"]


def test_ordered_inputs_are_order_statistics(rng):
    space = Space(units("abc"), ["a < b < c"])
    points = space.draw(N, rng)
    assert follows(points["a"], stats.beta(1, 3).cdf)
    assert follows(points["b"], stats.beta(2, 2).cdf)
    again = space.redraw(points, ["b"], rng)
    assert again[["a", "c"]].equals(points[["a", "c"]])
    assert follows((again["b"] - again["a"]) / (again["c"] - again["a"]), "uniform")
    assert not (again["b"] == points["b"]).any()


@pytest.mark.parametrize("count", [2, 3, 40])
def test_uniform_shares_are_dirichlet(rng, count):
    names = [f"s{j}" for j in range(count)]
    space = Space(units(names), mixtures=[names])
    space.check()
    points = space.draw(N, rng)
    for name in (names[0], names[-1]):
        assert follows(points[name], stats.beta(1, count - 1).cdf)
    moved = space.redraw(points, names[:3], rng)[names[:3]]
    assert follows(moved["s0"] / moved.sum(axis=1), stats.beta(1, len(moved.columns) - 1).cdf)


def test_gamma_and_uniform_shares_are_dirichlet_too(rng):
    """A density proportional to x^2 is beta(3, 1), and a gamma's exponentials cancel."""
    cubic = Input("a", "beta", parameters={"a": 3, "b": 1})
    points = Space([cubic, *units("bcd")], mixtures=[list("abcd")]).draw(N, rng)
    assert follows(points["a"], stats.beta(3, 3).cdf)
    assert follows(points["b"], stats.beta(1, 5).cdf)
    shapes = {"a": 2, "b": 3, "c": 5}
    gammas = [Input(n, "gamma", parameters={"a": a, "scale": 0.1}) for n, a in shapes.items()]
    points = Space(gammas, mixtures=[list("abc")]).draw(N, rng)
    for name, a in shapes.items():
        assert follows(points[name], stats.beta(a, 10 - a).cdf)


def test_bounded_shares_match_plain_rejection(rng):
    lower, upper = np.array([0.1, 0, 0.3, 0.05]), np.array([0.5, 0.15, 0.9, 0.6])
    inputs = [Input(n, lower=a, upper=b) for n, a, b in zip("abcd", lower, upper, strict=True)]
    points = Space(inputs, ["a > d"], [list("abcd")]).draw(N, rng)
    plain = rng.dirichlet(np.ones(4), 200_000)
    plain = plain[((lower < plain) & (plain < upper)).all(axis=1) & (plain[:, 0] > plain[:, 3])]
    for name, column in zip("abcd", plain.T, strict=True):
        assert follows(points[name], column)


def test_inputs_without_room_keep_their_values(rng):
    space = Space(units("abcxy"), ["x <= y"], [list("abc")])
    points = space.draw(3, rng).assign(x=0.0, y=0.0)
    assert space.redraw(points, ["a", "x"], rng).equals(points)


def test_rank_correlations_are_met_and_the_marginals_kept(rng):
    inputs = [
        Input("a", "log-normal", mean=0, sd=2),
        *units("b"),
        Input("n", "integer", 0, 1),
        Input("m", "integer", 1, 3),
    ]
    pairs = [("a", "b", -0.7), ("b", "n", 0.4), ("n", "m", 0.5)]
    space = Space(inputs, correlations=pairs)
    drawn = space.draw(40_000, rng)
    for points in (drawn, space.redraw(drawn, ["b"], rng), space.redraw(drawn, ["a", "n"], rng)):
        found = points.corr("spearman")
        for first, second, value in [*pairs, ("a", "m", 0)]:
            assert found.loc[first, second] == pytest.approx(value, abs=0.015)
        assert follows(points["a"], stats.lognorm(2).cdf)


def test_a_correlated_normal_is_redrawn_from_its_conditional(rng):
    normals = [Input(name, "normal", mean=0, sd=1) for name in "ab"]
    space = Space(normals, correlations=[("a", "b", 6 / np.pi * np.arcsin(0.4))])
    again = space.redraw(repeated(a=0, b=2), ["a"], rng)
    assert follows(again["a"], stats.norm(0.8 * 2, 0.6).cdf)


def test_a_latin_hypercube_stays_even_under_ties():
    free = Space(units("abcdef"))
    space = Space(free.inputs, ["a < b"], correlations=[("c", "d", 0.8)])
    points = latin_hypercube(space, 200, seed=1)
    assert points[["e", "f"]].equals(latin_hypercube(free, 200, seed=1)[["e", "f"]])
    assert sorted((points["c"] * 200).astype(int)) == list(range(200))
    assert points["c"].corr(points["d"]) == pytest.approx(0.8, abs=0.07)
    designs = [latin_hypercube(space, 50, seed) for seed in range(40)]
    error_of_random_draws = stats.beta(1, 2).std() / np.sqrt(50)
    assert np.std([design["a"].mean() for design in designs]) < error_of_random_draws / 2
    pooled = pd.concat(designs)
    assert follows(pooled["a"] / pooled["b"], "uniform")


def test_a_two_level_design_refuses_ties():
    with pytest.raises(UserError, match="ties of a, b"):
        orthogonal(Space(units("ab"), ["a < b"]), 4)


def test_extremes_reach_every_corner_that_the_ties_allow(rng):
    inputs = [*units("abcxyuv"), Input("z", "normal", mean=0, sd=1)]
    space = Space(inputs, ["x < y"], [list("abc")], [("u", "v", 0.95)])
    points = space.extremes(space.draw(400, rng), space.names, rng)

    def corners(names):
        is_corner = (points[names] - points[names].round()).abs().max(axis=1) < 0.05
        return {tuple(row) for row in points.loc[is_corner, names].round().to_numpy()}

    assert corners(["a", "b", "c"]) == {(1, 0, 0), (0, 1, 0), (0, 0, 1)}
    assert corners(["x", "y"]) == {(0, 0), (0, 1), (1, 1)}
    assert corners(["u", "v"]) == {(0, 0), (1, 1)}
    np.testing.assert_allclose(points["z"].abs(), stats.norm.isf(0.001))


def test_nominal_values_are_central_and_valid():
    space = Space(units("abcxy"), ["x < y"], [list("abc")])
    medians = [1 - 0.5**0.5, 0.5**0.5]
    assert space.nominal_row() == pytest.approx([1 / 3] * 3 + medians, abs=0.015)
    inputs = [Input("a", lower=0, upper=1, nominal=0.9), *units("b")]
    assert Space(inputs, mixtures=[["a", "b"]]).nominal_row() == pytest.approx([0.9, 0.1])
    (value,) = Space(units("a"), ["abs(a - 0.5) > 0.3"]).nominal_row()
    assert abs(value - 0.5) > 0.3


def test_a_block_is_fixed_whole_or_not_at_all():
    space = Space(units("abcxyz"), ["x < y"], [list("abc")])
    reduced = Space(space.reduced(["x"]), space.constraints, space.mixtures)
    reduced.check()
    assert [spec.name for spec in reduced.inputs if not spec.is_fixed] == ["x", "y"]


def test_each_kind_of_invalid_point_is_named():
    inputs = [*units("ab"), Input("n", "integer", 1, 3), Input("c", "categorical", levels=["on"])]
    space = Space(inputs, ["a < 0.9"], [["a", "b"]])
    rows = [
        (0.5, 0.5, 1, "on", ""),
        (0.5, 0.5, 1.5, "on", "the range of 'n'"),
        (0.5, 0.5, 4, "on", "the range of 'n'"),
        (np.nan, 0.5, 1, "on", "the range of 'a'"),
        (0.5, 0.5, 1, "off", "the levels of 'c'"),
        (1, 0, 1, "on", "the constraint 'a < 0.9'"),
        (0.5, 0.49999, 1, "on", "the mixture [a, b]"),
    ]
    points = pd.DataFrame(rows, columns=[*space.names, "fault"])
    assert space.faults(points).tolist() == points["fault"].tolist()
    assert space.is_valid(points).tolist() == [True] + [False] * 6
    assert space.faults(points, tolerance=1e-4).iloc[-1] == ""


@pytest.mark.parametrize(
    ("ties", "message"),
    [
        ({"constraints": ["a + b < 0.03"]}, "Almost no room.*a \\+ b < 0.03"),
        ({"constraints": ["a + b == 1"]}, "Almost no room.*mixtures"),
        ({"constraints": ["a < b", "b < a"]}, "Almost no room"),
        ({"constraints": ["half > 0.6"]}, "fixed inputs break"),
        ({"constraints": ["set < 0.65"]}, "nominal values of set"),
        ({"mixtures": [["a", "B"]]}, "'B'.*'b'"),
        ({"mixtures": [["a"]]}, "two or more"),
        ({"mixtures": [["a", "b"], ["b", "c"]]}, "'b' twice"),
        ({"mixtures": [["a", "half"]]}, "only a varies"),
        ({"mixtures": [["a", "percent"]]}, "'percent' needs bounds between 0 and 1"),
        ({"mixtures": [["a", "n"]]}, "'n' must be continuous"),
        ({"mixtures": [["a", "half", "set"]]}, "sums from 1.1"),
        ({"correlations": [("a", "b", 1)]}, "between -1 and 1"),
        ({"correlations": [("a", "b", 0.1), ("b", "a", 0.2)]}, "once"),
        ({"correlations": [("a", "b", 0.8), ("b", "c", 0.8)]}, "cannot hold together"),
        ({"correlations": [("a", "n", 0.9)]}, "between -0.87 and 0.87"),
        ({"correlations": [("a", "kind", 0.5)]}, "no ranks"),
        ({"correlations": [("a", "c", 0.5)], "mixtures": [["a", "b"]]}, "its mixture"),
    ],
)
def test_faulty_ties_are_refused(ties, message):
    others = [
        Input("half", lower=0.5, upper=0.5),
        Input("set", lower=0.6, upper=1, nominal=0.7),
        Input("percent", lower=0, upper=100),
        Input("n", "integer", 0, 1),
        Input("kind", "categorical", levels=["x", "y"]),
    ]
    with pytest.raises(UserError, match=message):
        Space([*units("abc"), *others], **ties).check()


CONDITIONS = {
    "low < high": lambda p: p["low"] < p["high"],
    "s0 + low <= 0.9": lambda p: p["s0"] + p["low"] <= 0.9,
    "n * high > 0.5": lambda p: p["n"] * p["high"] > 0.5,
    "kind == 'x' or s1 > s0": lambda p: (p["kind"] == "x") | (p["s1"] > p["s0"]),
    "abs(low - 0.5) > 0.1": lambda p: (p["low"] - 0.5).abs() > 0.1,
}


@st.composite
def spaces(draw):
    shares = []
    for j in range(draw(st.integers(2, 5))):
        lower = draw(st.sampled_from([0.001, 0.01, 0.15]))
        upper = draw(st.sampled_from([lower, 0.3, 0.7, 1.0]))
        kind = draw(st.sampled_from(["uniform", "uniform", "log-uniform", "triangular"]))
        mode = (lower + upper) / 2 if kind == "triangular" else None
        shares.append(Input(f"s{j}", kind, lower, upper, mode=mode))
    others = [
        Input("low", lower=0, upper=1),
        Input("high", "log-normal", mean=0, sd=1),
        Input("n", "integer", 1, 4),
        Input("kind", "categorical", levels=["x", "y", "z"]),
    ]
    constraints = draw(st.lists(st.sampled_from(list(CONDITIONS)), unique=True, max_size=3))
    pairs = draw(st.lists(st.sampled_from([("low", "high", 0.6), ("n", "low", -0.4)]), unique=True))
    return Space(shares + others, constraints, [[spec.name for spec in shares]], pairs)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(spaces(), st.data())
def test_no_point_is_ever_invalid(space, data):
    try:
        space.check()
    except UserError:
        assume(False)
    rng = np.random.default_rng(data.draw(st.integers(0, 99)))
    made = [space.from_rows([space.nominal_row()]), space.draw(5, rng)]
    made.append(latin_hypercube(space, 6, seed=0))
    for move in (space.redraw, space.extremes, space.redraw, space.extremes):
        names = data.draw(st.lists(st.sampled_from(space.names), unique=True))
        made.append(move(made[-1], names, rng))
        assert made[-1].drop(columns=names).equals(made[-2].drop(columns=names))
    points = pd.concat(made)
    assert space.is_valid(points).all()
    assert all(CONDITIONS[text](points).all() for text in space.constraints)
    np.testing.assert_allclose(points[space.mixtures[0]].sum(axis=1), 1, rtol=1e-11)
    for spec in space.inputs:
        assert spec.lower is None or points[spec.name].between(spec.lower, spec.upper).all()
    assert points["n"].isin([1, 2, 3, 4]).all()
