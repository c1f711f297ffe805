"""These need a GPU, and nothing from conftest.py."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from cp_bootstrap.cases import CASES, assert_matches_refit, assert_same_models, bootstrap

from benchmarks.cp_cases import screening_case
from vitalfew import CpBootstrap
from vitalfew.core.errors import UserError
from vitalfew.cp_bootstrap.device import require_gpu
from vitalfew.cp_bootstrap.options import CpOptions


@pytest.fixture(scope="module")
def gpu():
    try:
        return require_gpu()
    except UserError as error:
        pytest.skip(f"needs a GPU. {error}")


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("criterion", ["unbiased-min-p", "min-cp"])
def test_agrees_with_refitting_every_model(gpu, case, criterion):
    assert_matches_refit(*case(), CpOptions(300, criterion=criterion), device=gpu)


@pytest.mark.parametrize("jitter", [0, 0.3, 1])
def test_same_table_as_the_cpu(gpu, jitter):
    X, y = screening_case(0, jitter)
    options = CpOptions(2000)
    assert_same_models(bootstrap(X, y, options, device=gpu), bootstrap(X, y, options))


@pytest.mark.parametrize("case", CASES)
def test_same_table_with_little_memory_and_a_shifted_response(gpu, case):
    X, y = case()
    options, small = CpOptions(200), replace(gpu, capacity=2**13)
    assert_same_models(bootstrap(X, y + 1e3, options, device=small), bootstrap(X, y + 1e3, options))


def test_the_selector_records_the_device(gpu):
    X, y = screening_case(0)
    on_gpu, on_cpu = (
        CpBootstrap(device=device, random_state=0).fit(X, y + 1e9) for device in ("gpu", "cpu")
    )
    assert on_gpu.result_.details["device"] == "gpu"
    assert on_gpu.result_.details["hardware"] == gpu.hardware
    pd.testing.assert_frame_equal(on_gpu.results_, on_cpu.results_)
    np.testing.assert_array_equal(on_gpu.predict(X), on_cpu.predict(X))
