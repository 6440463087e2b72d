import contextlib
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.errors import CalibrationError
from calibration.microphone_file import MAX_SIZE_MB, parse_microphone_file, read_microphone_file
from calibration.profile import CalibrationProfile

DATA_DIRECTORY = os.environ.get("BUZZLINE_TEST_DATA")
TABLE = "20.5 -1.25\n1000 0\n16000 2.5\n"


@pytest.mark.skipif(not DATA_DIRECTORY, reason="needs BUZZLINE_TEST_DATA")
@pytest.mark.parametrize(
    ("name", "first_row", "last_row", "sens_factor_db"),
    [
        ("drc_ecm8000.txt", (20, -0.07), (22050, -4.92), None),
        ("imm6c_cmm26181.txt", (20, 0.2), (20000, -3), None),
        ("impulcifer_room-mic-calibration.txt", (10.054, -3.9156), (20016.816, -6.296), -0.8643),
        ("omnimic2_2080581.omm", (4.6758, -0.0756), (19152.066, -1.6201), -5.687),
        ("umik1_7175488.txt", (10.054, -7.3267), (20016.816, -0.2581), -0.545),
        ("umik1_7175488_90deg.txt", (10.054, -7.3267), (20016.816, -6.3921), -0.545),
        ("umik2_8105623.txt", (10.054, -4.7069), (20016.8, -1.73336), -13.47),
    ],
)
def test_manufacturer_files_are_parsed(name, first_row, last_row, sens_factor_db):
    file = read_microphone_file(Path(DATA_DIRECTORY, "microphone_files", name))
    assert ((file.hz[0], file.db[0]), (file.hz[-1], file.db[-1])) == (first_row, last_row)
    assert file.sens_factor_db == sens_factor_db


@pytest.mark.parametrize(
    "text",
    [
        "% 1 2\n; 3 4\n# 5 6\n* 7 8\n;9 10\n" + TABLE,
        "gain = 12\nmade = 2024\n90 degrees\n" + TABLE + "End of data\n",
        "UMIK-1 7175488\n" + TABLE,
        "Sensitivity -38.2\n" + TABLE,
        "2024 calibration\n" + TABLE,
        "20.5 -1.25 30 ; low\n1000 0 0 # middle\n16000 2.5 -40 % high\n",
        "Frequenz;Pegel\r\n20,5;-1,25\r\n;\r\n1000;0\r\n16000;2,5\r\n",
        "20,5\t-1,25\n1.000\t0\n16.000,0\t2,5\n",
        "20,5 -1,25\n1000 0\n16000 2,5\n",
        '"20,5","-1,25"\n1000,0\n16000,"2,5"\n',
        'Hz,dB\n20.5,-1.25,\n"1,000",0,\n"16,000",+2.5,\n',
        "20.5, −1.25\n1e3, 0\n1.6E+04, 2.5\n",
        "20.5 Hz -1.25 dB\n1000 Hz 0 dB\n16000 Hz 2.5 dB\n",
        "16000 2.5\n1000 0\n1000 0\n20.5 -1.25\n0 -20\n",
        "Phase,Level (dB),Frequency (kHz)\n9,-1.25,0.0205\n0,0,1\n-9,2.5,16\n",
        "Freq (kHz)  Mag (dB)\n0.0205 -1.25\n1 0\n16 2.5\n",
        ",hz,db\n0,20.5,-1.25\n1,1000,0\n2,16000,2.5\n",
        ";20,5;-1,25\n;1 000;0\n;16 000;2,5\n",
        "２０．５，－１．２５\n1000，0\n16000，2.5\n",
        "\t20.5 -1.25\n\t1000 0\n  16000   2.5\n",
        "20.5\t\t-1.25\n1000\t\t0\n16000\t2.5\n",
    ],
)
def test_every_table_format_gives_the_same_values(text):
    file = parse_microphone_file(text)
    assert (file.hz, file.db) == ((20.5, 1000, 16000), (-1.25, 0, 2.5))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_file_encoding_is_detected(tmp_path, encoding):
    (tmp_path / "mic.txt").write_text("传声器校准文件 90°\n" + TABLE, encoding=encoding)
    assert read_microphone_file(tmp_path / "mic.txt").db == (-1.25, 0, 2.5)


