"""Takes that ambient noise invalidated, and the users' labels for those noises."""

import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from station.analysis.result import Problem
from station.common.errors import StationError
from station.domain.take import Samples
from station.domain.verdict import UNKNOWN, Verdict
from station.sound_classification.noise.excerpt import select_noise_signal
from station.store.analysis_loader import reanalyse_take
from station.store.record import StoredTake
from station.store.store import Store
from station.store.take_file import build_stored_take, read_header, read_recording
from station.store.takes import TakeFilter

NOISE_LABELLED = "noise_named"
MAX_LABEL_LENGTH = 40


@dataclass(frozen=True)
class NoisyTake:
    take: StoredTake
    user_label: str | None

    @property
    def predicted_class(self) -> str:
        """The classifier's result when the take was recorded."""
        return self.take.decision.noise or UNKNOWN


def list_noisy_takes(
    store: Store, *, simulated: bool, limit: int | None = None, unlabelled_only: bool = False
) -> list[NoisyTake]:
    """Return the retests for noise, newest first. All recipes are included, as they have the same ambient noise."""
    labels = read_noise_labels(store)
    retests = store.takes.find_takes(TakeFilter(simulated=simulated, verdict=Verdict.RETEST), newest_first=True)
    candidates = (NoisyTake(take, labels.get(take.id)) for take in retests if is_noisy(take))
    return list(islice((noisy for noisy in candidates if not (unlabelled_only and noisy.user_label)), limit))


def is_noisy(take: StoredTake) -> bool:
    return any(reason.code == Problem.NOISE for reason in take.decision.reasons)


def find_noisy_take(store: Store, serial_or_id: str) -> StoredTake:
    """Return the noisy take with this id, or the last noisy take of the unit with this serial."""
    for take_filter in (
        TakeFilter(id=serial_or_id),
        *(TakeFilter(serial=serial_or_id, simulated=simulated) for simulated in (False, True)),
    ):
        if noisy := [take for take in store.takes.find_takes(take_filter) if is_noisy(take)]:
            return noisy[-1]
    raise StationError(t"No retest for noise has the serial or measurement ID {serial_or_id}.")


def read_noise_labels(store: Store) -> dict[str, str]:
    """Return the noise labels by take id, in the order of first labelling."""
    labels = {event.subject: event.details["noise"] for event in store.events.find_events(kinds=[NOISE_LABELLED])}
    return {take_id: name for take_id, name in labels.items() if name}


def set_noise_label(store: Store, take: StoredTake, name: str | None, user_name: str | None = None) -> str | None:
    """Log `name` as the take's noise label, and return it normalised. None withdraws the label."""
    name = None if name is None else normalise_label(name)
    store.events.log_event(NOISE_LABELLED, take.id, user_name, noise=name, serial=take.serial, recipe=take.recipe)
    return name


def normalise_label(name: str) -> str:
    """Return the canonical spelling: "Air gun" and "air-gun" become "air_gun"."""
    normalised = "_".join(unicodedata.normalize("NFKC", name).casefold().replace("-", " ").replace("_", " ").split())
    if not 0 < len(normalised) <= MAX_LABEL_LENGTH or not normalised.isprintable():
        raise StationError(t"A noise label must have from 1 to {MAX_LABEL_LENGTH} printable characters.")
    return normalised


def read_noisy_step_index(path: Path) -> int:
    """Return the index of the stored run's first step that ambient noise invalidated, or 0."""
    steps = build_stored_take(read_header(path), path).decision.steps
    noisy_flags = [any(reason.code == Problem.NOISE for reason in step.decision.reasons) for step in steps]
    return noisy_flags.index(max(noisy_flags))


def read_noise_signal(path: Path) -> tuple[Samples, int]:
    """Return the classifier's input signal for a stored take, and its sample rate."""
    step_index = read_noisy_step_index(path)
    take = read_recording(path, step_index).take
    samples = select_noise_signal(take, None)
    samples = select_noise_signal(take, reanalyse_take(path, step_index).residual) if samples is None else samples
    if samples is None:
        raise StationError(
            "This measurement has neither an ambient channel nor a residual. Play the recording instead."
        )
    return samples, take.rate_hz
