"""Seeds that depend on what a job is, never on when or where it runs."""

import hashlib
import json


def digest(*parts: object) -> str:
    """A stable hexadecimal hash of JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def derive_seed(seed: int, *name: str | int) -> int:
    """The seed of the named job: positive and below 2^31, so R and Fortran can hold it."""
    return int(digest(seed, *name), 16) % (2**31 - 1) + 1
