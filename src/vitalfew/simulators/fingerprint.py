"""What decides a simulator's results, so that runs of different versions are never mixed."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from vitalfew.core.seeds import digest
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.placeholders import fill_command
from vitalfew.simulators.python_sources import module_files, with_imports

# Which of these the path finds differs from one terminal to the next; the model does not.
_LAUNCHER = re.compile(
    r"(python|pypy)[\d.]*|R|Rscript|julia|matlab|octave|java|perl|node|uv|conda|mpirun|mpiexec|srun"
)
_SYSTEM_FOLDERS = ("/bin/", "/usr/bin/", "/dev/", "/proc/")


@dataclass(frozen=True)
class Fingerprint:
    definition: dict[str, Any]  # JSON values: the seed, the inputs, the command and so on
    files: dict[str, str | None]  # path -> hash, or None where the file was absent or empty
    parts: dict[str, str] = field(default_factory=dict)  # name -> digest, of what is no file

    @property
    def record(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value or key != "parts"}

    def changes(self, now: Fingerprint) -> list[str]:
        """The names of what differs. Watching more or fewer files or parts is no change."""
        before, after = dict(self.definition), dict(now.definition)
        if before.get("outputs") and after.get("outputs"):
            # A further output is read from the folders of the finished runs.
            both = before["outputs"] | after["outputs"], after["outputs"] | before["outputs"]
            after["outputs"], before["outputs"] = both
        settings = [key for key in sorted(before | after) if before.get(key) != after.get(key)]
        watched, watched_now = self.files | self.parts, now.files | now.parts
        return settings + [
            name for name, then in watched.items() if then != watched_now.get(name, then)
        ]

    def changed_files(self, study_folder: Path) -> list[str]:
        return [
            name
            for name, then in self.files.items()
            if then and then != hash_file(study_folder / name)
        ]


def watched_files(options: SimulatorOptions, study_folder: Path) -> list[str]:
    """Relative to the study's folder where they lie in it, so that a study can be moved."""
    files = [*options.templates.values(), *options.watch]
    if options.command:
        files += _named_in(options.command, study_folder)
    source = (options.python or "").rpartition(":")[0]
    files += [study_folder / source] if source.endswith(".py") else []
    scripts = [file for file in files if file.suffix == ".py"]
    folders = [*(script.parent for script in scripts), study_folder]
    if source and not source.endswith(".py"):
        scripts += module_files(source, [study_folder, *map(Path, sys.path)])
    files += with_imports(scripts, folders)
    paths = {Path(os.path.normpath(file)) for file in files} - set(options.unwatch)
    return sorted(
        str(path.relative_to(study_folder) if path.is_relative_to(study_folder) else path)
        for path in paths
    )


def watched_settings(options: SimulatorOptions, study_folder: Path) -> dict[str, str]:
    """A digest of each setting that decides a run's result from when it is first stored."""
    conda = options.conda and (hash_file(study_folder / options.conda) or options.conda)
    settings: dict[str, object] = {"conda": conda, "envmodules": options.envmodules}
    for name, output in options.outputs.items():
        settings[f"outputs.{name}"] = {k: v for k, v in vars(output).items() if v is not None}
    return {name: digest(value) for name, value in settings.items()}


def hash_file(path: Path) -> str | None:
    if not path.is_file() or (status := path.stat()).st_size == 0:
        return None
    return _hash(path, status.st_size, status.st_ctime_ns)


@cache
def _hash(path: Path, *_state: int) -> str:
    """A job asks before each run, and a model's files can be large."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _named_in(command: str, study_folder: Path) -> list[Path]:
    lexer = shlex.shlex(
        fill_command(command, {"study": study_folder}), posix=True, punctuation_chars=True
    )
    lexer.whitespace_split = True
    words = list(lexer)
    # After `cd {study}`, a relative name is a file of the study.
    enters_study = "cd" in words
    files = []
    for before, word in pairwise(["", *words]):
        text = os.path.expandvars(word if word.startswith("/") else word.rpartition("=")[2])
        path = Path(text).expanduser() if text.startswith("~/") else Path(text)
        if ">" in before or _LAUNCHER.fullmatch(path.name):
            continue
        if path.is_absolute():
            files.append(path)
        elif enters_study and os.path.isfile(study_folder / path):  # noqa: PTH113 - any length
            files.append(study_folder / path)
        elif program := shutil.which(text):
            files.append(Path(program).absolute())
    return [file for file in files if not str(file).startswith(_SYSTEM_FOLDERS)]
