"""The calls into R. No other module imports rpy2."""

import contextlib
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.core.errors import UserError

_USE_CONDA = "Or add `--sdm conda`, and the workflow installs what it needs."


def require(package: str) -> dict[str, str]:
    """Versions of R, rpy2 and the package; an error with the remedy if one is missing."""
    r = _session().r
    if not r["requireNamespace"](package, quietly=True)[0]:
        raise UserError(
            f"The method chang-lee needs the R package {package}, which R cannot load. "
            f'Install it in R with install.packages("{package}"). {_USE_CONDA}'
        )
    return {
        "R": r("as.character(getRversion())")[0],
        "rpy2": version("rpy2"),
        package: r["as.character"](r["packageVersion"](package))[0],
    }


def bart(
    X: np.ndarray,
    y: np.ndarray,
    options: ChangLeeOptions,
    trees: int,
    seed: int,
    X_test: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray | None]:
    """Split counts (draws, inputs) and, if asked for, the fit at `X_test` (draws, rows)."""
    require(options.bart_package)
    r = _session().r
    test = {} if X_test is None else {"x.test": to_r(X_test)}
    with _seeded_scratch_folder(seed):
        fit = r["getExportedValue"](options.bart_package, "bart")(
            to_r(X),
            to_r(y),
            **test,
            sigest=r["sd"](to_r(y)),
            ntree=trees,
            nskip=options.bart_burn,
            ndpost=options.bart_draws,
            keeptrainfits=False,
            verbose=False,
        )
    counts = from_r(fit.rx2("varcount")).reshape(options.bart_draws, -1)
    if X_test is None:
        return counts, None
    return counts, from_r(fit.rx2("yhat.test")).reshape(options.bart_draws, -1)


def sens(
    X: np.ndarray, y: np.ndarray, options: ChangLeeOptions, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Posterior draws (draws, inputs) of the main and total effects over the unit cube."""
    require("tgp")
    with _seeded_scratch_folder(seed):
        fit = _session().r("tgp::sens")(
            to_r(X),
            to_r(y),
            **{"nn.lhs": options.nn_lhs},
            rect=to_r(np.tile([0, 1], (X.shape[1], 1))),
            BTE=_tgp_chain(options),
            verb=0,
        )
    indices = fit.rx2("sens")
    return from_r(indices.rx2("S")), from_r(indices.rx2("T"))


def tgp_fit(X: np.ndarray, y: np.ndarray, options: ChangLeeOptions, seed: int) -> np.ndarray:
    """The treed Gaussian process's posterior mean at each row."""
    require("tgp")
    with _seeded_scratch_folder(seed):
        fit = _session().r("tgp::btgp")(to_r(X), to_r(y), BTE=_tgp_chain(options), verb=0)
    return from_r(fit.rx2("Zp.mean"))


def to_r(array: np.ndarray) -> Any:
    """A double vector or matrix, whatever the array's type and memory layout."""
    robjects = _session()
    flat = np.asarray(array, dtype=float).ravel(order="F")
    vector = robjects.FloatVector(robjects.rinterface.FloatSexpVector.from_memoryview(flat.data))
    return vector if array.ndim == 1 else robjects.r["matrix"](vector, nrow=len(array))


def from_r(values: Any) -> np.ndarray:
    shape = _session().r["dim"](values) or [len(values)]
    return np.array(values.memoryview(), dtype=float).reshape(tuple(shape), order="F")


def _tgp_chain(options: ChangLeeOptions) -> Any:
    steps = options.sens_burn + options.sens_draws * options.sens_thin
    return to_r(np.array([options.sens_burn, steps, options.sens_thin]))


@contextlib.contextmanager
def _seeded_scratch_folder(seed: int) -> Iterator[None]:
    # tgp writes and deletes files of fixed names in the working directory.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _session().r["set.seed"](seed)
        yield


@cache
def _session() -> Any:
    try:
        from rpy2 import robjects
    except Exception as error:  # rpy2 reports a missing R with several kinds of exception
        raise UserError(
            f"The method chang-lee needs R and rpy2, which did not start ({error}). "
            f"Install R, then `pip install rpy2`. {_USE_CONDA}"
        ) from error
    return robjects
