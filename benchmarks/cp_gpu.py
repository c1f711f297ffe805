"""The GPU tests, then the GPU against the CPU: `PYTHONPATH=src python -m benchmarks.cp_gpu`."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.cp_large import HEADER, measure
from vitalfew.core.errors import UserError
from vitalfew.cp_bootstrap.device import require_gpu

GPU_TESTS = Path(__file__).parents[1] / "tests" / "cp_bootstrap" / "test_gpu.py"


def main() -> None:
    # Workers fork from a small server, so that their peak memory owes nothing to this process.
    context = multiprocessing.get_context("forkserver")
    try:
        require_gpu()
    except UserError as error:
        sys.exit(str(error))
    status = pytest.main(
        [str(GPU_TESTS), "--noconftest", "-q", "-o", "addopts=--import-mode=importlib"]
    )

    print(f"\n{HEADER}")
    for design in ["near-orthogonal", *["crime"] * ("VITALFEW_DATA" in os.environ)]:
        tables = []
        for device in "gpu", "cpu":
            with ProcessPoolExecutor(1, mp_context=context) as fresh_process:
                row, models = fresh_process.submit(measure, design, device).result()
            print(row, flush=True)
            tables.append(models)
        pd.testing.assert_frame_equal(*tables, rtol=1e-9, atol=1e-9)
    print("\nBoth devices give the same tables of models.")
    sys.exit(status)


if __name__ == "__main__":
    main()
