"""Room simulation with the image source method of pyroomacoustics."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from station.common.errors import StationError
from station.common.section import Section
from station.common.toml_file import read_model
from station.domain.take import Samples
from station.microphone_array.array import Positions, centre_positions

RATE_HZ = 16_000
MAX_RESPONSE_S = 0.5
CLEARANCE_M = 0.05  # from a wall

Length = Annotated[float, Field(gt=0, le=200)]
Reflection = Annotated[float, Field(ge=0, lt=1)]


class Room(Section):
    """A shoebox room with the array along the x axis, and sources on a semicircle towards increasing y."""

    size_m: tuple[Length, Length, Length]
    centre_m: tuple[Length, Length, Length]  # of the array
    distance_m: Length  # of the source
    reflection: Reflection  # of the pressure, at walls and ceiling
    floor_reflection: Reflection

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        (width, depth, height), (x, y, z) = self.size_m, self.centre_m
        if min(min(x, width - x, depth - y) - self.distance_m, y, z, height - z) < CLEARANCE_M:
            raise ValueError("the semicircle of sources extends outside the room: move centre_m, or reduce distance_m")
        return self


@dataclass(frozen=True)
class Scene:
    room: Room
    azimuth_deg: float
    decay_db: float  # reflections are simulated up to this absorption loss
    tilt_deg: float = 0  # rotation of the source about the array's axis; the azimuth is unchanged


def read_room(path: Path, positions_m: Positions) -> Room:
    room = read_model(Room, path, "room file")
    if centre_positions(positions_m).max() + CLEARANCE_M > room.distance_m:
        raise StationError(
            t"In {path}, distance_m = {room.distance_m:g} puts the source inside the array. Increase it."
        )
    return room


def create_random_scene(positions_m: Positions, azimuth_deg: float, rng: np.random.Generator) -> Scene:
    """Return a random scene, from a small booth to a large room, with the array at a random position."""
    distance_m = centre_positions(positions_m).max() + 0.5 * 8 ** rng.random()
    left, right, behind, ahead = 0.15 * 30 ** rng.random(4)
    below, above = rng.uniform(0.8, 1.8), 0.8 * 5 ** rng.random()
    room = Room(
        size_m=(left + 2 * distance_m + right, behind + distance_m + ahead + 0.2, below + above),
        centre_m=(left + distance_m, behind + 0.2, below),
        distance_m=distance_m,
        reflection=1 - 0.04 * 15 ** rng.random(),
        floor_reflection=rng.uniform(0.6, 0.97),
    )
    return Scene(room, azimuth_deg, 10, math.degrees(math.atan(rng.uniform(-0.7, 0.7) / distance_m)))


def simulate_impulse_response(positions_m: Positions, scene: Scene) -> Samples:
    """Return the room impulse response at RATE_HZ, as (microphone, sample)."""
    import pyroomacoustics as acoustics

    room = scene.room
    walls = dict.fromkeys(("east", "west", "north", "south", "ceiling"), 1 - room.reflection**2)
    materials = acoustics.make_materials(**walls, floor=1 - room.floor_reflection**2)
    loss_db = -20 * math.log10(max((3 * room.reflection + room.floor_reflection) / 4, 0.01))
    order = min(math.ceil(scene.decay_db / loss_db) + 4, 60)
    shoebox = acoustics.ShoeBox(room.size_m, fs=RATE_HZ, materials=materials, max_order=order)
    azimuth, tilt = math.radians(scene.azimuth_deg), math.radians(scene.tilt_deg)
    direction = np.array([math.cos(azimuth), math.sin(azimuth) * math.cos(tilt), math.sin(azimuth) * math.sin(tilt)])
    shoebox.add_source(room.centre_m + room.distance_m * direction)
    shoebox.add_microphone_array((room.centre_m + np.outer(centre_positions(positions_m), (1, 0, 0))).T)
    shoebox.compute_rir()
    size = min(round(MAX_RESPONSE_S * RATE_HZ), *(len(responses[0]) for responses in shoebox.rir))
    return np.array([responses[0][:size] for responses in shoebox.rir], np.float32)
