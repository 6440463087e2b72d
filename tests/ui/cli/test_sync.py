from tests.postgres import PASSWORD, postgres
from tests.station.store.factories import make_record

__all__ = ["postgres"]


def test_plant_database_is_saved_synced_and_forgotten(buzzline, store, postgres, tmp_path):
    url, options = postgres.create_database(), ("--store", store.root, "--json")
    store.takes.add_take(make_record())
    results = [
        unset := buzzline("sync", *options),
        mistyped := buzzline("sync", url + "x", "--save", *options),
        buzzline("sync", "--status", *options),
        first_sync := buzzline("sync", url, "--save", *options),
        second_sync := buzzline("sync", *options),
        status := buzzline("sync", "--status", *options),
        report := buzzline("report", "small", "--plant", "--export", tmp_path / "units.csv", *options),
        buzzline("backup", tmp_path / "backup", *options),
        forgotten := buzzline("sync", "--forget", *options),
    ]
    assert [result.status for result in results] == [2, 2, 0, 0, 0, 0, 0, 0, 0]
    assert ("no plant database" in unset.err, "does not exist" in mistyped.err) == (True, True)
    assert results[2].rows == forgotten.rows == [{"database": None}]
    assert (first_sync.get_column("sent"), second_sync.get_column("sent"), status.get_column("waiting")) == (
        [2],
        [0],
        [0],
    )
    assert (report.get_column("units"), len((tmp_path / "units.csv").read_bytes().splitlines())) == ([1], 2)
    files = [path.read_bytes().decode("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    assert not [text for text in (*files, *(result.out + result.err for result in results)) if PASSWORD in text]
