"""Conversion of microphone samples to sound pressure."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

REFERENCE_PA = 20e-6


@dataclass(frozen=True)
class MicrophoneScale:
    pascals_per_full_scale: float
    deviation_hz: tuple[float, ...] = ()
    deviation_db: tuple[float, ...] = ()  # positive where the microphone reads high, as in the manufacturer's file

    def get_spl_offset_db(self, hz: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the offset that converts a sine's dB FS (0 at a full-scale peak) to dB SPL, at each of `hz`.

        offset = 20 log10(pascals_per_full_scale / sqrt(2) / 20 uPa) - deviation(f).
        """
        return float(20 * np.log10(self.pascals_per_full_scale / np.sqrt(2) / REFERENCE_PA)) - self.get_deviation_db(hz)

    def get_deviation_db(self, hz: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the deviation at each of `hz`, interpolated over log frequency and constant outside the table."""
        if not self.deviation_hz:
            return np.zeros(hz.shape)
        return np.asarray(np.interp(np.log(hz), np.log(self.deviation_hz), self.deviation_db))
