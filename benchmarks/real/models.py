"""The models in which nearly every input does a little."""

from functools import partial

from benchmarks.real.model import Model
from benchmarks.real.simulated import Noisy, Rough, Simulator, Smooth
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
        *(Rough(f"net3-h{hour}", NET3, position=hour) for hour in (2, 6, 12, 14, 20)),
        Smooth("climate", Simulator("climate", "climate:warming", vectorised=True)),
        Smooth("catalyst", Simulator("catalyst", "catalyst:platinum")),
        Noisy("clinic", Simulator("clinic", "clinic:clinic")),
        Smooth("battery", Simulator("battery", "battery:cell"), held_out=True),
        Smooth("denox", Simulator("denox", "nitric_oxide:flue_gas"), held_out=True),
    ]
}

# The sizes of table at which each model is scored. At Net3's hours 6 and 20 a pump's switching
# time decides the pressure, and the truth is too unsure to score against.
ROWS = {
    "gri": (75, 100, 150),
    "long-tail": (60, 120),
    "longer-tail": (100,),
    "becker": (75, 150),
    "net3": (200,),
    "net3-h2": (200,),
    "net3-h12": (200,),
    "net3-h14": (200,),
    "climate": (30, 60),
    "catalyst": (40, 80),
    "clinic": (60, 120),
    "battery": (30, 60),
    "denox": (75, 150),
}
