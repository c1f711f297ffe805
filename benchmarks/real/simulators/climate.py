"""Warming after a century of rising emissions, with the FaIR climate model."""

import numpy as np
from fair import FAIR
from fair.io import read_properties

START, END, STEP = 2000, 2100, 2
# Added to the pre-industrial emissions by the end, in FaIR's units; roughly today's.
EMISSIONS = {
    "CO2 FFI": 37, "CO2 AFOLU": 4, "CH4": 350, "N2O": 10, "Sulfur": 80,
    "BC": 6, "OC": 18, "NH3": 55, "NOx": 120, "VOC": 150, "CO": 500,
}  # fmt: skip
CALCULATED = [
    "CO2",
    "Aerosol-radiation interactions",
    "Aerosol-cloud interactions",
    "Ozone",
    "Light absorbing particles on snow and ice",
    "Stratospheric water vapour",
    "Land use",
]
OCEAN = {
    "ocean_heat_capacity": [5.0, 20.0, 80.0],
    "ocean_heat_transfer": [1.3, 2.0, 0.8],
    "deep_ocean_efficacy": [1.2],
}
FORCINGS = ["CH4", "N2O", *CALCULATED]
CARBON_CYCLE = ["iirf_0", "iirf_airborne", "iirf_uptake", "iirf_temperature"]
WELL_KNOWN, POORLY_KNOWN = {"lower": 0.9, "upper": 1.1}, {"lower": 0.5, "upper": 1.5}


def identifier(name: str) -> str:
    return name.lower().replace(" ", "_").replace("-", "_")


class Climate:
    """The inputs multiply emissions, forcings, and constants of the ocean and the carbon cycle."""

    def __init__(self) -> None:
        self.inputs = {f"emitted_{identifier(name)}": dict(WELL_KNOWN) for name in EMISSIONS}
        for name in FORCINGS:
            gas = name in ("CO2", "CH4", "N2O")
            self.inputs[f"forcing_{identifier(name)}"] = dict(WELL_KNOWN if gas else POORLY_KNOWN)
        for name, layers in OCEAN.items():
            self.inputs |= {
                f"{name}{i}": {"lower": 0.75, "upper": 1.25} for i in range(len(layers))
            }
        self.inputs |= {name: {"lower": 0.7, "upper": 1.3} for name in CARBON_CYCLE}

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """The warming at the end for each row, in K. FaIR runs a whole ensemble at once."""
        model = FAIR()
        model.define_time(START, END, STEP)
        model.define_scenarios(["ramp"])
        model.define_configs(list(range(len(values))))
        model.define_species(*read_properties(species=[*EMISSIONS, *CALCULATED]))
        model.allocate()
        model.fill_species_configs()
        species = model.species_configs
        factors = iter(values.T)
        ramp = np.linspace(0, 1, len(model.timepoints))[:, None, None]
        for name, added in EMISSIONS.items():
            baseline = species["baseline_emissions"].sel(specie=name).to_numpy()
            model.emissions.loc[{"specie": name}] = baseline + ramp * added * next(factors)
        for name in FORCINGS:
            species["forcing_scale"].loc[{"specie": name}] *= next(factors)
        for name, layers in OCEAN.items():
            scaled = np.column_stack([layer * next(factors) for layer in layers])
            model.climate_configs[name][:] = scaled.reshape(model.climate_configs[name].shape)
        for name in CARBON_CYCLE:
            species[name].loc[{"specie": "CO2"}] *= next(factors)
        model.concentration[0] = species["baseline_concentration"]
        for state in ("forcing", "temperature", "cumulative_emissions", "airborne_emissions"):
            getattr(model, state)[0] = 0
        model.run(progress=False)
        return model.temperature[-1, 0, :, 0].to_numpy()


warming = Climate()
