"""A stochastic queueing model of a walk-in clinic, with SimPy.

`TIED_STUDY` is a variant for studies: the shares of the kinds of patient sum to one, and a second
doctor comes when the queue reaches `high` and leaves when it falls to `low`.
"""

import random
from collections.abc import Generator, Mapping

import numpy as np
import simpy

PATIENTS = 200
# Each station's typical minutes for a patient
STATIONS = {
    "reception": 3, "triage": 5, "doctor": 8, "blood": 6, "laboratory": 10,
    "x_ray": 12, "plaster": 14, "nurse": 7, "pharmacy": 4, "discharge": 2,
}  # fmt: skip
ROUTES = {
    "minor": ["reception", "triage", "nurse", "discharge"],
    "illness": ["reception", "triage", "blood", "laboratory", "doctor", "pharmacy", "discharge"],
    "injury": ["reception", "triage", "doctor", "x_ray", "plaster", "discharge"],
}
INPUTS = {"minutes_between_arrivals": {"lower": 12.0, "upper": 16.0}}
for _station, _minutes in STATIONS.items():
    INPUTS[f"{_station}_minutes"] = {"lower": 0.5 * _minutes, "upper": 1.5 * _minutes}
    INPUTS[f"{_station}_variation"] = {"lower": 0.2, "upper": 0.8}
    INPUTS[f"{_station}_repeats"] = {"lower": 0.0, "upper": 0.2}

TIED = {kind: {"lower": 0.1, "upper": 0.6} for kind in ROUTES}
TIED |= {threshold: {"lower": 0.0, "upper": 6.0} for threshold in ("low", "high")}
UNTIED = dict.fromkeys(ROUTES, 1 / len(ROUTES)) | {"low": 1.0, "high": 3.0}
TIED_STUDY = {
    "inputs": INPUTS | TIED,
    "mixtures": [list(ROUTES)],
    "constraints": ["low < high"],
    "simulator": {"python": f"{__name__}:log_stay"},
}


def log_stay(x: Mapping[str, float], seed: int) -> float:
    """The logarithm of the patients' mean stay in minutes."""
    x = UNTIED | dict(x)
    rng, clock = random.Random(seed), simpy.Environment()
    staff = {station: simpy.Container(clock, init=1) for station in STATIONS}
    stays = []
    second_doctor = False

    def visit(station: str) -> Generator:
        nonlocal second_doctor
        free, at_doctor = staff[station], station == "doctor"
        if at_doctor and not second_doctor and len(free.get_queue) >= x["high"]:
            second_doctor = True
            free.put(1)
        yield free.get(1)
        shape = x[f"{station}_variation"] ** -2
        yield clock.timeout(rng.gammavariate(shape, x[f"{station}_minutes"] / shape))
        if at_doctor and second_doctor and len(free.get_queue) <= x["low"]:
            second_doctor = False
        else:
            free.put(1)

    def patient(arrival: float, route: list[str]) -> Generator:
        yield clock.timeout(arrival)
        for station in route:
            yield from visit(station)
            if rng.random() < x[f"{station}_repeats"]:
                yield from visit(station)
        stays.append(clock.now - arrival)

    arrival = 0.0
    for route in rng.choices(list(ROUTES.values()), [x[kind] for kind in ROUTES], k=PATIENTS):
        arrival += rng.expovariate(1 / x["minutes_between_arrivals"])
        clock.process(patient(arrival, route))
    clock.run()
    return float(np.log(np.mean(stays)))


class Clinic:
    inputs = INPUTS

    def __call__(self, values: np.ndarray, seed: int | None = None) -> float:
        """Without a seed, each point has its own, so that a table can be made again."""
        point = tuple(values.tolist())
        return log_stay(
            dict(zip(INPUTS, point, strict=True)), hash(point) if seed is None else seed
        )


clinic = Clinic()
