"""The models in which nearly every input does a little."""

from functools import partial

from benchmarks.real.model import Model
from benchmarks.real.simulated import Rough, Simulator, Smooth
from benchmarks.real.synthetic import Synthetic, becker, long_tail

NET3 = Simulator("net3", "water:net3")

MODELS: dict[str, Model] = {
    model.name: model
    for model in [
        Smooth("gri", Simulator("gri", "ignition:gri")),
        Synthetic("long-tail", 100, partial(long_tail, decay=1.0)),
        Synthetic("longer-tail", 100, partial(long_tail, decay=0.75)),
        Synthetic("becker", 50, becker),
        Rough("net3", NET3, is_series=True),
        *(Rough(f"net3-h{hour}", NET3, position=hour) for hour in (6, 12, 20)),
    ]
}
