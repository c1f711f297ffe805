# How any job is called.

import shlex

from vitalfew.bundle import PACKAGE, ROOT
from vitalfew.core.files import to_json


def script(name, *arguments, python=None):
    """The command that calls a script's `main`. `input.data` becomes its parameter `data`."""
    python = python or ("python" if "conda" in DEPLOYMENT else sys.executable)
    words = [python, "-P", PACKAGE / "job.py", ROOT / "scripts" / f"{name}.py"]
    start = shlex.join(map(str, words)).replace("{", "{{").replace("}", "}}")
    flags = [f"--{argument.rpartition('.')[2]} {{{argument}:q}}" for argument in arguments]
    return " ".join([start, *flags, "> {log:q} 2>&1"])


def as_json(value):
    # A function, or Snakemake would read the braces as wildcards.
    text = to_json(value)
    return lambda wildcards: text


def growing(amount):
    """A resource that doubles on each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def environment(name):
    return str(ROOT / "envs" / f"{name}.yaml")


def bart_environment(stage, study):
    is_dbarts = study.chang_lee.bart_package == "dbarts"
    return environment(f"{stage}-dbarts" if is_dbarts else stage)
