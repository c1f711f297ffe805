"""Ammonia injected into flue gas to remove nitric oxide (thermal DeNOx), with Cantera."""

import cantera
import numpy as np

MECHANISM = "example_data/ammonia-CO-H2-Alzueta-2023.yaml"
FLUE_GAS = "NO:0.0005, NH3:0.0008, CO:0.0002, O2:0.04, H2O:0.08, CO2:0.1, N2:0.7785"
TEMPERATURE = 1400.0  # at 1250 K and below the response is too steep for a polynomial truth
SECONDS = 0.15


class FlueGas:
    """The inputs multiply the reactions' rates."""

    def __init__(self) -> None:
        self.gas = cantera.Solution(MECHANISM, "baseline", transport_model=None)
        multiplier = {"distribution": "log-uniform", "lower": 0.5, "upper": 2.0}
        self.inputs = {f"r{i + 1}": dict(multiplier) for i in range(self.gas.n_reactions)}

    def __call__(self, values: np.ndarray) -> float:
        """The nitric oxide that remains, in ppm."""
        self.gas.TPX = TEMPERATURE, cantera.one_atm, FLUE_GAS
        for reaction, multiplier in enumerate(values):
            self.gas.set_multiplier(multiplier, reaction)
        reactor = cantera.IdealGasConstPressureReactor(self.gas, energy="off", clone=False)
        network = cantera.ReactorNet([reactor])
        network.rtol, network.atol = 1e-5, 1e-13
        network.advance(SECONDS)
        return float(1e6 * reactor.phase.X[reactor.phase.species_index("NO")])


flue_gas = FlueGas()
