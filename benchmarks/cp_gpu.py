"""The GPU tests, then the GPU against the CPU: `PYTHONPATH=src python -m benchmarks.cp_gpu`."""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.cp_cases import screening_case
from vitalfew import CpBootstrap
from vitalfew.cp_bootstrap.device import require_gpu
from vitalfew.cp_bootstrap.options import DeviceName
from vitalfew.errors import UserError

RESAMPLES = 100_000
SEED = 101
GPU_TESTS = Path(__file__).parents[1] / "tests" / "cp_bootstrap" / "test_gpu.py"


def measure(device: DeviceName) -> tuple[str, pd.DataFrame]:
    """A table row, and the ranked models. The first fit also pays for starting CUDA."""
    X, y = screening_case(SEED)
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        fitted = CpBootstrap(RESAMPLES, device=device, random_state=SEED).fit(X, y)
        seconds.append(time.perf_counter() - start)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    hardware = fitted.result_.details["hardware"]
    return f"| {hardware} | {seconds[0]:.1f} | {seconds[1]:.1f} | {gigabytes:.2f} |", fitted.models_


def main() -> None:
    # Workers fork from a small server, so that their peak memory owes nothing to this process.
    context = multiprocessing.get_context("forkserver")
    try:
        require_gpu()
    except UserError as error:
        sys.exit(str(error))
    if status := pytest.main([str(GPU_TESTS), "--noconftest", "-q"]):
        sys.exit(status)

    print("\n| device | first fit, s | second fit, s | peak host memory, GB |\n|---|---|---|---|")
    tables = []
    for device in "gpu", "cpu":
        with ProcessPoolExecutor(1, mp_context=context) as fresh_process:
            row, models = fresh_process.submit(measure, device).result()
        print(row, flush=True)
        tables.append(models)
    pd.testing.assert_frame_equal(*tables, rtol=1e-9, atol=1e-9)
    print(f"\nBoth devices give the same table of {len(tables[0]):,} models.")


if __name__ == "__main__":
    main()