@pytest.mark.parametrize(
    ("heading", "mv_per_pa"),
    [
        ("*1000Hz\t-40.0", 10),
        ("Sensitivity = 12,5 mV/Pa", 12.5),
        ("12.5 mV/Pa", 12.5),
        ("% sensitivity: -20 dB re 1 V/Pa", 100),
        ("Sensitivity -40 dBV/Pa", 10),
        ("sensitivity=5.0E-02 V/Pa", 50),
        ('"Sens Factor =-.5dB, SERNO: 7"', None),
    ],
)
def test_sensitivity_comes_from_the_heading(heading, mv_per_pa):
    assert parse_microphone_file(f"{heading}\n{TABLE}").sensitivity_mv_per_pa == pytest.approx(mv_per_pa)


def test_sensitivity_is_applied_once_the_input_scale_is_calibrated():
    file = parse_microphone_file("*1000Hz -40\n" + TABLE)
    profile = CalibrationProfile(device="card", output_volts_at_full_scale=2)
    assert file.apply_to_profile(profile).microphone_scale is None
    scale = file.apply_to_profile(profile.copy_with(microphone_volts_at_full_scale=1)).microphone_scale
    assert (scale.pascals_per_full_scale, scale.deviation_db) == (pytest.approx(100 * 2**0.5), file.db)


def test_unapplied_sensitivity_is_reported():
    entered_profile = CalibrationProfile(
        device="card", output_volts_at_full_scale=2, microphone_mv_per_pa=12, microphone_volts_at_full_scale=1
    )
    file = parse_microphone_file("*1000Hz -40\n" + TABLE)
    assert file.apply_to_profile(entered_profile).microphone_mv_per_pa == 12
    assert "10 mV/Pa is not applied" in file.list_warnings(file.apply_to_profile(entered_profile))[0]
    assert "-0.5 dB is not applied" in parse_microphone_file("Sens Factor =-.5dB\n" + TABLE).list_warnings()[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no table"),
        ("20,(1.5)\n100,0\n1000,0", "line 1"),
        (",1.5,10\n100,0,5\n1000,0,0", "line 1"),
        ("NaN 0.5\n100 0\n1000 0", "line 1.*missing number"),
        ("Hz,dB\ntwenty,0.5\n100,0\n1000,0", "line 2.*missing number"),
        ("Hz,dB\nabout 20.5,0.5\n100,0\n1000,0", "line 2.*missing number"),
        ("2O 0.5 3\n100 0 0\n1000 0 0", "line 1"),
        ("#N/A\t0.5\n100\t0\n1000\t0", "line 1"),
        ("20;NaN\n100;0\n1000;0", "line 1"),
        ("20 x\n100 0\n1000 0", "line 1"),
        ("20,\n100,0\n1000,0", "line 1"),
        ("20 0\nnan 1\n1000 0", "line 2"),
        ("20 0\n1000 0\n#VALUE! 1", "line 3"),
        ("20 0\n100 x\n1000 0", "line 2"),
        ("20 0\n100 nan\n1000 0", "line 2"),
        ("20 0\n1000 0\n2000", "line 3"),
        ("20;0;5\n100;;5\n1000;0;5", "line 2"),
        ("20\t0\t5\n100\t\t5\n1000\t0\t5", "line 2"),
        ("20 0\n1000 0\n1000 1", "line 3.*different level"),
        ("20;1\n1,000;0\n2,000;1", "decimals or thousands"),
        ("20,5,-1,25\n1000,0,0,5", "separate the columns"),
        ("20.5;0\n1000;0,5", "line 2"),
        ("0.02 1\n1 0\n16 2", "kilohertz"),
        ("20 71.5\n1000 88", "loudspeaker's response"),
    ],
)
def test_invalid_table_is_rejected_with_a_specific_message(text, message):
    with pytest.raises(CalibrationError, match=message):
        parse_microphone_file(text)


