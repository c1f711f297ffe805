import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import null_space
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import RBF

from vitalfew.gp.model.inputs import Inputs
from vitalfew.gp.model.kernel import Kernel
from vitalfew.gp.model.likelihood import ExactFit
from vitalfew.gp.model.problem import Problem
from vitalfew.gp.model.regression import Reduced, Regression
from vitalfew.gp.model.rows import RowStructure
from vitalfew.gp.model.warp import Scales
from vitalfew.gp.selection.score_test import ScoreTest

N_PARAMETERS = 4 * 6 + 3 + 2


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((60, 4)), columns=list("abcd"))
    y = np.sin(4 * X.a) * X.b + 0.5 * (X.c > 0.5) + rng.normal(0, 0.1, 60)
    X["c"] = pd.cut(X.c, 4, labels=list("wxyz"))
    return Problem(Inputs(X), y.to_numpy(), RowStructure(60))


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
    return ExactFit(kernel, fit.design, problem.on_plain_scale().scales)


def test_likelihood_ratio_is_that_of_the_contrasts(problem, fit):
    contrasts = null_space(np.ones((1, 60)))
    fits = [plain_fit(problem, fit, np.linspace(low, -1, N_PARAMETERS)) for low in (-5, 0)]
    densities = [
        multivariate_normal(cov=contrasts.T @ covariance(f) @ contrasts).logpdf(f.y @ contrasts)
        for f in fits
    ]
    ratio = fits[0].log_likelihood - fits[1].log_likelihood
    assert ratio == pytest.approx(densities[0] - densities[1], abs=1e-5)


def test_gradient_matches_finite_differences(problem, fit):
    at = np.linspace(-4, -1, N_PARAMETERS)
    differences = [
        plain_fit(problem, fit, at + step).log_likelihood
        - plain_fit(problem, fit, at - step).log_likelihood
        for step in 1e-4 * np.eye(N_PARAMETERS)
    ]
    gradient, _ = plain_fit(problem, fit, at).derivatives()
    assert gradient == pytest.approx(np.array(differences) / 2e-4, abs=1e-3)


def test_newton_steps_end_near_the_optimum(problem, fit):
    tuned = problem.on_plain_scale().fit(fit.kernel.adding([], fit.unexplained))

    def loss(at):
        trial = plain_fit(problem, fit, at)
        return -trial.log_likelihood, -trial.derivatives()[0]

    start = np.log(tuned.kernel.parameters())
    polished = minimize(loss, start, jac=True, bounds=[(-25, 5)] * N_PARAMETERS)
    assert -polished.fun - tuned.log_likelihood < 0.5


def test_left_out_errors_match_refits(fit):
    K, y = covariance(fit) + 1e6, fit.y
    for row in (0, 17, 59):
        rest = np.delete(np.arange(60), row)
        predicted = K[row, rest] @ np.linalg.solve(K[np.ix_(rest, rest)], y[rest])
        assert fit.alpha[row] / fit.precisions[row] == pytest.approx(y[row] - predicted, abs=1e-4)


def test_low_rank_form_agrees_with_the_exact_one(problem, fit):
    process, functions = problem.low_rank(fit), problem.inputs.test_functions(3, 4)[None]
    posterior = Regression(process.features).posterior(
        fit.y, process.spectra @ process.weights, fit.kernel.noise
    )
    expected = functions[0] @ precision(fit) @ functions[0].T
    assert fit.information(functions)[0] == pytest.approx(expected, abs=1e-3 * expected.max())
    assert posterior.information(functions)[0] == pytest.approx(expected, abs=0.02 * expected.max())
    assert posterior.fitted == pytest.approx(fit.fitted, abs=0.005)
    assert posterior.precisions == pytest.approx(fit.precisions, rel=0.02)


@pytest.mark.parametrize("n_features", [8, 50], ids=["by features", "by rows"])
def test_regression_matches_the_textbook_formulas(n_features):
    rng = np.random.default_rng(0)
    F, y = rng.normal(size=(n_features, 30)), rng.normal(size=30)
    variances, folds = rng.random(n_features) / 5, np.arange(30) // 10
    K = F.T * variances @ F + 0.3 * np.eye(30)
    P, posterior = np.linalg.inv(K), Regression(F).posterior(y, variances, 0.3)
    assert posterior.alpha == pytest.approx(P @ y)
    assert posterior.trace == pytest.approx(np.trace(P))
    assert posterior.feature_information == pytest.approx(np.diag(F @ P @ F.T))

    predicted = K[:10, 10:] @ np.linalg.solve(K[10:, 10:], y[10:])
    assert posterior.left_out_errors(folds)[:10] == pytest.approx(y[:10] - predicted)
    spread = np.sqrt(np.diag(np.linalg.inv(F @ F.T / 0.3 + np.diag(1 / variances))))
    assert posterior.deviations(5000, rng).std(axis=1) == pytest.approx(spread, rel=0.05)

    means = np.array([0.5, -1])
    reduced = Reduced(posterior, np.arange(2), means)
    without = np.linalg.inv(K - F[:2].T * variances[:2] @ F[:2])
    assert reduced.alpha == pytest.approx(without @ (y + means @ F[:2]))
    assert reduced.information(F[None, :3])[0] == pytest.approx(F[:3] @ without @ F[:3].T, abs=1e-3)


def test_the_statistic_is_the_g_prior_bayes_factor_of_a_category(problem):
    empty, y = problem.fit(Kernel.empty()), problem.y
    means = pd.Series(empty.y).groupby(problem.inputs.values[2]).transform("mean")
    r2, g = means.var(ddof=0) / empty.y.var(), 2 + 32 / 3
    expected = -1.5 * np.log1p(g) - (len(y) - 1) / 2 * np.log1p(-r2 * g / (1 + g))
    statistic = ScoreTest(problem, empty, []).of_inputs([2])[2]
    assert statistic == pytest.approx(expected + np.log(0.45), rel=0.01)


@given(st.integers(0, 1000), st.floats(-1e3, 1e3), st.floats(1e-3, 1e3))
def test_scales_undo_and_ignore_units(seed, shift, factor):
    values = np.random.default_rng(seed).lognormal(size=30)
    scales, moved = Scales(values), Scales(shift + factor * values)
    assert moved.log_weights == pytest.approx(scales.log_weights, abs=1e-3)
    for scale in range(len(scales.warps)):
        assert scales.warps[scale].undo(scales.warps[scale].apply(values)) == pytest.approx(values)
