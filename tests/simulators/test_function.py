from contextlib import closing

import pytest

from vitalfew.core.errors import UserError
from vitalfew.simulators.function import FunctionSimulator
from vitalfew.simulators.in_process import InProcessSimulator
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.protocol import Run

RUNS = [Run({"a": 1.0, "b": 2.0}, 10), Run({"a": 3.0, "b": 4.0}, 20)]


def outcomes(folder, source, target="model.py:f", **options):
    (folder / "model.py").write_text(source)
    options = SimulatorOptions(python=target, **options)
    blocks = [RUNS] if options.vectorised else [[run] for run in RUNS]
    with closing(FunctionSimulator(options, folder)) as simulate:
        return [o for i, block in enumerate(blocks) for o in simulate(block, folder / f"run{i}")]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("def f(x): return x['a'] - x['b'] ** 2", {}),
        ("def f(b, a): print('chatter'); return {'y': a - b**2}", {}),
        ("def f(power=2, b=0, a=0): return a - b**power", {}),
        ("def f(**x): return x['a'] - x['b'] ** 2", {"target": "model:f"}),
        ("def f(a: NotImported, b) -> NotImported: return a - b**2", {}),
        ("def f(x): return x[0] - x[1] ** 2", {"as_array": True}),
        ("def f(a, b): return a - b**2", {"vectorised": True}),
        ("def f(X): return {'y': X[:, 0] - X[:, 1] ** 2}", {"vectorised": True, "as_array": True}),
    ],
)
def test_ways_to_write_the_function(tmp_path, source, options):
    assert [o.responses for o in outcomes(tmp_path, source, **options)] == [{"y": -3}, {"y": -13}]


def test_the_function_is_loaded_once_and_loading_is_no_part_of_the_time_out(tmp_path):
    source = "import time; time.sleep(1.2); seen = []\ndef f(x): seen.append(x); return len(seen)"
    assert [o.responses["y"] for o in outcomes(tmp_path, source, timeout=1)] == [1, 2]


def test_the_seed_is_offered(tmp_path):
    found = outcomes(tmp_path, "def f(x, seed): return seed")
    assert [outcome.responses["y"] for outcome in found] == [10, 20]


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os.abort()", "SIGABRT"),
        ("os.fork() or time.sleep(600); os.abort()", "SIGABRT"),
        ("sys.exit(3)", "exit status 3"),
        ("time.sleep(600)", "timed out"),
        ("return", "no finite number"),
    ],
)
def test_a_fault_costs_one_run(tmp_path, fault, error):
    source = f"import os, sys, time\ndef f(a, b):\n    if a == 1: {fault}\n    return b"
    first, second = outcomes(tmp_path, source, timeout=1 if error == "timed out" else None)
    assert error in first.error
    assert second.responses == {"y": 4}


def test_a_model_that_cannot_be_loaded_is_no_failed_run(tmp_path):
    with pytest.raises(UserError, match=r"could not be loaded.*No module named 'solver'"):
        outcomes(tmp_path, "import solver")


def test_the_worker_refuses_an_input_that_the_function_would_not_get(tmp_path):
    with pytest.raises(UserError, match=r"input 'b'\. Did you mean 'B'"):
        outcomes(tmp_path, "def f(a, B=5.0): return a + B")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a, depth=5.0: 0, "input 'Depth'. Did you mean 'depth'"),
        (lambda depth=5.0, a=1: 0, "input 'Depth'. Did you mean 'depth'"),
        (lambda a, depht=5.0: 0, "input 'Depth'. Did you mean 'depht'"),
        (lambda a, depth=5.0, **others: 0, "input 'Depth'. Did you mean 'depth'"),
        (lambda x: x["a"] + x.get("depth", 5.0), "input 'Depth'. Did you mean 'depth'"),
        (lambda a: 0, r"input 'Depth'.*\*\*others"),
        (lambda a, Depth, width: 0, "needs 'width'"),
    ],
)
def test_a_misspelt_input_is_refused_before_any_call(function, message):
    with pytest.raises(UserError, match=message):
        InProcessSimulator(function, ["a", "Depth"])


def test_inputs_may_be_ignored_on_purpose(tmp_path):
    simulate = InProcessSimulator(lambda rate1, rate2=7, **others: rate2, ["rate1", "rate12"])
    assert simulate([Run({"rate1": 1, "rate12": 2}, 1)], tmp_path)[0].responses == {"y": 7}
