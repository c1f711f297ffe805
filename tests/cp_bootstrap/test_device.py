import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from cp_bootstrap.cases import CASES, assert_same_models, bootstrap, uncentred
from cp_bootstrap.strict_arrays import STRICT

from benchmarks.cp_cases import sample_of
from vitalfew.core.errors import UserError
from vitalfew.cp_bootstrap.analyse import analyse
from vitalfew.cp_bootstrap.device import CPU
from vitalfew.cp_bootstrap.options import CpOptions


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("criterion", ["unbiased-min-p", "min-cp"])
def test_runs_on_arrays_that_refuse_implicit_transfers(case, criterion):
    X, y = case()
    options = CpOptions(300, criterion=criterion)
    assert_same_models(bootstrap(X, y, options, device=STRICT), bootstrap(X, y, options))


@pytest.mark.parametrize(
    "transfer", [np.asarray, np.square, lambda x: x + np.ones(2), lambda x: np.ones(2)[x], list]
)
def test_the_stand_in_does_refuse(transfer):
    with pytest.raises(TypeError):
        transfer(STRICT.xp.arange(2))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("capacity", [2**9, 2**13])
def test_chunking_changes_nothing(case, capacity):
    X, y = case()
    options, small = CpOptions(100), replace(CPU, capacity=capacity)
    assert_same_models(bootstrap(X, y, options, device=small), bootstrap(X, y, options))


def cupy_without_a_driver():
    def device():
        raise OSError("cudaErrorInsufficientDriver")

    runtime = SimpleNamespace(CUDARuntimeError=OSError)
    return SimpleNamespace(cuda=SimpleNamespace(Device=device, runtime=runtime))


@pytest.mark.parametrize(
    ("cupy", "cause"), [(None, "needs CuPy"), (cupy_without_a_driver(), "no usable GPU")]
)
def test_a_missing_gpu_is_an_error_with_a_remedy(monkeypatch, cupy, cause):
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    with pytest.raises(UserError, match=f"{cause}.*device 'cpu'"):
        analyse(sample_of(*uncentred()), CpOptions(device="gpu"), 0)


def test_lowered_precision_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", cupy_without_a_driver())
    monkeypatch.setenv("CUPY_TF32", "1")
    with pytest.raises(UserError, match="CUPY_TF32"):
        analyse(sample_of(*uncentred()), CpOptions(device="gpu"), 0)


def test_a_job_imports_no_heavy_library():
    code = "import sys, vitalfew.cp_bootstrap.analyse; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "vitalfew.cp_bootstrap.search" in loaded
    assert not loaded & {"cupy", "sklearn", "scipy.stats", "matplotlib", "pydantic"}
