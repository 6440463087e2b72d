import shutil

import pytest

from station.domain.verdict import Label, Verdict
from station.sequencer.sequencer import TestSequencer
from station.store.record import Purpose
from station.store.takes import TakeFilter
from station.training.label_import import import_recordings, import_unit_labels


@pytest.fixture
def write_sheet(tmp_path, recordings):
    (tmp_path / "wav").mkdir()
    for name in ("good/G00.wav", "good/G01.wav", "bad/B00.wav"):
        shutil.copy(recordings / name, tmp_path / "wav")

    def write_labels(text):
        (tmp_path / "labels.csv").write_text(text)
        return tmp_path / "labels.csv"

    return write_labels


def list_labels(store):
    return [(take.serial, take.label) for take in store.takes.find_takes(TakeFilter())]


def test_import_is_idempotent(store, phone, write_sheet):
    path = write_sheet("file,label,serial,lot,defect\nwav/G00.wav,OK,007,L1,\nwav\\B00.wav,NG,,L2,rub\n")
    assert import_recordings(store, phone, path).stored_count == 2
    events = store.events.find_events()
    second_result = import_recordings(store, phone, path)
    assert (
        second_result.stored_count,
        second_result.labelled_count,
        second_result.unchanged_count,
        store.events.find_events(),
    ) == (0, 0, 2, events)
    assert list_labels(store) == [("007", "good"), ("B00", "bad")]
    take = store.takes.find_latest_take(TakeFilter())
    assert (take.lot, take.labelled_defect, take.purpose) == ("L2", "rub", Purpose.IMPORTED)
    assert take.decision.verdict is Verdict.UNJUDGED


def test_reimport_keeps_corrections_and_applies_changed_rows(store, phone, write_sheet):
    path = write_sheet("file,label\nwav/G00.wav,bad\nwav/G01.wav,good\n")
    import_recordings(store, phone, path)
    store.label_take(store.takes.find_latest_take(TakeFilter(serial="G00")), Label.GOOD)
    result = import_recordings(store, phone, write_sheet("file,label\nwav/G00.wav,bad\nwav/G01.wav,bad\n"))
    assert (result.stored_count, result.labelled_count) == (0, 1)
    assert list_labels(store) == [("G00", "good"), ("G01", "bad")]


def test_invalid_rows_are_reported_and_valid_rows_are_stored(store, phone, write_sheet, tmp_path):
    (tmp_path / "text.wav").write_text("no sound")
    result = import_recordings(
        store, phone, write_sheet("file,label\nmissing.wav,good\ntext.wav,good\nwav/G00.wav,good\n")
    )
    assert [row_error.split(":")[0] for row_error in result.row_errors] == ["labels.csv, row 2", "labels.csv, row 3"]
    assert list_labels(store) == [("G00", "good")]


def test_recording_in_both_good_and_bad_directories_is_not_labelled(store, phone, recordings, tmp_path):
    for directory in ("OK", "NG"):
        (tmp_path / "sorted" / directory).mkdir(parents=True)
        shutil.copy(recordings / "good/G00.wav", tmp_path / "sorted" / directory)
    (row_error,) = import_recordings(store, phone, tmp_path / "sorted").row_errors
    assert "good here but bad" in row_error
    assert list_labels(store) == [("G00", None)]


def test_label_is_applied_once_to_last_take_of_serial(store, phone, write_sheet):
    path = write_sheet("serial;label;defect\nRUB-1;不良;擦圈\nRUB-01;OK;\n")
    with TestSequencer.open(store, phone, "simulated") as sequencer:
        sequencer.run("RUB-1")
        sequencer.run("RUB-1")
        (row_error,) = import_unit_labels(store, phone, path).row_errors
        sequencer.run("RUB-1")  # a retest after a repair, which the old sheet must not label
    assert "row 3" in row_error
    assert import_unit_labels(store, phone, path).unchanged_count == 1
    assert [take.labelled_defect for take in store.takes.find_takes(TakeFilter())] == [None, "rub", None]


@pytest.fixture
def numbered_directory(recordings, tmp_path):
    """Four different recordings, each named 1.wav."""
    for source, directory in (
        ("good/G00", "good"),
        ("bad/B00", "bad"),
        ("bad/B01", "bad/rub"),
        ("bad/B02", "bad/buzz"),
    ):
        (tmp_path / "sorted" / directory).mkdir(parents=True, exist_ok=True)
        shutil.copy(recordings / f"{source}.wav", tmp_path / "sorted" / directory / "1.wav")
    return tmp_path / "sorted"


def test_recordings_with_one_stem_are_different_units_also_after_a_move(store, phone, numbered_directory, tmp_path):
    import_recordings(store, phone, numbered_directory)
    expected = [("bad/1", "bad"), ("bad/buzz/1", "bad"), ("bad/rub/1", "bad"), ("good/1", "good")]
    assert sorted(list_labels(store)) == expected
    assert import_recordings(store, phone, numbered_directory.rename(tmp_path / "moved")).unchanged_count == 4
    assert sorted(list_labels(store)) == expected


def test_later_import_with_same_stem_gets_a_new_serial(store, phone, numbered_directory):
    import_recordings(store, phone, numbered_directory / "good")
    for directory in ("bad/rub", "bad/buzz", "bad"):
        shutil.copy(numbered_directory / directory / "1.wav", numbered_directory / "good")
        import_recordings(store, phone, numbered_directory / "good")
    assert [serial for serial, _ in list_labels(store)] == ["1", "good/1", "good/1 (2)", "good/1 (3)"]


def test_sheet_groups_recordings_only_by_explicit_serial(store, phone, numbered_directory):
    path = numbered_directory / "labels.csv"
    path.write_text("file,label,serial\ngood/1.wav,good,\nbad/1.wav,bad,\nbad/rub/1.wav,bad,7\nbad/buzz/1.wav,bad,7\n")
    import_recordings(store, phone, path)
    assert [serial for serial, _ in list_labels(store)] == ["good/1", "bad/1", "7", "7"]
