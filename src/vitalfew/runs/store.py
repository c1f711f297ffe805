"""The append-only home of a simulator's runs. docs/formats.md describes its layout.

No file in it is a rule's output, so Snakemake never removes one.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any

from vitalfew.core.files import read_json, to_json, write_json, write_text
from vitalfew.simulators.protocol import Outcome, Run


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

    def add_batch(self, name: str, runs: list[Run], purpose: str, notes: dict[str, Any]) -> None:
        """The first batch of a name stands, since its runs may have begun."""
        with self.lock("batches"):
            if not self.has_batch(name):
                lines = [{"runs": len(runs), "purpose": purpose, "notes": notes}, *runs]
                text = "".join(to_json(line) + "\n" for line in lines)
                write_text(self._batch_file(name), text, durable=True)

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
        with self._batch_file(name).open("rb") as file:
            return json.loads(file.readline())

    def planned_runs(self, batch: str, first: int = 1, last: int | None = None) -> dict[int, Run]:
        with self._batch_file(batch).open("rb") as file:
            lines = islice(file, first, last and last + 1)
            return {row: Run(**json.loads(line)) for row, line in enumerate(lines, first)}

    def add_attempt(self, attempt: Attempt) -> None:
        file = self._attempt_file(attempt.batch, attempt.row, attempt.number, attempt.status)
        record = vars(attempt.run) | vars(attempt.outcome)
        write_json(
            file, record | {"seconds": attempt.seconds, "folder": attempt.folder}, durable=True
        )

    def attempts(self, batch: str, row: int) -> list[Attempt]:
        """The last one is the run's result."""
        found = []
        for number in count(1):
            files = (self._attempt_file(batch, row, number, status) for status in ("ok", "failed"))
            file = next((file for file in files if file.exists()), None)
            if file is None:
                break
            found.append(self.read_attempt(file))
        return found

    def attempt_files(self, status: str) -> Iterator[Path]:
        return self.path.glob(f"runs/*/*.{status}.json")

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
        row, number, *_ = file.name.split(".")
        record = read_json(file)
        return Attempt(
            batch=file.parent.name,
            row=int(row),
            number=int(number),
            run=Run(record["inputs"], record["seed"]),
            outcome=Outcome(record["responses"], record["error"]),
            seconds=record["seconds"],
            folder=record["folder"],
        )

    def claim_retry(self, batch: str, row: int, number: int, allowed: int) -> bool:
        """Take one of the `allowed` retries, which all jobs share."""
        claim = self.path / "retries" / f"{batch}.{row}.{number}"
        with self.lock("retries"):
            if not claim.exists() and self.retries_claimed() < allowed:
                write_text(claim, "")
        return claim.exists()

    def retries_claimed(self) -> int:
        return sum(1 for _ in self.path.glob("retries/[!.]*"))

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
        (self.path / "locks").mkdir(exist_ok=True)
        with (self.path / "locks" / name).open("a") as file:
            mode = fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB)
            fcntl.lockf(file, mode, rows, first, os.SEEK_SET)
            yield

    def _batch_file(self, name: str) -> Path:
        return self.path / "batches" / f"{name}.jsonl"

    def _attempt_file(self, batch: str, row: int, number: int, status: str) -> Path:
        return self.path / "runs" / batch / f"{row}.{number}.{status}.json"


def split_batch_name(name: str) -> tuple[str, int]:
    kind, _, number = name.rpartition("-")
    return kind, int(number)
