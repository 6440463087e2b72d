"""The manual setup steps of calibration, simulated for a SimulatedFixture. They have no effect on a real fixture."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace

from station.audio.fixture import Fixture
from station.simulator.fixture import SimulatedFixture


def simulate_loopback_cable(fixture: Fixture, channel: str) -> AbstractContextManager[None]:
    return _override_attributes(fixture, looped_back=channel == "microphone")


def simulate_calibrator(fixture: Fixture, db_spl: float, hz: float) -> AbstractContextManager[None]:
    return _override_attributes(fixture, calibrator_db_spl=db_spl, calibrator_hz=hz)


def simulate_reference_resistor(fixture: Fixture, ohms: float) -> AbstractContextManager[None]:
    """Replace the unit with a resistor of `ohms`: a coil with a negligible force factor and no inductance."""
    if not isinstance(fixture, SimulatedFixture):
        return nullcontext()
    resistor = replace(fixture.unit.driver, re_ohm=ohms, le_h=0, bl_tm=1e-6)
    return _override_attributes(fixture, unit=replace(fixture.unit, driver=resistor))


def read_simulated_voltmeter(fixture: Fixture) -> float | None:
    """Return the last tone's RMS voltage to a handheld meter's four digits, or None for a real fixture."""
    return float(f"{fixture.voltmeter_vrms:.4g}") if isinstance(fixture, SimulatedFixture) else None


@contextmanager
def _override_attributes(fixture: Fixture, **state: object) -> Iterator[None]:
    original_values = {name: getattr(fixture, name) for name in state} if isinstance(fixture, SimulatedFixture) else {}
    vars(fixture).update({name: state[name] for name in original_values})
    try:
        yield
    finally:
        vars(fixture).update(original_values)
