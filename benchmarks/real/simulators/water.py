"""Pressures in a water network, with EPANET. The inputs multiply roughnesses and demands."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from wntr.epanet.toolkit import ENepanet
from wntr.epanet.util import EN
from wntr.library import model_library

HOUR = 3600
HOURS = 24
RESET_FLOWS = 10  # ENinitH's flag: a run must not start from the last run's flows


@dataclass
class Network:
    """One of the example networks that ship with wntr, and the junction to watch."""

    name: str
    junction: str

    @cached_property
    def folder(self) -> tempfile.TemporaryDirectory:
        return tempfile.TemporaryDirectory()

    @cached_property
    def epanet(self) -> ENepanet:
        epanet = ENepanet()
        report = str(Path(self.folder.name) / "report.txt")
        epanet.ENopen(model_library.get_filepath(self.name), report, "")
        epanet.ENsettimeparam(EN.DURATION, (HOURS - 1) * HOUR)
        epanet.ENopenH()
        return epanet

    @cached_property
    def roughnesses(self) -> dict[int, float]:
        """Each pipe's index and its roughness in the file."""
        links = range(1, self.epanet.ENgetcount(EN.LINKCOUNT) + 1)
        pipes = [link for link in links if self.epanet.ENgetlinktype(link) <= EN.PIPE]
        return {pipe: self.epanet.ENgetlinkvalue(pipe, EN.ROUGHNESS) for pipe in pipes}

    @cached_property
    def demands(self) -> dict[int, float]:
        """Each drawing junction's index and its base demand in the file."""
        nodes = range(1, self.epanet.ENgetcount(EN.NODECOUNT) + 1)
        demands = {node: self.epanet.ENgetnodevalue(node, EN.BASEDEMAND) for node in nodes}
        return {node: demand for node, demand in demands.items() if demand > 0}

    @cached_property
    def inputs(self) -> dict:
        names = [f"roughness{pipe}" for pipe in self.roughnesses]
        names += [f"demand{node}" for node in self.demands]
        return {name: {"lower": 0.8, "upper": 1.2} for name in names}

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """The pressure at hours 0 to 23, in psi."""
        epanet = self.epanet
        multipliers = iter(values.tolist())
        for pipe, roughness in self.roughnesses.items():
            epanet.ENsetlinkvalue(pipe, EN.ROUGHNESS, roughness * next(multipliers))
        for node, demand in self.demands.items():
            epanet.ENsetnodevalue(node, EN.BASEDEMAND, demand * next(multipliers))
        watched = epanet.ENgetnodeindex(self.junction)
        epanet.ENinitH(RESET_FLOWS)
        pressures = []
        while True:
            if epanet.ENrunH() % HOUR == 0:
                pressures.append(epanet.ENgetnodevalue(watched, EN.PRESSURE))
            if epanet.ENnextH() == 0:
                return np.array(pressures)


net3 = Network("Net3", "15")
