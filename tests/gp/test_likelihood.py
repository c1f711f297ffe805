import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import null_space
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import RBF

from vitalfew.gp.kernel import Kernel
from vitalfew.gp.likelihood import ExactFit
from vitalfew.gp.problem import Problem
from vitalfew.gp.scan import Scan
from vitalfew.gp.warp import Scales


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((60, 4)), columns=list("abcd"))
    y = np.sin(4 * X.a) * X.b + 0.5 * (X.c > 0.5) + rng.normal(0, 0.1, 60)
    X["c"] = pd.cut(X.c, 4, labels=list("wxyz"))
    return Problem(X, y.to_numpy())


@pytest.fixture(scope="module")
def fit(problem):
    return problem.adding(problem.fit(Kernel.empty()), [0, 1, 2])


def covariance(fit):
    """Built from scikit-learn's kernel, without the product's own shortcuts."""
    kernel, design = fit.kernel, fit.design
    product = RBF((design.owners @ kernel.rates) ** -0.5)(design.coordinates)
    additive = design.features @ np.diag(kernel.variances(design)) @ design.features.T
    return additive + kernel.amplitude * product + kernel.noise * np.eye(len(fit.y))


def precision(fit):
    contrasts = null_space(np.ones((1, len(fit.y))))
    return contrasts @ np.linalg.inv(contrasts.T @ covariance(fit) @ contrasts) @ contrasts.T


def plain_fit(problem, fit, log_parameters):
    kernel = fit.kernel.with_parameters(np.exp(log_parameters))
    return ExactFit(kernel, fit.design, Scales(problem.y, plain_only=True))


def test_likelihood_ratio_is_that_of_the_contrasts(problem, fit):
    contrasts = null_space(np.ones((1, 60)))
    fits = [plain_fit(problem, fit, np.linspace(low, -1, 20)) for low in (-5, 0)]
    densities = [
        multivariate_normal(cov=contrasts.T @ covariance(f) @ contrasts).logpdf(f.y @ contrasts)
        for f in fits
    ]
    ratio = fits[0].log_likelihood - fits[1].log_likelihood
    assert ratio == pytest.approx(densities[0] - densities[1], abs=1e-5)


def test_gradient_matches_finite_differences(problem, fit):
    at = np.linspace(-4, -1, 20)
    differences = [
        plain_fit(problem, fit, at + step).log_likelihood
        - plain_fit(problem, fit, at - step).log_likelihood
        for step in 1e-4 * np.eye(20)
    ]
    gradient, _ = plain_fit(problem, fit, at).slopes()
    assert gradient == pytest.approx(np.array(differences) / 2e-4, abs=1e-3)


def test_newton_steps_end_near_the_optimum(problem, fit):
    tuned = problem.on_plain_scale(fit)

    def loss(at):
        trial = plain_fit(problem, fit, at)
        return -trial.log_likelihood, -trial.slopes()[0]

    start = np.log(tuned.kernel.parameters())
    polished = minimize(loss, start, jac=True, bounds=[(-25, 5)] * 20)
    assert -polished.fun - tuned.log_likelihood < 0.5


def test_left_out_errors_match_refits(fit):
    K, y = covariance(fit) + 1e6, fit.y
    for row in (0, 17, 59):
        rest = np.delete(np.arange(60), row)
        predicted = K[row, rest] @ np.linalg.solve(K[np.ix_(rest, rest)], y[rest])
        assert fit.pull[row] / fit.precisions[row] == pytest.approx(y[row] - predicted, abs=1e-4)


def test_low_rank_form_agrees_with_the_exact_one(problem, fit):
    surrogate, terms = problem.surrogate(fit), problem.inputs.terms(3, 4)[None]
    expected = terms[0] @ precision(fit) @ terms[0].T
    assert fit.information(terms)[0] == pytest.approx(expected, abs=1e-3 * expected.max())
    assert surrogate.information(terms)[0] == pytest.approx(expected, abs=0.02 * expected.max())
    assert surrogate.fitted == pytest.approx(fit.fitted, abs=0.005)
    assert surrogate.precisions == pytest.approx(fit.precisions, rel=0.02)


def test_predictive_spread_matches_the_textbook_formula(problem, fit):
    fit = problem.on_plain_scale(fit)
    rows = pd.DataFrame(problem.inputs.values[:2].T, columns=["a", "b"])
    rows["c"] = problem.inputs.levels[2][problem.inputs.values[2].astype(int)]
    noise = fit.kernel.noise
    expected = np.sqrt(noise - noise**2 * precision(fit).diagonal()) * problem.y.std()
    surrogate = problem.surrogate(fit)
    assert surrogate.predict(rows)[1] == pytest.approx(expected, rel=0.02)
    draws = surrogate.draw(4000, np.random.default_rng(0))(problem.inputs.values[:3])
    assert draws.std(axis=1) == pytest.approx(expected, rel=0.08)


def test_scan_is_the_g_prior_bayes_factor_of_a_category(problem):
    empty, y = problem.fit(Kernel.empty()), problem.y
    means = pd.Series(empty.y).groupby(problem.inputs.values[2]).transform("mean")
    r2, g = means.var(ddof=0) / empty.y.var(), 2 + 32 / 3
    expected = -1.5 * np.log1p(g) - (len(y) - 1) / 2 * np.log1p(-r2 * g / (1 + g))
    statistic = Scan(problem.inputs, empty).of_inputs([2])[2]
    assert statistic == pytest.approx(expected + np.log(0.45), rel=0.01)


@given(st.integers(0, 1000), st.floats(-1e3, 1e3), st.floats(1e-3, 1e3))
def test_scales_undo_and_ignore_units(seed, shift, factor):
    values = np.random.default_rng(seed).lognormal(size=30)
    scales, moved = Scales(values), Scales(shift + factor * values)
    assert moved.log_weights == pytest.approx(scales.log_weights, abs=1e-3)
    for scale in range(len(scales.warps)):
        assert scales.undo(scale, scales.apply(scale, values)) == pytest.approx(values)
