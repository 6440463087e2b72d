import numpy as np
import pytest
import soundfile

from tests.station.sound_classification.clips import KINDS, write_clips
from tests.station.sound_classification.noisy_takes import store_noisy_takes


def test_train_evaluate_and_classify_clips(buzzline, tmp_path):
    directory, unseen_directory, model = (
        write_clips(tmp_path / "a", 3),
        write_clips(tmp_path / "b", 1, seed=1),
        tmp_path / "model",
    )
    trained = buzzline("sounds", "train", directory, "--out", model, "--json", "--store", tmp_path / "store")
    assert (trained.status, trained.rows[0]["counts"]) == (0, dict.fromkeys(KINDS, 3))

    soundfile.write(tmp_path / "silent.wav", np.zeros(100), 8000)
    files = [*map(str, sorted(unseen_directory.glob("*/*"))), str(tmp_path / "silent.wav")]
    classified = buzzline("sounds", "classify", model, *files, "--json")
    assert (classified.status, classified.get_column("file"), classified.get_column("class")) == (
        0,
        files,
        [*KINDS, None],
    )
    partial_result = buzzline("sounds", "classify", model, tmp_path / "gone.wav", files[0])
    assert (partial_result.status, partial_result.out.split()[0].rstrip("?"), "gone.wav" in partial_result.err) == (
        2,
        "hiss",
        True,
    )

    evaluation = buzzline("sounds", "evaluate", directory, "--json").rows[0]
    assert (evaluation["accuracy"], evaluation["confusion"]) == (1, (3 * np.eye(3)).tolist())
    assert "3 of 3" in buzzline("sounds", "evaluate", unseen_directory, "--model", model).out


def test_train_and_classify_a_feature_table(buzzline, tmp_path):
    table_path, model = tmp_path / "t.csv", tmp_path / "m.h5"
    table_path.write_text(
        "class,noise,size\n" + "".join(f"{'ab'[n % 2]},{n * 7 % 5},{n % 2 + n / 100}\n" for n in range(20))
    )
    assert buzzline("sounds", "train", table_path, "--out", model, "--preset", "momentum").status == 0
    assert buzzline("sounds", "classify", model, table_path, "--json").get_column("class") == ["a", "b"] * 10
    assert next(iter(buzzline("sounds", "evaluate", table_path, "--json").rows[0]["feature_weights"])) == "size"


def test_invalid_commands_report_the_cause_and_overwrite_nothing(buzzline, tmp_path):
    directory, output_path = write_clips(tmp_path / "a", 1, kinds=["hum"]), tmp_path / "m.h5"
    clip = directory / "hum" / "hum0.wav"
    original_bytes = clip.read_bytes()
    for arguments, message in (
        (("train", directory, "--out", output_path), "two or more classes"),
        (("train", directory / "hum", "--out", output_path), "no subdirectories"),
        (("train", tmp_path / "gone", "--out", output_path), "no directory or table"),
        (("train", directory, "--out", clip), "not a sound model"),
        (("classify", clip, clip), "not a sound model"),
    ):
        result = buzzline("sounds", *arguments)
        assert (result.status, message in result.err) == (2, True), result.err
    assert (clip.read_bytes(), output_path.exists()) == (original_bytes, False)


def test_noises_are_listed_exported_labelled_and_trained_on(buzzline, store, phone, tmp_path, monkeypatch):
    def run_noise_command(*arguments):
        return buzzline("sounds", "noise", *arguments, "--store", store.root, "--json")

    monkeypatch.setattr("station.sound_classification.noise.training.SIMULATED_EXAMPLES_PER_CLASS", 3)
    store_noisy_takes(store, phone, ["horn", "siren"])
    assert run_noise_command("list").get_column("noise") == ["unknown", "horn"]
    assert run_noise_command("sound", "N1", "--out", tmp_path / "n.wav").status == 0
    assert np.abs(soundfile.read(tmp_path / "n.wav")[0]).max() == pytest.approx(0.25)
    assert run_noise_command("name", "N1", "Siren").get_column("named") == ["siren"]
    assert run_noise_command("list", "--unnamed").get_column("serial") == ["N0"]
    assert run_noise_command("name", "N7", "siren").status == 2
    assert run_noise_command("train").get_column("counts") == [{"siren": 1}]
