"""The third-octave bands in which a tone's harmonics and noise are reported."""

import math
from functools import lru_cache

from station.domain.stimuli import Tone

# the preferred frequencies of ISO 266 in one decade, for the exact centres 100 * 10^(index / 10)
NOMINAL_CENTRES = (100, 125, 160, 200, 250, 315, 400, 500, 630, 800)
MAX_AUDIBLE_HZ = 20_000
MAX_EDGE_FRACTION = 0.47  # of the sample rate


@lru_cache(maxsize=32)
def get_tone_bands_hz(tone: Tone) -> tuple[float, ...]:
    """Return the bands' nominal centres, from the second harmonic's band up to 20 kHz or the last below Nyquist."""
    return tuple(NOMINAL_CENTRES[index % 10] * 10.0 ** (index // 10) / 100 for index in _get_band_indices(tone))


def get_tone_band_edges_hz(tone: Tone) -> tuple[float, ...]:
    """Return the exact edges of the bands of `get_tone_bands_hz`, as (band + 1,)."""
    indices = _get_band_indices(tone)
    return tuple(10 ** ((index - 0.5) / 10) for index in range(indices.start, indices.stop + 1))


def _get_band_indices(tone: Tone) -> range:
    """Return the band numbers n, where the exact centre is 10^(n / 10) Hz."""
    last_index = min(
        round(10 * math.log10(max(MAX_AUDIBLE_HZ, 4 * tone.frequency_hz))),
        math.floor(10 * math.log10(MAX_EDGE_FRACTION * tone.sample_rate_hz) - 0.5),
    )
    return range(round(10 * math.log10(2 * tone.frequency_hz)), last_index + 1)
