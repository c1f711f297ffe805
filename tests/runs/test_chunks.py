import heapq
import math

from hypothesis import given
from hypothesis import strategies as st

from vitalfew.runs.chunks import chunks
from vitalfew.simulators.options import SimulatorOptions

MODEL = SimulatorOptions(command="model")
SIZES, CORES = st.integers(1, 3000), st.integers(1, 64)


def runs_of(layout):
    return [run for first, last in layout.items() for run in range(first, last + 1)]


@given(SIZES, CORES)
def test_equally_slow_runs_end_as_soon_as_with_a_job_each(size, cores):
    layout, busy_until = chunks(size, {}, MODEL, cores), [0] * cores
    for first, last in layout.items():
        heapq.heapreplace(busy_until, busy_until[0] + last + 1 - first)
    assert runs_of(layout) == list(range(1, size + 1))
    assert max(busy_until) == math.ceil(size / cores)


@given(SIZES, CORES, CORES, st.randoms())
def test_finished_jobs_stand_when_the_cores_change(size, before, after, random):
    finished = {a: b for a, b in chunks(size, {}, MODEL, before).items() if random.random() < 0.5}
    layout = chunks(size, finished, MODEL, after)
    assert finished.items() <= layout.items()
    assert runs_of(layout) == list(range(1, size + 1))


def test_a_laptop_starts_few_jobs_and_a_cluster_one_for_each_run():
    assert len(chunks(1000, {}, MODEL, 2)) < 30
    assert chunks(3, {}, MODEL, None) == {1: 1, 2: 2, 3: 3}
    asked = SimulatorOptions(command="model", runs_per_job=4)
    assert chunks(10, {}, asked, 2) == {1: 4, 5: 8, 9: 10}
