"""The append-only home of a simulator's runs. docs/formats.md describes its layout.

No file in it is a rule's output, so Snakemake never removes one.
"""

import fcntl
import json
import os
import statistics
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, chain, count, islice
from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError, listing
from vitalfew.core.files import read_json, replacing, to_json, write_json, write_text
from vitalfew.simulators.protocol import Outcome, Run

_TIMED_RUNS = 15
_REMEDIES = {
    ".json": "Restore it from a backup, or delete it so that its run is made again.",
    ".jsonl": "Restore it from a backup. runs/ beside it still holds every finished run.",
}


class DamagedFileError(UserError):
    pass


@contextmanager
def reading(file: Path, remedy: str = "Restore it from a backup.") -> Iterator[None]:
    """Turns a failure to make sense of a stored file into a message that names it."""
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        raise DamagedFileError(f"The stored file {file.absolute()} is damaged. {remedy}") from error


@dataclass(frozen=True)
class Attempt:
    batch: str
    row: int  # from 1
    number: int  # from 1
    run: Run
    outcome: Outcome
    seconds: float = 0.0
    folder: str = ""  # below the store's `folders`

    @property
    def status(self) -> str:
        return "ok" if self.outcome.is_ok else "failed"


@dataclass(frozen=True)
class Store:
    """The runs of one version of a simulator."""

    path: Path

    def add_batch(
        self, name: str, runs: Iterable[Run], size: int, purpose: str, notes: dict[str, Any]
    ) -> None:
        """The first batch of a name stands, since its runs may have begun."""
        with self.lock("batches"):
            if self.has_batch(name):
                return
            with replacing(self._batch_file(name)) as scratch, scratch.open("wb") as file:
                for line in chain([{"runs": size, "purpose": purpose, "notes": notes}], runs):
                    file.write(f"{to_json(line)}\n".encode())
                file.flush()
                os.fsync(file.fileno())

    def has_batch(self, name: str) -> bool:
        return self._batch_file(name).exists()

    def batch_sizes(self) -> dict[str, int]:
        """The designs first, then each method's rounds."""

        def order(name: str) -> tuple[bool, str, int]:
            kind, number = split_batch_name(name)
            return kind != "design", kind, number

        names = sorted((file.stem for file in self.path.glob("batches/*.jsonl")), key=order)
        return {name: self.batch_header(name)["runs"] for name in names}

    def batch_header(self, name: str) -> dict[str, Any]:
        path = self._batch_file(name)
        with reading(path, _REMEDIES[path.suffix]), path.open("rb") as file:
            header = json.loads(file.readline())
            return {key: header[key] for key in ("runs", "purpose", "notes")}

    def planned_runs(self, batch: str) -> dict[int, Run]:
        read = self.run_reader(batch)
        return {row: read(row) for row in self.rows(batch)}

    def run_reader(self, batch: str) -> Callable[[int], Run]:
        """Reads a planned run by its row. A batch of many inputs is too large to hold whole."""
        path = self._batch_file(batch)
        with path.open("rb") as file:
            line_ends = list(accumulate(map(len, file)))

        def read(row: int) -> Run:
            with reading(path, _REMEDIES[path.suffix]), path.open("rb") as file:
                file.seek(line_ends[row - 1])
                return Run(**json.loads(file.readline()))

        return read

    def rows(self, batch: str) -> range:
        return range(1, self.batch_header(batch)["runs"] + 1)

    def made_rows(self, batch: str) -> set[int]:
        """The rows that have a result which stands."""
        last = dict(sorted(_place(file) for file in self.path.glob(f"runs/{batch}/[!.]*.json")))
        return {row for row, number in last.items() if not self.is_reopened(batch, row, number + 1)}

    def add_attempt(self, attempt: Attempt) -> None:
        file = self._attempt_file(attempt.batch, attempt.row, attempt.number, attempt.status)
        outcome = attempt.outcome
        record = vars(attempt.run) | {"responses": outcome.responses, "error": outcome.error}
        record |= {} if outcome.output is None else {"output": outcome.output}
        write_json(
            file, record | {"seconds": attempt.seconds, "folder": attempt.folder}, durable=True
        )

    def attempts(self, batch: str, row: int) -> list[Attempt]:
        """The last one is the run's result."""
        numbered = enumerate(self.statuses(batch, row), 1)
        return [self.read_attempt(self._attempt_file(batch, row, *entry)) for entry in numbered]

    def attempts_by_run(self) -> Iterator[list[Attempt]]:
        """For each run that has any, in the order of the batches."""
        runs = (
            self.attempts(batch, row) for batch in self.batch_sizes() for row in self.rows(batch)
        )
        return filter(None, runs)

    def statuses(self, batch: str, row: int) -> list[str]:
        """`ok` or `failed` for each attempt, found without reading it."""
        found: list[str] = []
        while True:
            for status in ("ok", "failed"):
                if self._attempt_file(batch, row, len(found) + 1, status).exists():
                    found.append(status)
                    break
            else:
                return found

    def attempt_files(self, status: str) -> Iterator[Path]:
        return self.path.glob(f"runs/*/[!.]*.{status}.json")

    def has_any(self, status: str) -> bool:
        return any(self.attempt_files(status))

    def count_finished(self) -> tuple[int, int]:
        """Runs that succeeded, and runs that have only failed."""
        ok, failed = (
            {(file.parent.name, file.name.partition(".")[0]) for file in self.attempt_files(status)}
            for status in ("ok", "failed")
        )
        return len(ok), len(failed - ok)

    @staticmethod
    def read_attempt(file: Path) -> Attempt:
        with reading(file, _REMEDIES[file.suffix]):
            record = read_json(file)
            return Attempt(
                file.parent.name,
                *_place(file),
                run=Run(record["inputs"], record["seed"]),
                outcome=Outcome(record["responses"], record["error"], record.get("output")),
                seconds=record["seconds"],
                folder=record["folder"],
            )

    def typical_seconds(self) -> float | None:
        """The median time of a few runs that succeeded, if any has."""
        files = islice(self.attempt_files("ok"), _TIMED_RUNS)
        times = [self.read_attempt(file).seconds for file in files]
        return statistics.median(times) if times else None

    def damage(self) -> list[Path]:
        """The files that cannot be read."""
        damaged = []
        for file in sorted([*self.path.glob("batches/*.jsonl"), *self.attempt_files("*")]):
            try:
                if file.suffix == ".json":
                    self.read_attempt(file)
                else:
                    deque(map(self.run_reader(file.stem), self.rows(file.stem)), maxlen=0)
            except DamagedFileError:
                damaged.append(file)
        return damaged

    def check(self) -> None:
        """Refuse a damaged store. Once the user has mended it, the study's steps are redone."""
        if damaged := self.damage():
            self.raise_revision()
            names = listing(str(file.absolute()) for file in damaged)
            raise DamagedFileError(
                f"The store holds a damaged file: {names}. {_REMEDIES[damaged[0].suffix]}"
            )

    def revision(self) -> int:
        """It rises whenever runs must be made again, which outdates all that rests on them."""
        return len(self._marks("revisions"))

    def raise_revision(self) -> None:
        write_text(self.path / "revisions" / str(self.revision() + 1), "")

    def reopen(self, batch: str, row: int, number: int) -> None:
        """Note that the user wants this attempt made."""
        write_text(self.path / "reopened" / f"{batch}.{row}.{number}", "")

    def is_reopened(self, batch: str, row: int, number: int) -> bool:
        return (self.path / "reopened" / f"{batch}.{row}.{number}").exists()

    def add_kill(self, batch: str, row: int, number: int) -> int:
        """Note that an attempt was killed from outside. Returns how often it has been."""
        kills = len(self._marks("kills", f"{batch}.{row}.{number}.*")) + 1
        write_text(self.path / "kills" / f"{batch}.{row}.{number}.{kills}", "")
        return kills

    def claim_retry(self, batch: str, row: int, number: int, allowed: int) -> bool:
        """Take one of the `allowed` retries, which all jobs share."""
        claim = self.path / "retries" / f"{batch}.{row}.{number}"
        with self.lock("retries"):
            if not claim.exists() and self.retries_claimed() < allowed:
                write_text(claim, "")
        return claim.exists()

    def retries_claimed(self) -> int:
        return len(self._marks("retries"))

    def fresh_folder(self, name: str) -> Path:
        """Never that of an interrupted attempt, whose program may still be writing."""
        names = (name if restart == 0 else f"{name}-restart-{restart}" for restart in count())
        return next(path for path in map(self.folder, names) if not path.exists())

    def folder(self, name: str) -> Path:
        return self.path.absolute() / "folders" / name

    @contextmanager
    def lock(
        self, name: str, first: int = 0, rows: int = 0, *, wait: bool = True
    ) -> Iterator[None]:
        """Hold some rows of a batch, or all. The system frees them however the holder dies."""
        (self.path / "locks").mkdir(parents=True, exist_ok=True)
        with (self.path / "locks" / name).open("a") as file:
            mode = fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB)
            fcntl.lockf(file, mode, rows, first, os.SEEK_SET)
            yield

    def _marks(self, folder: str, pattern: str = "[!.]*") -> list[Path]:
        return list((self.path / folder).glob(pattern))

    def _batch_file(self, name: str) -> Path:
        return self.path / "batches" / f"{name}.jsonl"

    def _attempt_file(self, batch: str, row: int, number: int, status: str) -> Path:
        return self.path / "runs" / batch / f"{row}.{number}.{status}.json"


def split_batch_name(name: str) -> tuple[str, int]:
    kind, _, number = name.rpartition("-")
    return kind, int(number)


def _place(file: Path) -> tuple[int, int]:
    """An attempt's row and number."""
    row, number, *_ = file.name.split(".")
    return int(row), int(number)
