"""The ignition delay of a fuel in air, with Cantera. The inputs multiply the reactions' rates."""

from dataclasses import dataclass
from functools import cached_property

import cantera
import numpy as np

TEMPERATURE_RISE = 400.0  # K above the start; the mixture has then ignited
RELATIVE_TOLERANCE = 1e-5  # moves the log delay by about 1e-5, and saves half the time
ABSOLUTE_TOLERANCE = 1e-11


@dataclass
class Ignition:
    """A stoichiometric mixture at a constant pressure of 1 atm."""

    mechanism: str
    fuel: str
    temperature: float

    @cached_property
    def gas(self) -> cantera.Solution:
        return cantera.Solution(self.mechanism, transport_model=None)

    @cached_property
    def inputs(self) -> dict:
        multiplier = {"distribution": "log-uniform", "lower": 0.5, "upper": 2.0}
        return {f"r{number + 1}": dict(multiplier) for number in range(self.gas.n_reactions)}

    def __call__(self, values: np.ndarray) -> float:
        """The logarithm of the delay in seconds."""
        gas = self.gas
        gas.set_equivalence_ratio(1.0, self.fuel, "O2:1, N2:3.76")
        gas.TP = self.temperature, cantera.one_atm
        for reaction, multiplier in enumerate(values):
            gas.set_multiplier(multiplier, reaction)
        reactor = cantera.IdealGasConstPressureReactor(gas, clone=False)
        network = cantera.ReactorNet([reactor])
        network.rtol, network.atol = RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE
        ignited = self.temperature + TEMPERATURE_RISE
        before = after = (self.temperature, 0.0)
        while after[0] < ignited:
            time = network.step()
            before, after = after, (reactor.T, time)
        return float(np.log(np.interp(ignited, *zip(before, after, strict=True))))


gri = Ignition("gri30.yaml", "CH4", 1400.0)
