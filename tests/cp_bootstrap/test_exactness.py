import io
import shutil
import subprocess
from itertools import product

import numpy as np
import pandas as pd
import pytest
from cp_bootstrap.cases import (
    CASES,
    all_models,
    assert_matches_refit,
    bootstrap,
    categorical,
    design_of,
    ill_conditioned,
    read_table,
    refitted,
    rss,
    uncentred,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.cp_cases import screening_case
from vitalfew.cp_bootstrap.boundary import lower_boundary
from vitalfew.cp_bootstrap.bounds import ceilings, floor_terms, floors
from vitalfew.cp_bootstrap.device import CPU
from vitalfew.cp_bootstrap.full_model import fit_full_model
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.cp_bootstrap.resamples import draw_scores
from vitalfew.cp_bootstrap.submodel import Submodel

PUBLIC = [("bodyfat.csv", "BodyFat"), ("bank_deom_reconstructed.csv", "DEOM")]
CRITERIA = ["unbiased-min-p", "min-cp"]


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=12)
@given(
    seed=st.integers(0, 10**6),
    options=st.builds(
        CpOptions,
        n_resamples=st.sampled_from([150, 20, 1]),
        variance=st.sampled_from(["unbiased", "mle"]),
        criterion=st.sampled_from(CRITERIA),
        t_threshold=st.sampled_from([3**0.5, 0.3, 3.0]),
        keep_intercept=st.booleans(),
    ),
)
def test_agrees_with_refitting_every_model_on_every_resample(case, seed, options):
    assert_matches_refit(*case(seed), options, seed)


@pytest.mark.parametrize("jitter", [0, 0.3, 1])
def test_agrees_with_refitting_at_93_factors(jitter):
    assert_matches_refit(*screening_case(0, jitter), CpOptions(150))


@pytest.mark.parametrize(("file", "response"), PUBLIC)
@pytest.mark.parametrize("criterion", CRITERIA)
def test_agrees_with_refitting_on_public_data(shared_data, file, response, criterion):
    assert_matches_refit(*read_table(shared_data / file, response), CpOptions(criterion=criterion))


@pytest.mark.parametrize("variance", ["unbiased", "mle"])
def test_resamples_are_distributed_like_whole_resampled_responses(variance):
    X, y = (part[:16] for part in uncentred())
    design, options = design_of(X)[0], CpOptions(4000, variance=variance)
    coefficients, (squares,), *_ = np.linalg.lstsq(design, y)
    sd = np.sqrt(squares / (16 if variance == "mle" else 6))
    responses = np.random.default_rng(1).normal(design @ coefficients, sd, (4000, 16)).T

    refits, squares, *_ = np.linalg.lstsq(design, responses)
    expected = refits.T / np.sqrt(np.outer(squares / 6, np.diag(np.linalg.inv(design.T @ design))))
    full = fit_full_model(X, y, "y")
    drawn = draw_scores(full, options, 0)[1:] @ full.root.T
    assert stats.ks_2samp(abs(drawn), abs(expected)).pvalue.min() > 0.001

    table, _ = refitted(X, np.column_stack([y, responses]), options)
    inclusion = table["frequency"] @ table.index.str.get_dummies(", ").to_frame().to_numpy()
    np.testing.assert_allclose(bootstrap(X, y, options).inclusion, inclusion, atol=0.04)


@given(seed=st.integers(0, 10**6), jitter=st.sampled_from([0, 0.1, 2]), shift=st.floats(0, 3))
def test_the_bounds_hold_whatever_the_guess(seed, jitter, shift):
    rng = np.random.default_rng(seed)
    X, y = screening_case(seed, jitter, rows=16, inputs=8)
    root = fit_full_model(X + shift, y, "y").root
    correlation, t = root @ root.T, 2 * rng.normal(size=(30, 9))
    dropped = rng.random((30, 9)) < 0.6
    exact = np.array(
        [(t[:, d] @ np.linalg.inv(correlation[np.ix_(d, d)]) * t[:, d]).sum(1) for d in dropped]
    )
    assert (floors(floor_terms(correlation, t, rng.random(9), CPU), dropped) <= exact).all()
    assert (ceilings(correlation, t, dropped, CPU) >= np.diag(exact)).all()