def test_missing_or_oversized_file_is_an_error(tmp_path):
    with pytest.raises(CalibrationError, match=r"mic\.txt: the file cannot be read"):
        read_microphone_file(tmp_path / "mic.txt")
    (tmp_path / "mic.txt").write_bytes(b"1" * (MAX_SIZE_MB * 10**6 + 1))
    with pytest.raises(CalibrationError, match="too large"):
        read_microphone_file(tmp_path / "mic.txt")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.integers(20_000, 4_000_000), st.integers(-3000, 3000), min_size=2, max_size=8),
    st.sampled_from([(" ", "."), (" ", ","), ("\t", "."), ("\t", ","), (";", ","), (",", "."), (", ", ".")]),
)
def test_formatted_table_round_trips(rows, style):
    separator, decimal_mark = style
    lines = [separator.join(f"{value / 100:.2f}".replace(".", decimal_mark) for value in row) for row in rows.items()]
    file = parse_microphone_file("\n".join([f"Hz{separator}dB", *lines]))
    assert list(zip(file.hz, file.db, strict=True)) == sorted((hz / 100, db / 100) for hz, db in rows.items())


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text('0123456789.,;-e \t\n"#*Hz\0', max_size=40))
def test_arbitrary_text_parses_or_raises_calibration_error(text):
    with contextlib.suppress(CalibrationError):
        file = parse_microphone_file(text + "\n" + TABLE + text)
        assert len(file.hz) == len(file.db) >= 2


def test_utf_8_is_not_detected_as_another_encoding(tmp_path):
    rows = [(20 * 2**n, f"{(-1) ** n * n / 7:.4f}") for n in range(10)]
    (tmp_path / "mic.txt").write_text("".join(f"{hz}.000\t{db.replace('-', '−')}\n" for hz, db in rows), "utf-8")
    assert read_microphone_file(tmp_path / "mic.txt").db == tuple(float(db) for _, db in rows)


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("phase", [[], ["12.5"]])
@pytest.mark.parametrize("level", ["-1.5", "0", "2.5", "25"])
@pytest.mark.parametrize("row_index", range(5))
def test_empty_frequency_error_gives_the_line_number(separator, phase, level, row_index):
    rows = [[hz, "0.5", *phase] for hz in ("10.5", "20", "30", "1000", "16000")]
    rows[row_index][:2] = "", level
    with pytest.raises(CalibrationError, match=f"line {row_index + 2}:"):
        parse_microphone_file("\n".join(["Correction", *map(separator.join, rows)]))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("driver.ZMA", "20 0.9 0\n1000 0.8 0"),
        ("driver.txt", "20 7.1 12\n60 55 0\n1000 8 20"),
        ("driver.txt", "20 3.3\n60 12\n1000 4"),
        ("driver.txt", "Freq(Hz) Z(Ohm) Phase\n2000 300 1\n4000 310 2"),
        ("driver.txt", '"Frequency [Hz]"\t"[Ohm]"\t"Frequency [Hz]"\t"[Ohm]"\n20\t7.5\t20\t7.5\n900\t8\t900\t8'),
    ],
)
def test_an_impedance_table_is_refused(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(CalibrationError, match="impedance table"):
        read_microphone_file(tmp_path / name)


@pytest.mark.parametrize("heading", ["Hz dB", "Sens Factor =-.5dB", "Impedance: 200 ohm\nSensitivity 10 mV/Pa"])
def test_a_labelled_correction_may_stay_above_0_db(heading):
    assert parse_microphone_file(f"{heading}\n20 3.5\n1000 3\n16000 6").db == (3.5, 3, 6)
