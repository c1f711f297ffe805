"""Find the few inputs that matter, and say how sure that is."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vitalfew.cp_bootstrap.selector import CpBootstrap
    from vitalfew.gp.screener import Screener

__version__ = "0.2.0"
__all__ = ["CpBootstrap", "Screener", "__version__"]

# Imported on first use, so that jobs which need no scikit-learn neither load nor install it.
_SELECTOR_MODULES = {
    "CpBootstrap": "vitalfew.cp_bootstrap.selector",
    "Screener": "vitalfew.gp.screener",
}


def __getattr__(name: str) -> Any:
    if name not in _SELECTOR_MODULES:
        raise AttributeError(f"module 'vitalfew' has no attribute {name!r}")
    return getattr(import_module(_SELECTOR_MODULES[name]), name)