@pytest.mark.parametrize("case", [categorical, ill_conditioned])
@pytest.mark.parametrize("keep_intercept", [False, True])
def test_the_boundary_is_the_lowest_cp_of_all_models(case, keep_intercept):
    X, y = case()
    design, owners = design_of(X)
    variance, lowest = rss(design, y) / (len(y) - len(owners)), {}
    for model in product([True, keep_intercept], *[[True, False]] * X.shape[1]):
        kept = np.array(model)[owners]
        cp = rss(design[:, kept], y) / variance + 2 * kept.sum() - len(y)
        lowest[kept.sum()] = min(cp, lowest.get(kept.sum(), np.inf))
    assert lower_boundary(fit_full_model(X, y, "y"), keep_intercept) == pytest.approx(lowest)


def test_the_boundary_goes_up_to_twenty_inputs():
    X, y = screening_case(0, jitter=0, rows=32, inputs=21)
    assert lower_boundary(fit_full_model(X, y, "y"), False) == {}
    full = fit_full_model(X.iloc[:, :20], y, "y")
    weakest_first = np.cumsum([0, *np.sort(full.scores**2)])  # orthogonal columns just add up
    expected = {21 - count: extra + 21 - 2 * count for count, extra in enumerate(weakest_first)}
    assert lower_boundary(full, False) == pytest.approx(expected)


LEAPS = """
rows <- read.csv(commandArgs(TRUE)[1]); y <- rows[[commandArgs(TRUE)[2]]]
x <- as.matrix(rows[names(rows) != commandArgs(TRUE)[2]])
found <- summary(leaps::regsubsets(x, y, nvmax = ncol(x)))
factors <- apply(found$which[, -1], 1, function(kept) paste(colnames(x)[kept], collapse = ", "))
write.csv(data.frame(size = rowSums(found$which), cp = found$cp, factors), row.names = FALSE)
"""


@pytest.mark.parametrize(("file", "response"), PUBLIC)
def test_agrees_with_leaps(shared_data, file, response):
    if not shutil.which("Rscript") or subprocess.call(["Rscript", "-e", "library(leaps)"]):
        pytest.skip("needs R with the package leaps")
    printed = subprocess.check_output(["Rscript", "-e", LEAPS, shared_data / file, response])
    leaps = pd.read_csv(io.BytesIO(printed), index_col="size")
    options = CpOptions(2000, criterion="min-cp", keep_intercept=True)
    run = bootstrap(*read_table(shared_data / file, response), options)

    boundary = pd.Series(lower_boundary(run.full, keep_intercept=True))
    np.testing.assert_allclose(boundary[leaps.index], leaps["cp"], atol=1e-6)
    best, expected = all_models(run).loc[run.best], leaps.loc[leaps["cp"].idxmin()]
    assert best["factors"] == f"(intercept), {expected['factors']}"
    assert best["cp"] == pytest.approx(expected["cp"])


@pytest.mark.parametrize("case", [uncentred, categorical, ill_conditioned])
@pytest.mark.parametrize("intercept", [True, False])
def test_coefficients_are_those_of_least_squares(case, intercept):
    X, y = case()
    design, owners = design_of(X)
    kept = np.isin(np.arange(X.shape[1] + 1), [0, 1, 2, 4] if intercept else [1, 2, 4])
    columns = design[:, kept[owners]]
    solver = np.linalg.pinv(columns)
    variance = rss(columns, y) / (len(y) - len(solver))

    model = Submodel(fit_full_model(X, y, "y"), kept)
    table = model.table().head(len(solver))  # the last level's effect follows from the others
    np.testing.assert_allclose(table["coefficient"], solver @ y, rtol=1e-6)
    errors = np.sqrt(variance * np.square(solver).sum(axis=1))
    np.testing.assert_allclose(table["standard_error"], errors, rtol=1e-6)
    np.testing.assert_allclose(model.predict(X), columns @ solver @ y, atol=1e-6)
