import psutil

from vitalfew.simulators.command import CommandSimulator
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.protocol import Run


def is_gone(pid_file):
    _, alive = psutil.wait_procs(
        [process for process in psutil.process_iter() if process.pid == int(pid_file.read_text())],
        timeout=5,
    )
    return all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_time_out_asks_first_and_then_ends_even_detached_children(tmp_path, monkeypatch):
    monkeypatch.setattr("vitalfew.simulators.processes._SECONDS_TO_END_BY_ITSELF", 1)
    command = """
        (setsid bash -c 'trap "" TERM; echo $$ > stubborn; exec sleep 600' &)
        (setsid bash -c 'echo $$ > detached; exec sleep 600' &)
        trap 'touch asked; exit' TERM
        sleep 600 & wait
    """
    simulate = CommandSimulator(SimulatorOptions(command=command, timeout=1), tmp_path)
    (outcome,) = simulate([Run({"a": 1}, 1)], tmp_path / "run")
    assert outcome.error == "timed out after 1 s"
    assert (tmp_path / "run" / "asked").exists()
    assert is_gone(tmp_path / "run" / "detached")
    assert is_gone(tmp_path / "run" / "stubborn")
