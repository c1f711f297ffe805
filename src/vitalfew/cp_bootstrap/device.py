"""Where the arrays live. No other module imports CuPy."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from vitalfew.core.errors import UserError
from vitalfew.cp_bootstrap.options import DeviceName

type Array = Any  # a NumPy or a CuPy array


@dataclass(frozen=True)
class Device:
    name: str
    hardware: str
    xp: Any  # the array library
    to_host: Callable[[Array], np.ndarray]
    capacity: int  # the numbers that one work array may hold
    cache_capacity: int = 2**27  # the same for an array that is read several times in a row

    def chunks(self, count: int, numbers_each: int) -> Iterator[slice]:
        """Slices that cover `count` items, each small enough for a work array."""
        return _slices(count, self.capacity // max(1, numbers_each))

    def tiles(self, models: int, samples: int, numbers_each: int) -> Iterator[tuple[slice, slice]]:
        """Slices of models and of samples that cover all pairs, in tiles that stay in a cache."""
        capacity = min(self.capacity, self.cache_capacity)
        for part in _slices(samples, capacity // numbers_each):
            for group in _slices(models, capacity // (numbers_each * (part.stop - part.start))):
                yield group, part


def _slices(count: int, step: int) -> Iterator[slice]:
    step = max(1, step)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


CPU = Device("cpu", "CPU", np, np.asarray, capacity=2**22, cache_capacity=2**17)


def open_device(name: DeviceName) -> Device:
    return require_gpu() if name == "gpu" else CPU


def require_gpu() -> Device:
    """The current CUDA device. A missing one is an error, never a quiet move to the CPU."""
    remedy = "or choose the device 'cpu', which gives the same answer."
    try:
        import cupy
    except ImportError as error:
        raise UserError(
            "The device 'gpu' needs CuPy, which cannot be imported. Install it (conda-forge's "
            f"cupy, or the cupy-cuda package for your CUDA version), use --sdm conda, {remedy}"
        ) from error
    if os.environ.get("CUPY_TF32", "0") != "0":
        raise UserError(
            f"CUPY_TF32 lowers the precision on which cp-bootstrap relies. Unset it, {remedy}"
        )
    try:
        current = cupy.cuda.Device()
        free_bytes, _ = current.mem_info
    except cupy.cuda.runtime.CUDARuntimeError as error:
        raise UserError(
            f"The device 'gpu' was chosen, but CUDA finds no usable GPU ({error}). "
            f"Run on a machine with an NVIDIA GPU and its driver, {remedy}"
        ) from error
    card = cupy.cuda.runtime.getDeviceProperties(current.id)["name"].decode()
    # Several work arrays of 8-byte numbers are alive at once, and CuPy's pool holds spare ones.
    return Device("gpu", card, cupy, cupy.asnumpy, capacity=min(2**27, free_bytes // 256))
