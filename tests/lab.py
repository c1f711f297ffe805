"""A study in a folder, driven through the real command as a user would."""

import contextlib
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import psutil
import pytest
import yaml

ROOT = Path(__file__).parents[1]
VITALFEW = [sys.executable, "-m", "vitalfew"]
SNAKEMAKE = [sys.executable, "-m", "snakemake"]
ONE_BATCH = ["--config", "gp={max_rounds: 1}"]  # where the rounds are not what is tested
TIMEOUT = 1200  # seconds
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["pandas", "pytest", "snakemake.cli", "vitalfew.cli.launch"])

SMALL_CHANG_LEE = {
    "bart_runs": 2,
    "keep": 2,
    "keep_linear": 1,
    "alm_rounds": 2,
    "alm_batch": 2,
    "sens_replicates": 2,
    "rank_ranges": [2],
    "ranks_ignored": [0],
    "min_drop": 0.1,
}

MODEL = """\
import json, os, sys, time
from pathlib import Path
here = Path(__file__).parent
x = json.loads(Path(sys.argv[1]).read_text())
with (here / "calls.txt").open("a") as calls:
    calls.write(json.dumps(x) + "\\n")
call = len((here / "calls.txt").read_text().splitlines())
out = {{"y": 5 * x["a"] - 3 * x["b"] + (x["a"] * 1e4 % 1) / 100}}
{body}
Path(sys.argv[2]).write_text(json.dumps(out))
"""

# Runs from the fourth on wait while the file `hold` exists.
HOLD = """
    while call >= 4 and (here / "hold").exists():
        time.sleep(0.05)
"""


def run(command, *, succeeds=True, **options):
    """Everything that the command printed."""
    done = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=TIMEOUT,
        **options,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def vitalfew(*arguments, succeeds=True, cwd=".", env=None):
    """The command in a process of its own, forked from one that has done the slow imports."""
    if env:  # it may change what is imported
        return run([*VITALFEW, *arguments], succeeds=succeeds, cwd=cwd, env=env)
    with tempfile.NamedTemporaryFile("r") as printed:
        words, place = list(map(str, arguments)), Path(cwd).resolve()
        process = FORKS.Process(
            target=_command, args=(words, place, dict(os.environ), printed.name)
        )
        process.start()
        process.join(TIMEOUT)
        process.kill()
        assert (process.exitcode == 0) == succeeds and process.exitcode is not None, printed.read()
        return printed.read()


def _command(arguments, cwd, environment, output):
    from vitalfew.cli.main import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    file = os.open(output, os.O_WRONLY | os.O_APPEND)
    for stream in sys.stdout, sys.stderr:
        os.dup2(file, stream.fileno())
    sys.argv[1:] = arguments
    main()


def refusal(*arguments, **options):
    message = vitalfew(*arguments, succeeds=False, **options)
    assert 'workflow/job.py", line' not in message and "Traceback (most" not in message, message
    return message


def selected(out, method=None, response=None):
    table = pd.read_csv(out / "selection.csv", dtype={"input": str})
    for column, value in [("method", method), ("response", response)]:
        table = table[table[column] == value] if value else table
    return set(table[table["selected"]]["input"])


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def kill_everything(process):
    """kill -9 for a command from `Lab.start` and all that it started."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def children_of(process):
    return psutil.Process(process.pid).children(recursive=True)


@cache
def has_r(package):
    if not (shutil.which("Rscript") and find_spec("rpy2")):
        return False
    probe = f"quit(status = !requireNamespace('{package}', quietly = TRUE))"
    return subprocess.run(["Rscript", "-e", probe]).returncode == 0


def require_r(*packages):
    for package in packages:
        if not has_r(package):
            pytest.skip(f"needs R, rpy2 and the R package {package}")


class Lab:
    """By default: four inputs of which a and b matter, and the quickest method."""

    def __init__(self, folder, body="", **simulator):
        self.folder, self.out, self.file = folder, folder / "out", folder / "study.yaml"
        folder.mkdir(parents=True, exist_ok=True)
        self.write_model(body)
        self.study = {
            "seed": 0,
            "methods": ["cp-bootstrap"],
            "cp_bootstrap": {"n_resamples": 100},
            "gp": {"max_rounds": 3},
            "inputs": {name: [0, 1] for name in "abcd"},
            "simulator": {"budget": 12, "runs_per_job": 6},
        }
        if not {"python", "manual", "builtin"} & simulator.keys():
            self.simulator["command"] = "python {study}/model.py {input} {output}"
        self.simulator.update(simulator)

    @property
    def simulator(self):
        return self.study["simulator"]

    def write_model(self, body):
        (self.folder / "model.py").write_text(MODEL.format(body=textwrap.dedent(body)))

    def arguments(self, *flags):
        self.file.write_text(yaml.safe_dump(self.study, sort_keys=False))
        return ["run", self.file, "--out", self.out, *flags]

    def run(self, *flags, **options):
        return vitalfew(*self.arguments(*flags), **options)

    def refusal(self, *flags, **options):
        return refusal(*self.arguments(*flags), **options)

    def start(self, *flags):
        return subprocess.Popen(
            [*VITALFEW, *map(str, self.arguments(*flags))],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def calls(self):
        log = self.folder / "calls.txt"
        return log.read_text().splitlines() if log.exists() else []

    @property
    def runs(self):
        return pd.read_csv(self.out / "runs.csv")

    def table(self, name):
        return (self.out / name).read_text()
