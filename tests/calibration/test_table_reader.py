import pytest

from calibration.errors import CalibrationError
from calibration.table_reader import decode_text, read_content, split_rows


def test_file_at_size_limit_is_read_and_one_more_byte_is_rejected(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(b"1" * 2_000_000)
    assert len(read_content(path, max_size_mb=2)) == 2_000_000
    path.write_bytes(b"1" * 2_000_001)
    with pytest.raises(CalibrationError, match="over 2 MB"):
        read_content(path, max_size_mb=2)


def test_non_ascii_text_after_long_ascii_prefix_is_decoded():
    text = "A1,good\n" * 30_000 + "A2,不良\n"
    assert decode_text(text.encode()) == text


def test_binary_content_is_rejected():
    with pytest.raises(CalibrationError, match="not text"):
        decode_text(bytes(range(256)))


def test_line_numbers_count_line_breaks_inside_cells():
    assert list(split_rows(['a;"b\n', 'c"\n', "d ; e\n"], ";", strict=True)) == [(1, ["a", "b\nc"]), (3, ["d", "e"])]
