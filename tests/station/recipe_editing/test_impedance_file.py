from contextlib import suppress
from itertools import permutations, zip_longest
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from station.common.errors import StationError
from station.recipe_editing.impedance_file import read_resonance, read_zma

HZ = np.geomspace(10, 2000, 60)
OHMS = 6 + 30 / (1 + 3j * (HZ / 80 - 80 / HZ))
COLUMNS = {"Freq (kHz)": HZ / 1000, "Impedance (ohm)": np.abs(OHMS), "Phase": np.angle(OHMS, deg=True)}


def write_table(path, heading, columns):
    path.write_text(heading + "".join(",".join(f"{v:.6f}" for v in row) + "\n" for row in zip(*columns, strict=True)))
    return path


@pytest.mark.parametrize("names", list(permutations(COLUMNS)))
def test_named_columns_are_read_in_any_order(tmp_path, names):
    impedance = read_zma(write_table(tmp_path / "z.csv", ",".join(names) + "\n", map(COLUMNS.get, names)))
    np.testing.assert_allclose([impedance.hz, impedance.ohms], [HZ, OHMS], rtol=1e-4)


def test_unnamed_columns_in_another_order_are_rejected(tmp_path):
    with pytest.raises(StationError, match="hertz, ohms and"):
        read_zma(write_table(tmp_path / "z.zma", "", [np.angle(OHMS, deg=True), np.abs(OHMS), HZ]))


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(*[st.floats(-1, 400) | st.sampled_from([0, 1e-300, 1e300])] * 3), max_size=12))
def test_arbitrary_rows_give_a_finite_resonance_or_an_error(tmp_path, rows):
    (tmp_path / "z.zma").write_text("".join(f"{hz!r} {ohms!r} {degrees!r}\n" for hz, ohms, degrees in rows))
    with suppress(StationError):
        assert 0 < read_resonance(tmp_path / "z.zma").fs_hz < np.inf


DENSE_HZ = np.geomspace(10, 8000, 230)
DRIVERS = [(7, 200, 1.5, 5), (6, 60, 3, 0.6), (3.2, 35, 14, 0.3), (32, 900, 5, 9)]


def compute_ohms(re_ohm, fs_hz, qms, qes, hz=DENSE_HZ, enclosure_admittance=0):
    admittance = 1 + 1j * qms * (hz / fs_hz - fs_hz / hz) + enclosure_admittance
    return re_ohm + 2j * np.pi * hz * 2e-4 + re_ohm * qms / qes / admittance


def compute_vented_ohms(hz, tuning_hz, enclosure_q):
    enclosure_admittance = 4 / (1 / enclosure_q + 1j * (hz / tuning_hz - tuning_hz / hz))
    return compute_ohms(6, 40, 4, 0.4, hz, enclosure_admittance)


def read_parameters(path):
    return tuple(vars(read_resonance(path)).values())


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize(
    ("heading", "make_columns"),
    [
        ("", lambda ohms: []),
        ("", lambda ohms: [0 * DENSE_HZ]),
        ("", lambda ohms: [np.angle(ohms)]),
        ("Freq(Hz),Z(Ohm),Phase(rad)\n", lambda ohms: [np.angle(ohms)]),
        ("", lambda ohms: [-np.angle(ohms, deg=True)]),
        ("", lambda ohms: [np.angle(ohms, deg=True) % 360]),
        ("", lambda ohms: [DENSE_HZ, 2 * np.abs(ohms)]),
        ("Hz,Unit 1 (ohm),Unit 2 (ohm)\n", lambda ohms: [2 * np.abs(ohms)]),
    ],
    ids=["none", "zero", "radians", "named radians", "negated", "0 to 360", "curve pairs", "second magnitude"],
)
def test_every_phase_column_gives_the_same_parameters(tmp_path, driver, heading, make_columns):
    ohms = compute_ohms(*driver)
    path = write_table(tmp_path / "z.txt", heading, [DENSE_HZ, np.abs(ohms), *make_columns(ohms)])
    assert read_parameters(path) == pytest.approx(driver, rel=2e-3)


