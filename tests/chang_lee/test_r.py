import io
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from lab import require_r, run

from vitalfew.chang_lee import r
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import Problem
from vitalfew.chang_lee.sensitivity import index_draws, inert_main_effect
from vitalfew.core.errors import UserError

X = np.random.default_rng(0).random((40, 3))
Y = 4 * X[:, 1] + np.sin(30 * X[:, 2]) / 10
SHORT = ChangLeeOptions(sens_burn=50, sens_draws=20, sens_thin=2, nn_lhs=200)
GRID = np.random.default_rng(1).normal(size=(6, 8))


@pytest.fixture(params=["BayesTree", "dbarts"])
def options(request):
    require_r(request.param)
    return ChangLeeOptions(bart_package=request.param, bart_burn=20, bart_draws=30)


def in_plain_r(folder, call):
    np.column_stack([X, Y]).tofile(folder / "data.bin")
    script = f"""
        data <- matrix(readBin("data.bin", "double", 160), ncol = 4, byrow = TRUE)
        x <- data[, 1:3]; y <- data[, 4]
        set.seed(7)
        write.table(format({call}, digits = 17), "out.txt", quote = FALSE,
                    row.names = FALSE, col.names = FALSE)
    """
    run(["Rscript", "-e", script], cwd=folder)
    return np.loadtxt(io.StringIO((folder / "out.txt").read_text()))


def test_bart_equals_the_same_call_in_plain_r(options, tmp_path):
    expected = in_plain_r(
        tmp_path,
        f"""with({options.bart_package}::bart(x, y, x.test = x[1:5, ], sigest = sd(y), ntree = 10,
                 nskip = 20, ndpost = 30, verbose = FALSE), cbind(varcount, yhat.test))""",
    )
    counts, fits = r.bart(X, Y, options, trees=10, seed=7, X_test=X[:5])
    np.testing.assert_allclose(np.hstack([counts, fits]), expected, rtol=1e-12)


@pytest.mark.parametrize("shape", [(12, 40), (12, 1)])
def test_bart_takes_one_input_or_more_inputs_than_rows(options, shape):
    wide = np.random.default_rng(0).random(shape)
    counts, _ = r.bart(wide, wide[:, 0], options, trees=10, seed=1)
    assert counts.shape == (30, shape[1])
    assert counts.sum() > 0


def test_sens_equals_the_same_call_in_plain_r(tmp_path):
    require_r("tgp")
    expected = in_plain_r(
        tmp_path,
        """with(tgp::sens(x, y, nn.lhs = 200, model = tgp::btgp, rect = cbind(rep(0, 3), 1),
                BTE = c(50, 90, 2), verb = 0)$sens, cbind(S, T))""",
    )
    np.testing.assert_allclose(np.hstack(r.sens(X, Y, SHORT, seed=7)), expected, atol=1e-7)


def test_an_input_made_inert_loses_its_main_effect():
    require_r("tgp")
    problem = Problem(X, Y, ["a", "b", "c"])
    assert index_draws(problem, SHORT, 1)["main"].mean(axis=0)[1] > 0.9
    assert inert_main_effect(problem, 1, SHORT, 1) < 0.3
    assert index_draws(problem.restricted_to(["b"]), SHORT, 1)["main"].shape == (20, 1)


def test_parallel_tgp_jobs_in_one_folder_do_not_collide(tmp_path, monkeypatch):
    require_r("tgp")
    monkeypatch.chdir(tmp_path)
    bystander = tmp_path / "best_parts_1.out"  # a name that tgp writes and deletes
    bystander.write_text("mine")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        together = list(pool.map(r.sens, [X] * 4, [Y] * 4, [SHORT] * 4, [1, 2, 1, 2]))
    np.testing.assert_array_equal(together[:2], together[2:])
    assert not np.array_equal(together[0], together[1])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "array",
    [GRID, GRID.T, np.asfortranarray(GRID), GRID[::2, ::-3], GRID[:1], (GRID * 9).astype(int)],
    ids=["non-square", "transposed", "Fortran", "sliced", "one row", "integer"],
)
def test_matrices_reach_r_and_come_back_exactly(array):
    require_r("base")
    matrix = r.to_r(array)
    seen = [[matrix.rx(i + 1, j + 1)[0] for j in range(array.shape[1])] for i in range(len(array))]
    assert seen == array.tolist()
    assert r.from_r(matrix).tolist() == array.tolist()
    assert r.from_r(r.to_r(array[:, 1])).tolist() == array[:, 1].tolist()


def test_a_missing_package_is_named_with_the_remedy():
    require_r("base")
    with pytest.raises(UserError, match=r'install\.packages\("noSuchPackage"\)'):
        r.require("noSuchPackage")
