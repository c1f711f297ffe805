"""The time and peak memory of `cp-bootstrap` at 100,000 resamples, here on the CPU."""

import os
import resource
import time
from pathlib import Path

import pandas as pd

from benchmarks.cp_cases import crime_case, screening_case
from vitalfew import CpBootstrap
from vitalfew.cp_bootstrap.options import DeviceName

RESAMPLES = 100_000
SEED = 101
HEADER = "| design | device | wall, s | CPU, s | peak host memory, GB |\n|---|---|---|---|---|"


def measure(design: str, device: DeviceName) -> tuple[str, pd.DataFrame]:
    """A table row, and the ranked models. In a fresh process the time includes starting CUDA."""
    X, y = (
        crime_case(Path(os.environ["VITALFEW_DATA"])) if design == "crime" else screening_case(SEED)
    )
    wall, cpu = time.perf_counter(), time.process_time()
    fitted = CpBootstrap(RESAMPLES, device=device, random_state=SEED).fit(X, y)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    hardware = fitted.result_.details["hardware"]
    return f"| {design} | {hardware} | {wall:.1f} | {cpu:.1f} | {gigabytes:.2f} |", fitted.models_


if __name__ == "__main__":
    print(HEADER, measure("near-orthogonal", "cpu")[0], sep="\n")
