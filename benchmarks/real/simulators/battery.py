"""A lithium-ion cell under load, with PyBaMM's single particle model with electrolyte."""

import os

import numpy as np

os.environ["PYBAMM_DISABLE_TELEMETRY"] = "true"  # read at import
import pybamm

SECONDS = 2400
CURRENT = 5.0  # A, which empties the cell in an hour
PROPERTIES = [
    "Electrolyte diffusivity [m2.s-1]",
    "Electrolyte conductivity [S.m-1]",
    "Cation transference number",
    "Thermodynamic factor",
    "Initial concentration in electrolyte [mol.m-3]",
    "Separator porosity",
    "Separator Bruggeman coefficient (electrolyte)",
    "Separator density [kg.m-3]",
    "Separator specific heat capacity [J.kg-1.K-1]",
    "Total heat transfer coefficient [W.m-2.K-1]",
    "Cell cooling surface area [m2]",
    *(
        f"{side} {quantity}"
        for side in ("Negative", "Positive")
        for quantity in (
            "particle diffusivity [m2.s-1]",
            "electrode exchange-current density [A.m-2]",
            "electrode conductivity [S.m-1]",
            "electrode porosity",
            "electrode active material volume fraction",
            "electrode Bruggeman coefficient (electrolyte)",
            "electrode density [kg.m-3]",
            "electrode specific heat capacity [J.kg-1.K-1]",
            "current collector density [kg.m-3]",
            "current collector specific heat capacity [J.kg-1.K-1]",
        )
    ),
]
# Transport and kinetics are known far less well than a cell's make-up.
POORLY_KNOWN = ("diffusivity", "conductivity", "exchange-current", "heat transfer")


def multiplied(value, factor: pybamm.InputParameter):
    """A parameter is a number, or a function of the cell's state."""
    return (lambda *state: factor * value(*state)) if callable(value) else factor * value


class Cell:
    """The inputs multiply properties of the LG M50 cell of Chen and others (2020)."""

    def __init__(self) -> None:
        self.inputs = {}
        parameters = pybamm.ParameterValues("Chen2020")
        for quantity in PROPERTIES:
            name = "_".join(
                quantity.split(" [")[0].split(" (")[0].lower().replace("-", " ").split()
            )
            spread = 1.5 if any(word in quantity for word in POORLY_KNOWN) else 1.08
            self.inputs[name] = {
                "distribution": "log-uniform",
                "lower": 1 / spread,
                "upper": spread,
            }
            parameters[quantity] = multiplied(parameters[quantity], pybamm.InputParameter(name))
        parameters["Current function [A]"] = CURRENT
        self.simulation = pybamm.Simulation(
            pybamm.lithium_ion.SPMe({"thermal": "lumped"}),
            parameter_values=parameters,
            var_pts=dict.fromkeys(["x_n", "x_s", "x_p", "r_n", "r_p"], 8),
            solver=pybamm.IDAKLUSolver(rtol=1e-6, output_variables=["Voltage [V]"]),
        )

    def __call__(self, values: np.ndarray) -> float:
        """The voltage at the end."""
        inputs = dict(zip(self.inputs, values, strict=True))
        ends = [0, SECONDS]
        solution = self.simulation.solve(ends, t_interp=ends, inputs=inputs)
        return float(solution["Voltage [V]"].entries[-1])


cell = Cell()
