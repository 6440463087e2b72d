import pytest

from station.common.spreadsheet import read_candidate_tables


@pytest.mark.parametrize("word", ["Muë", "−20", "Größe", "擦圈", "é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_unicode_sheet_is_decoded_correctly(word, encoding, tmp_path):
    (tmp_path / "sheet.csv").write_text(f"serial,label\n{word},good\n", encoding)
    assert list(read_candidate_tables(tmp_path / "sheet.csv")[0])[1] == (2, [word, "good"])
