"""Whole commands beside their baselines: python -m benchmarks.workflow [NAME ...]"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from vitalfew.bundle import ROOT
from vitalfew.chang_lee.options import QUICK_EFFORT, ChangLeeOptions

VITALFEW = [sys.executable, "-m", "vitalfew"]
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
MODEL = "def model(x):\n    return {'y': x['x1'] * x['x2'] + x['x3'] ** 2}\n"
GRI_MODEL = f"""
import sys
sys.path.append({str(ROOT)!r})
from benchmarks.real.simulators.ignition import gri
"""
GRI_CALL = """
import vitalfew
from model import gri
vitalfew.run(gri, gri.inputs, budget=150, seed=0, out={out!r}, as_array=True)
"""
REPEATS = 3


def seconds(command, files=None, repeats=1, show=False):
    """The least wall and CPU time of a command, each time in a new folder."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            for name, text in (files or {}).items():
                Path(folder, name).write_text(text)
            before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
            subprocess.run(command, cwd=folder, env=ONE_THREAD, check=True, capture_output=not show)
            after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
        times.append((wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    return np.min(times, axis=0)


def row(work, ours, baseline=None):
    cells = [
        f"{wall:.1f} s ({cpu:.1f})"
        for wall, cpu in [ours, *([baseline] if baseline is not None else [])]
    ]
    ratio = (
        [] if baseline is None else [f"{ours[0] / baseline[0]:.2f} ({ours[1] / baseline[1]:.2f})"]
    )
    print("|", " | ".join([work, *cells, *ratio]), "|", flush=True)


def demo():
    row("`demo`", seconds([*VITALFEW, "demo"], repeats=REPEATS))


def simulator():
    for runs in (100, 1000):
        study = {
            "inputs": {f"x{j}": [0, 1] for j in range(40)},
            "methods": ["cp-bootstrap"],
            "simulator": {"python": "model.py:model", "budget": runs},
        }
        files = {"study.yaml": json.dumps(study), "model.py": MODEL}
        whole = seconds([*VITALFEW, "run", "study.yaml"], files)
        row(f"`run`, {runs:,} runs of an instant Python model", whole)


def gri():
    """It needs Cantera. The target is at most twice the library's CPU time, plus 5 s."""
    from benchmarks.real.simulators.ignition import gri

    simulator = {"python": "model.py:gri", "as_array": True, "budget": 150}
    study = {"seed": 0, "inputs": gri.inputs, "simulator": simulator}
    files = {"study.yaml": json.dumps(study), "model.py": GRI_MODEL}
    command = seconds([*VITALFEW, "run", "study.yaml", "--cores", "2"], files)
    for label, out in [("`vitalfew.run`", None), ("the same with `out`", "results")]:
        library = seconds([sys.executable, "-c", GRI_CALL.format(out=out)], files)
        row(f"`run`, GRI, 150 runs, beside {label}", command, library)


def dag():
    for runs in (1000, 10_000):
        simulator = {"command": "true", "budget": runs, "runs_per_job": 1}
        study = {"methods": ["cp-bootstrap"], "inputs": {"a": [0, 1]}, "simulator": simulator}
        dry_run = seconds([*VITALFEW, "run", "study.yaml", "-n"], {"study.yaml": json.dumps(study)})
        row(f"`run -n`, {runs:,} runs in as many jobs", dry_run)


def chang_lee(effort):
    """It needs conda, and an R with BayesTree and tgp."""
    options = vars(ChangLeeOptions()) | {"seed": 1, "design_runs": 150}
    options |= QUICK_EFFORT if effort == "quick" else {}
    settings = [
        f"{name}={value}" for name, value in options.items() if isinstance(value, int | str)
    ]
    serial = seconds(["Rscript", ROOT / "benchmarks" / "chang_lee_serial.R", *settings], show=True)
    command = [*VITALFEW, "run", ROOT / "config" / "chang-lee.yaml", "--sdm", "conda", "-c", "2"]
    command += ["--config", f"effort={effort}"]
    seconds([*command, "--conda-create-envs-only"])
    row(f"`chang-lee`, {effort} effort, beside one R script", seconds(command, show=True), serial)


BENCHMARKS = {
    "demo": demo,
    "simulator": simulator,
    "gri": gri,
    "dag": dag,
    "chang-lee": partial(chang_lee, "full"),
    "chang-lee-quick": partial(chang_lee, "quick"),
}

if __name__ == "__main__":
    print("| work | wall time (CPU) | baseline | ratio |\n|---|---|---|---|")
    for name in sys.argv[1:] or ["demo", "simulator", "dag"]:
        BENCHMARKS[name]()
