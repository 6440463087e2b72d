"""Checking for optional dependencies, which a station that only tests does not need."""

from importlib.util import find_spec

from station.common.errors import StationError


def require_extra(extra: str, *modules: str) -> None:
    """Raise StationError if any of `modules` from `extra` is not installed. Call it before importing them."""
    for module in modules:
        if find_spec(module) is None:
            raise StationError(
                t"This needs {module}, which is in Buzzline's extra '{extra}'. In Buzzline's directory, install it "
                t'with: uv tool install --python 3.14 --reinstall ".[{extra}]" (name every extra that you use, with '
                t"commas between)."
            )
