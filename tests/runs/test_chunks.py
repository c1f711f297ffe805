from hypothesis import given
from hypothesis import strategies as st

from vitalfew.runs.chunks import chunks, is_worth_timing, job_minutes, runs_per_job
from vitalfew.simulators.options import Resources, SimulatorOptions

MODEL = SimulatorOptions(command="model")
SIZES, LENGTHS = st.integers(1, 300), st.integers(1, 64)


def runs_of(layout):
    return [run for first, last in layout.items() for run in range(first, last + 1)]


@given(SIZES, LENGTHS, LENGTHS, st.randoms())
def test_finished_jobs_stand_when_the_length_changes(size, before, after, random):
    finished = {a: b for a, b in chunks(size, {}, before).items() if random.random() < 0.5}
    layout = chunks(size, finished, after)
    assert finished.items() <= layout.items()
    assert runs_of(layout) == list(range(1, size + 1))


def test_runs_that_are_made_get_no_job_of_their_own():
    assert chunks(10, {}, 4) == {1: 4, 5: 8, 9: 10}
    assert chunks(10, {}, 1, made=set(range(1, 11)) - {3, 8}) == {1: 7, 8: 10}
    assert chunks(10, {}, 1, made=set(range(1, 11))) == {1: 10}


@given(SIZES, LENGTHS, st.sampled_from([None, 0.003, 1, 600]))
def test_one_machine_starts_at_most_a_job_for_each_core(size, cores, seconds):
    assert len(chunks(size, {}, runs_per_job(MODEL, size, seconds, cores))) <= cores


def test_jobs_are_sized_by_the_measured_time():
    assert [runs_per_job(MODEL, 100, seconds, 4) for seconds in (None, 0.003, 60)] == [25, 100, 25]
    on_cluster = [runs_per_job(MODEL, 100, seconds, None) for seconds in (None, 0.5, 40, 3600)]
    assert on_cluster == [1, 240, 3, 1]
    assert runs_per_job(SimulatorOptions(command="model", runs_per_job=4), 100, 0.5, None) == 4


def test_a_job_of_many_quick_runs_asks_for_little_more_than_one_slow_run():
    assert [job_minutes(MODEL, runs) for runs in (1, 5000)] == [60, 70]
    asked = SimulatorOptions(command="model", runs_per_job=6, resources=Resources(runtime=7))
    assert job_minutes(asked, 6) == 42


def test_a_model_that_is_known_to_be_slow_is_not_timed_first():
    assert is_worth_timing(MODEL)
    assert not is_worth_timing(SimulatorOptions(command="model", resources=Resources(runtime=600)))
    assert not is_worth_timing(SimulatorOptions(command="model", timeout=36_000))
