"""Each model's function under a name that a study can import, such as `net3_h6_seed0`."""

from collections.abc import Callable

from benchmarks.real.models import MODELS


def __getattr__(name: str) -> Callable:
    model, _, seed = name.replace("_", "-").rpartition("-seed")
    if model not in MODELS:
        raise AttributeError(name)
    return MODELS[model].function(int(seed))
