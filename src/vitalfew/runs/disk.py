"""Telling a full disk from a model's own failure."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vitalfew.core.errors import UserError

_FULL = (errno.ENOSPC, errno.EDQUOT)
_PROBE_BYTES = 2**16


@contextmanager
def naming_a_full_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _FULL:
            raise
        raise _full_disk(f"{folder.absolute()}: {error.strerror}") from error


def check_space(folder: Path) -> None:
    """By writing, because the free space that a file system states ignores the user's quota."""
    with naming_a_full_disk(folder), tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
        # A write that fits only in part is cut short without an error; the next one fails.
        probe.write(os.urandom(_PROBE_BYTES))
        probe.write(b"\n")
        os.fsync(probe.fileno())


def check_not_for_lack_of_space(printed: str, folder: Path) -> None:
    """A failed run may have filled another disk, or have removed what it wrote."""
    for cause in map(os.strerror, _FULL):
        if cause in printed:
            raise _full_disk(f"the run in {folder} reported {cause!r}")


def _full_disk(evidence: str) -> UserError:
    return UserError(
        f"The disk is full ({evidence}). No run was recorded as failed for it. Free some space, "
        "and run the same command again."
    )
