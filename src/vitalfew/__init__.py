"""Find the few inputs that matter, and say how sure that is."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vitalfew.api.finished import FinishedStudy, load
    from vitalfew.api.loop import run
    from vitalfew.core.errors import UserError
    from vitalfew.cp_bootstrap.selector import CpBootstrap
    from vitalfew.gp.screener import Screener

__version__ = "0.3.0"
__all__ = ["CpBootstrap", "FinishedStudy", "Screener", "UserError", "__version__", "load", "run"]

# Imported on first use, so that a job loads, and installs, only what it needs.
_MODULES = {
    "CpBootstrap": "vitalfew.cp_bootstrap.selector",
    "Screener": "vitalfew.gp.screener",
    "FinishedStudy": "vitalfew.api.finished",
    "load": "vitalfew.api.finished",
    "run": "vitalfew.api.loop",
    "UserError": "vitalfew.core.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'vitalfew' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
