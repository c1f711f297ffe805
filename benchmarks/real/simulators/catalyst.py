"""Methane's partial oxidation on platinum in a stirred reactor, with Cantera."""

import cantera
import numpy as np

TEMPERATURE = 1073.0
FEED = "CH4:1, O2:0.6, AR:0.1"
VOLUME = 1e-6  # m3
AREA = 1e-3  # m2 of platinum
RESIDENCE_TIME = 0.01  # s
RESIDENCES = 20  # enough to reach the steady state


class Catalyst:
    """The inputs multiply the rates of the surface reactions."""

    def __init__(self) -> None:
        self.surface = cantera.Interface("methane_pox_on_pt.yaml", "Pt_surf")
        self.clean = self.surface.coverages
        multiplier = {"distribution": "log-uniform", "lower": 0.5, "upper": 2.0}
        self.inputs = {f"r{i + 1}": dict(multiplier) for i in range(self.surface.n_reactions)}

    def __call__(self, values: np.ndarray) -> float:
        """The logarithm of hydrogen's mole fraction at the outlet."""
        surface, gas = self.surface, self.surface.adjacent["gas"]
        gas.TPX = TEMPERATURE, cantera.one_atm, FEED
        surface.TP = gas.TP
        surface.coverages = self.clean
        for reaction, multiplier in enumerate(values):
            surface.set_multiplier(multiplier, reaction)
        outside = cantera.Reservoir(gas, clone=True)
        reactor = cantera.IdealGasConstPressureReactor(
            gas, energy="off", volume=VOLUME, clone=False
        )
        cantera.ReactorSurface(surface, reactor, A=AREA, clone=False)
        flow = reactor.mass / RESIDENCE_TIME
        cantera.MassFlowController(outside, reactor, mdot=flow)
        cantera.MassFlowController(reactor, outside, mdot=flow)
        network = cantera.ReactorNet([reactor])
        network.rtol, network.atol = 1e-6, 1e-14
        network.advance(RESIDENCES * RESIDENCE_TIME)
        return float(np.log(reactor.phase.X[reactor.phase.species_index("H2")]))


platinum = Catalyst()
