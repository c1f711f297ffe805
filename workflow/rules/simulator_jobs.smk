# How a batch is divided into jobs, and what each job asks for.

from functools import cache

from vitalfew.runs.chunks import chunks, is_worth_timing, job_minutes, runs_per_job
from vitalfew.simulators.modules import loading_command

SIMULATOR = STUDY.simulator
TIMED_BATCH = "design-1"


def on_cluster():
    return not CONTROLLER.is_main_process or CONTROLLER.local_cores is None


@cache
def must_time_runs():
    """Settled once: the store may hold a time before the job that measures it has ended."""
    return on_cluster() and is_worth_timing(SIMULATOR) and not CAMPAIGN.store.has_any("ok")


@cache
def simulated(batch, size):
    """The marks left by the jobs that make a batch's runs."""
    folder = WORK / "simulated" / batch
    if SIMULATOR.manual:
        return [folder / "by-hand.done"]
    if must_time_runs():
        checkpoints.time_runs.get(batch=TIMED_BATCH)
    finished = dict(map(int, mark.stem.split("-")) for mark in sorted(folder.glob("*.done")))
    made, seconds = CAMPAIGN.store.made_rows(batch), CAMPAIGN.store.typical_seconds()
    length = runs_per_job(SIMULATOR, size - len(made), seconds, CONTROLLER.local_cores)
    layout = chunks(size, finished, length, made)
    return [folder / f"{first}-{last}.done" for first, last in layout.items()]


def runs_in_job(wildcards):
    return int(wildcards.get("last", 1)) - int(wildcards.get("first", 1)) + 1


def simulator_resources():
    needs = SIMULATOR.resources

    def runtime(wildcards, attempt):
        return job_minutes(SIMULATOR, runs_in_job(wildcards)) * 2 ** (attempt - 1)

    resources = {"mem_mb": growing(needs.mem_mb), "runtime": runtime}
    # Not a parameter, whose change between a laptop and a cluster would repeat the later steps.
    resources["on_cluster"] = lambda wildcards: int(on_cluster())
    if needs.partition:
        resources["slurm_partition"] = needs.partition
    if needs.tasks:
        # With `mpi`, the executor leaves it to the command to start the tasks.
        resources |= {"tasks": needs.tasks, "mpi": "srun"}
    return resources | needs.other


def simulator_environment():
    named = SIMULATOR.conda
    if named and (STUDY.folder / named).exists():
        return str(STUDY.folder / named)
    return named or environment("simulate")


def simulator_script(name, *arguments):
    # The user's environment is for the model: it need not hold a Python.
    python = sys.executable if SIMULATOR.has_own_environment else None
    return loading_command(SIMULATOR.envmodules) + script(name, *arguments, python=python)
