"""Baseline direction estimators for the benchmarks."""

import numpy as np
import pyroomacoustics as acoustics
from scipy.linalg import solve

from station.direction.bearing import AZIMUTHS_DEG
from station.direction.model import DirectionModel, create_soft_labels
from station.direction.rooms import RATE_HZ

FRAME_SIZE = 512  # 32 ms at 16 kHz, as in Buzzline
BAND_HZ = (300, 3500)  # for speech; 3430 Hz is where microphones 5 cm apart begin to alias


class PyroomacousticsEstimator:
    """pyroomacoustics' MUSIC or SRP, on Buzzline's grid. Its tables are built once, as are Buzzline's."""

    def __init__(self, name, positions_m, band_hz=BAND_HZ):
        coordinates = np.array([positions_m, np.zeros(len(positions_m))])
        self.band_hz = list(band_hz)
        self.finder = acoustics.doa.algorithms[name](coordinates, RATE_HZ, FRAME_SIZE, azimuth=np.radians(AZIMUTHS_DEG))

    def __call__(self, samples):
        frames = np.lib.stride_tricks.sliding_window_view(samples, FRAME_SIZE, axis=1)[:, :: FRAME_SIZE // 2]
        spectra = np.fft.rfft(frames * acoustics.hann(FRAME_SIZE)).transpose(0, 2, 1)
        self.finder.locate_sources(spectra, freq_range=self.band_hz)
        return float(AZIMUTHS_DEG[self.finder.grid.values.argmax()])


class RbfNetwork(DirectionModel):
    """A radial basis function network: Gaussian centres on random examples, output weights by ridge regression."""

    def __init__(self, positions_m, examples, centre_count=2000, width=0.5, ridge=1e-3):
        super().__init__(positions_m, RATE_HZ, ())
        self.mean, self.std = examples.inputs.mean(axis=0), np.maximum(examples.inputs.std(axis=0), 0.02)
        centre_indexes = np.random.default_rng(0).permutation(len(examples.inputs))[:centre_count]
        self.centres = (examples.inputs[centre_indexes] - self.mean) / self.std
        self.norms = np.square(self.centres).sum(axis=1)
        self.kernel_scale = width * examples.inputs.shape[1]
        activations = self._compute_activations(examples.inputs).astype(np.float64)
        gram = activations.T @ activations + ridge * np.eye(centre_indexes.size)
        self.weights = solve(gram, activations.T @ create_soft_labels(examples.azimuths_deg), assume_a="pos").astype(
            np.float32
        )

    def _compute_activations(self, inputs):
        scaled = (inputs - self.mean) / self.std
        distances = np.square(scaled).sum(axis=-1, keepdims=True) - 2 * scaled @ self.centres.T
        return np.exp(-(distances + self.norms) / self.kernel_scale)

    def predict_probabilities(self, inputs):
        outputs = np.maximum(self._compute_activations(inputs) @ self.weights, 0)
        return outputs / max(outputs.sum(), 1e-9)
