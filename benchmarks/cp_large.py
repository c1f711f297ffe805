"""The time and peak memory of `cp-bootstrap` at 100,000 resamples, here on the CPU."""

import resource
import time

import pandas as pd

from benchmarks.cp_cases import screening_case
from vitalfew import CpBootstrap
from vitalfew.cp_bootstrap.options import DeviceName

RESAMPLES = 100_000
SEED = 101
HEADER = "| device | wall time, s | CPU time, s | peak host memory, GB |\n|---|---|---|---|"


def measure(device: DeviceName) -> tuple[str, pd.DataFrame]:
    """A table row, and the ranked models. In a fresh process the time includes starting CUDA."""
    X, y = screening_case(SEED)
    wall, cpu = time.perf_counter(), time.process_time()
    fitted = CpBootstrap(RESAMPLES, device=device, random_state=SEED).fit(X, y)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    hardware = fitted.result_.details["hardware"]
    return f"| {hardware} | {wall:.1f} | {cpu:.1f} | {gigabytes:.2f} |", fitted.models_


if __name__ == "__main__":
    print(HEADER, measure("cpu")[0], sep="\n")
