"""One input of a simulator, and what makes its definition sound."""

from dataclasses import dataclass

from vitalfew.core.errors import UserError
from vitalfew.core.options import option

Value = bool | int | float | str

_BOUNDS = ("lower", "upper")
# The distributions that have options of their own, and which of those they need.
OWN_DISTRIBUTIONS = {
    "uniform": _BOUNDS,
    "log-uniform": _BOUNDS,
    "normal": ("mean", "sd"),
    "log-normal": ("mean", "sd"),
    "triangular": (*_BOUNDS, "mode"),
    "integer": _BOUNDS,
    "categorical": ("levels",),
}


@dataclass(frozen=True)
class Input:
    name: str = option("The name that the simulator receives.", min_length=1)
    distribution: str = option(
        f"One of {', '.join(f'`{name}`' for name in OWN_DISTRIBUTIONS)}, or the name of a "
        "continuous distribution in `scipy.stats`.",
        "uniform",
    )
    lower: float | None = option(
        "Lower bound. It truncates a distribution that goes further.", None
    )
    upper: float | None = option("Upper bound. Equal bounds fix the input.", None)
    mean: float | None = option("Mean of a normal input, or of a log-normal one's logarithm.", None)
    sd: float | None = option("The standard deviation that goes with `mean`.", None, gt=0)
    mode: float | None = option("Peak of a triangular input.", None)
    levels: list[Value] | None = option("Values of a categorical input.", None, min_length=1)
    nominal: Value | None = option(
        "The value at which the input is fixed once discarded. By default its median, or its "
        "first level.",
        None,
    )
    label: str | None = option("What the answer and the figures call it.", None)
    unit: str | None = option("Its unit, for the answer and the figures.", None)
    group: str | None = option("Inputs of one group also get indices together.", None)
    parameters: dict[str, float] | None = option(
        "Those of a SciPy distribution, by SciPy's names, as in `{a: 2, scale: 3}`.", None
    )

    def __post_init__(self) -> None:
        fault = self._parameter_fault() or self._range_fault() or self._level_fault()
        if fault:
            raise UserError(f"Input {self.name!r} ({self.distribution}) {fault}.")

    @property
    def is_fixed(self) -> bool:
        if self.levels:
            return len(self.levels) == 1
        return self.lower is not None and self.lower == self.upper

    @property
    def is_from_scipy(self) -> bool:
        return self.parameters is not None or self.distribution not in OWN_DISTRIBUTIONS

    @property
    def is_logarithmic(self) -> bool:
        """Whether the input is positive, and best modelled and shown by its logarithm."""
        if self.distribution in ("lognorm", "loguniform", "reciprocal"):
            return not (self.parameters or {}).get("loc")
        return self.distribution.startswith("log-")

    @property
    def identity(self) -> dict[str, object]:
        """What decides its values. Unset options leave no trace, so later releases can add some."""
        descriptive = ("nominal", "label", "unit", "group")
        return {k: v for k, v in vars(self).items() if v is not None and k not in descriptive}

    @property
    def level_names(self) -> list[str]:
        return [str(level) for level in self.levels or []]

    def _parameter_fault(self) -> str | None:
        required = () if self.is_from_scipy else OWN_DISTRIBUTIONS[self.distribution]
        allowed = required if "levels" in required else required + _BOUNDS
        for parameter in (*_BOUNDS, "mean", "sd", "mode", "levels"):
            is_given = getattr(self, parameter) is not None
            if parameter in required and not is_given:
                return f"needs {' and '.join(required)}, but has no {parameter}"
            if is_given and parameter not in allowed:
                return f"takes no {parameter}; remove it, or change the distribution"
        return None

    def _range_fault(self) -> str | None:
        lower = float("-inf") if self.lower is None else self.lower
        upper = float("inf") if self.upper is None else self.upper
        if lower > upper:
            return f"has its bounds reversed: lower is {lower:g} and upper is {upper:g}"
        if self.distribution.startswith("log-") and (upper <= 0 or float("-inf") < lower <= 0):
            return "needs bounds above 0"
        if self.distribution == "integer" and (lower % 1 or upper % 1):
            return "needs whole numbers as bounds"
        if self.levels:
            return None
        if self.distribution == "integer" and isinstance(self.nominal, float) and self.nominal % 1:
            return "needs a whole number as its nominal value"
        for label, value in [("mode", self.mode), ("nominal", self.nominal)]:
            if value is not None and (isinstance(value, str) or not lower <= value <= upper):
                return f"needs a {label} within its bounds, not {value!r}"
        return None

    def _level_fault(self) -> str | None:
        if len(set(self.level_names)) < len(self.level_names):
            return "lists a level twice"
        if self.levels and self.nominal is not None and self.nominal not in self.levels:
            return f"has the nominal value {self.nominal!r}, which is not one of its levels"
        return None
