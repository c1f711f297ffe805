"""One study at a time in an output folder, on any node that shares it.

`lockf` holds across a cluster's nodes, which `flock` does not on GPFS, and the system frees it
however the process ends. It also frees it when the process closes any descriptor of the file, so
a holder never opens the file a second time.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from vitalfew.core.errors import UserError

_held: dict[Path, IO[str]] = {}


def lock(out: Path) -> None:
    """Hold the folder until this process ends. It may hold it already."""
    path = _lock_file(out)
    if path in _held:
        return
    out.mkdir(parents=True, exist_ok=True)
    file = path.open("a")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError, PermissionError:
        file.close()
        raise _in_use(out) from None
    _held[path] = file


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold the folder for a while, against this process's other threads too."""
    path = _lock_file(out)
    if path in _held:
        raise _in_use(out)
    lock(out)
    try:
        yield
    finally:
        _held.pop(path).close()


def is_in_use(out: Path) -> bool:
    path = _lock_file(out)
    if path in _held or not path.exists():
        return path in _held
    with path.open() as file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 0)
        except BlockingIOError, PermissionError:
            return True
    return False


def _in_use(out: Path) -> UserError:
    return UserError(
        f"{out.resolve()} is in use by another run. Wait for it to end, or choose another --out."
    )


def _lock_file(out: Path) -> Path:
    return out.resolve() / ".vitalfew.lock"
