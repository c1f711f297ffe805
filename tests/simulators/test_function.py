import sys

import pytest

from vitalfew.simulators.function import FunctionSimulator
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.protocol import Run

RUNS = [Run({"a": 1.0, "b": 2.0}, 10), Run({"a": 3.0, "b": 4.0}, 20)]


def outcomes(folder, source, target="model.py:f", **options):
    (folder / "model.py").write_text(source)
    options = SimulatorOptions(python=target, **options)
    simulate = FunctionSimulator(options, folder, sys.executable)
    blocks = [RUNS] if options.vectorised else [[run] for run in RUNS]
    return [o for i, block in enumerate(blocks) for o in simulate(block, folder / f"run{i}")]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("def f(x): return x['a'] - x['b'] ** 2", {}),
        ("def f(b, a): print('chatter'); return {'y': a - b**2}", {}),
        ("def f(**x): return x['a'] - x['b'] ** 2", {"target": "model:f"}),
        ("def f(x): return x[0] - x[1] ** 2", {"as_array": True}),
        ("def f(a, b): return a - b**2", {"vectorised": True}),
        ("def f(X): return {'y': X[:, 0] - X[:, 1] ** 2}", {"vectorised": True, "as_array": True}),
    ],
)
def test_ways_to_write_the_function(tmp_path, source, options):
    assert [o.responses for o in outcomes(tmp_path, source, **options)] == [{"y": -3}, {"y": -13}]


@pytest.mark.parametrize(("runs_per_job", "calls"), [(None, [1, 1]), (2, [1, 2])])
def test_runs_share_a_process_only_on_request(tmp_path, runs_per_job, calls):
    source = "seen = []\ndef f(x):\n    seen.append(x)\n    return len(seen)"
    found = outcomes(tmp_path, source, runs_per_job=runs_per_job)
    assert [outcome.responses["y"] for outcome in found] == calls


def test_the_seed_is_offered(tmp_path):
    found = outcomes(tmp_path, "def f(x, seed): return seed")
    assert [outcome.responses["y"] for outcome in found] == [10, 20]


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os.abort()", "SIGABRT"),
        ("sys.exit(3)", "exit status 3"),
        ("time.sleep(600)", "timed out"),
        ("return", "no finite number"),
    ],
)
def test_a_fault_costs_one_run(tmp_path, fault, error):
    source = f"import os, sys, time\ndef f(a, b):\n    if a == 1: {fault}\n    return b"
    first, second = outcomes(tmp_path, source, timeout=3 if "sleep" in fault else None)
    assert error in first.error
    assert second.responses == {"y": 4}
