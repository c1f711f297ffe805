# How any job is called.

import shlex

from vitalfew.bundle import PACKAGE, ROOT
from vitalfew.core.files import to_json
from vitalfew.workflow.code_digest import code_digest

# These make or look up simulator runs, which no change of code repeats. So do rounds: *_round.
SCRIPTS_OF_RUNS = {"first_design", "request_runs", "simulate", "time_runs"}


def script(name, *arguments, python=None):
    """The command that calls a script's `main`. `input.data` becomes its parameter `data`."""
    python = python or ("python" if "conda" in CONTROLLER.deployment else sys.executable)
    file = ROOT / "scripts" / f"{name}.py"
    words = [python, "-P", PACKAGE / "workflow" / "job.py", file]
    start = shlex.join(map(str, words)).replace("{", "{{").replace("}", "}}")
    if name not in SCRIPTS_OF_RUNS and not name.endswith("_round"):
        # Snakemake repeats a job whose command has changed.
        start = f"VITALFEW_CODE={code_digest(file)} {start}"
    flags = [f"--{argument.rpartition('.')[2]} {{{argument}:q}}" for argument in arguments]
    return " ".join([start, "{log:q}", *flags, "> {log:q} 2>&1"])


def as_json(value):
    # A function, or Snakemake would read the braces as wildcards.
    text = to_json(value)
    return lambda wildcards: text


def growing(amount):
    """A resource that doubles on each retry. `amount` is a number, or a function that gives it."""
    first = amount if callable(amount) else lambda: amount
    return lambda wildcards, attempt: first() * 2 ** (attempt - 1)


def environment(name):
    return str(ROOT / "envs" / f"{name}.yaml")