@pytest.mark.parametrize(("first_count", "second_count"), [(230, 230), (180, 230), (230, 100)])
def test_klippels_layout_gives_its_first_curve(tmp_path, first_count, second_count):
    first = [f"{hz:.4f}\t{abs(ohms):.4f}" for hz, ohms in zip(DENSE_HZ, compute_ohms(*DRIVERS[1]), strict=True)]
    second = [f"{1.5 * hz:.4f}\t8.0" for hz in DENSE_HZ]
    rows = map("\t".join, zip_longest(first[:first_count], second[:second_count], fillvalue="\t"))
    heading = ['"Impedance"\t\t\t', '"Measured"\t\t"Fitted"\t', "\t".join(['"Frequency [Hz]"\t"[Ohm]"'] * 2)]
    (tmp_path / "z.txt").write_text("\n".join([*heading, *rows]))
    assert read_parameters(tmp_path / "z.txt") == pytest.approx(DRIVERS[1], rel=2e-3)


def test_text_column_is_not_read_as_phase(tmp_path):
    rows = (f"{hz:.4f},{abs(ohms):.4f},checked" for hz, ohms in zip(HZ, OHMS, strict=True))
    (tmp_path / "z.csv").write_text("\n".join(["Hz,Ohm,Note", *rows]))
    assert read_parameters(tmp_path / "z.csv") == pytest.approx((6, 80, 3, 0.6), rel=2e-3)


def test_noise_and_hum_are_not_a_second_peak(tmp_path):
    magnitude = np.abs(compute_ohms(*DRIVERS[0])) * np.random.default_rng(0).normal(1, 0.005, DENSE_HZ.size)
    magnitude[np.searchsorted(DENSE_HZ, 50)] *= 1.2
    assert read_parameters(write_table(tmp_path / "z.zma", "", [DENSE_HZ, magnitude])) == pytest.approx(
        DRIVERS[0], rel=0.1
    )


@pytest.mark.parametrize("has_phase", [True, False])
@pytest.mark.parametrize(("tuning_hz", "enclosure_q"), [(40, 10), (25, 5), (70, 3)])
@pytest.mark.parametrize("hz", [DENSE_HZ, np.arange(5.0, 3000), np.geomspace(10, 2000, 40)], ids=len)
def test_two_peaks_are_rejected_with_their_frequencies(tmp_path, has_phase, tuning_hz, enclosure_q, hz):
    ohms = compute_vented_ohms(hz, tuning_hz, enclosure_q)
    lower_hz, upper_hz = hz[signal.find_peaks(np.abs(ohms))[0]]
    path = write_table(tmp_path / "z.zma", "", [hz, np.abs(ohms), has_phase * np.angle(ohms, deg=True)])
    with pytest.raises(StationError, match=f"two peaks, at {lower_hz:.0f} and {upper_hz:.0f} Hz"):
        read_resonance(path)


def test_vented_enclosure_is_rejected_if_its_lower_peak_is_below_the_data(tmp_path):
    hz = np.geomspace(28, 2000, 150)
    with pytest.raises(StationError, match="two peaks"):
        read_resonance(write_table(tmp_path / "z.zma", "", [hz, np.abs(compute_vented_ohms(hz, 40, 10))]))


@pytest.mark.parametrize(
    ("name", "heading", "columns", "message"),
    [
        ("z.txt", "", [HZ, OHMS.real, OHMS.imag], "does not match its magnitude"),
        ("z.txt", "Hz,Real (ohm),Imaginary (ohm)\n", [HZ, OHMS.real, OHMS.imag], "another quantity"),
        ("z.txt", "Hz,Magnitude (dB)\n", [HZ, 20 * np.log10(np.abs(OHMS))], "another quantity"),
        ("z.frd", "", [HZ, 80 + np.abs(OHMS)], "another quantity"),
    ],
)
def test_other_quantities_are_rejected(tmp_path, name, heading, columns, message):
    with pytest.raises(StationError, match=message):
        read_resonance(write_table(tmp_path / name, heading, columns))


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs /dev/zero")
@pytest.mark.parametrize("name", ["z.zma", "z.h5"])
def test_unbounded_file_is_rejected(tmp_path, name):
    (tmp_path / name).symlink_to("/dev/zero")
    with pytest.raises(StationError, match="over 8 MB"):
        read_resonance(tmp_path / name)
