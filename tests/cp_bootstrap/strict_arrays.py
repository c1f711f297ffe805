"""A stand-in for CuPy: arrays that refuse to meet host arrays or to move without being asked."""

import operator
from types import SimpleNamespace

import numpy as np

from vitalfew.cp_bootstrap.device import Device

# Only what CuPy is known to offer, so that any new call has to be checked against it first.
FUNCTIONS = "arange empty exp flatnonzero full maximum minimum sqrt square where zeros"
LINALG = "cholesky inv qr solve"
METHODS = "all argmin astype max min reshape sum swapaxes take"
OPERATORS = "add sub mul truediv matmul mod"


def _unwrapped(value):
    if isinstance(value, np.ndarray | list):
        raise TypeError("a host array met a device array")
    if isinstance(value, tuple):
        return tuple(map(_unwrapped, value))
    return value.contents if isinstance(value, StrictArray) else value


def _wrapped(value):
    if isinstance(value, tuple):
        return tuple(map(_wrapped, value))
    return StrictArray(np.asarray(value)) if isinstance(value, np.ndarray | np.generic) else value


def _strict(function):
    return lambda *values, **named: _wrapped(function(*_unwrapped(values), **named))


class StrictArray:
    __array_ufunc__ = None

    def __init__(self, contents):
        self.contents = contents

    def __array__(self, *_, **__):
        raise TypeError("an implicit transfer to the host")

    __iter__ = __array__

    def __bool__(self):
        return bool(self.contents)

    def __len__(self):
        return len(self.contents)

    shape = property(lambda self: self.contents.shape)
    T = property(_strict(np.transpose))


for name in METHODS.split():
    setattr(StrictArray, name, _strict(getattr(np.ndarray, name)))
for name in [*OPERATORS.split(), "imul", "lt", "le", "gt", "ge", "neg", "invert"]:
    setattr(StrictArray, f"__{name}__", _strict(getattr(operator, name)))
for name in ["getitem", "setitem", *(f"r{name}" for name in OPERATORS.split())]:
    setattr(StrictArray, f"__{name}__", _strict(getattr(np.ndarray, f"__{name}__")))

STRICT = Device(
    "gpu",
    "stand-in",
    SimpleNamespace(
        asarray=lambda array: StrictArray(np.array(array)),
        linalg=SimpleNamespace(
            **{name: _strict(getattr(np.linalg, name)) for name in LINALG.split()}
        ),
        **{name: _strict(getattr(np, name)) for name in FUNCTIONS.split()},
    ),
    lambda array: array.contents.copy(),
    capacity=2**20,
)
