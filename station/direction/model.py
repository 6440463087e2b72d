"""A trained direction network, evaluated with NumPy, and its covariance features."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import expit, softmax

from station.common.errors import StationError
from station.direction.bearing import AZIMUTHS_DEG, DIFFUSE, Bearing, interpolate_peak_deg
from station.direction.covariance import Covariance, get_bin_frequencies
from station.direction.steering import estimate_with_srp_phat
from station.domain.take import Samples
from station.microphone_array.array import MIN_SPACING_M, Positions, centre_positions

BAND_COUNT = 20
BAND_KNEE_HZ = 900  # band spacing is about linear below this, and logarithmic above
CLASS_COUNT = AZIMUTHS_DEG.size + 1  # the last is "no direction"
LABEL_SIGMA_DEG = 2.0
CONFIDENCE_RADIUS_DEG = 5  # the confidence is the probability within this distance of the estimate
HIGH_CONFIDENCE = 0.9

Layer = tuple[Samples, Samples]  # weights (input, output) and biases


def extract_covariance_features(covariance: Covariance, rate_hz: int) -> Samples:
    """Return the real and imaginary parts of the coherence's upper triangle, in BAND_COUNT bands, as a flat vector."""
    pooling = _get_pooling_matrix(rate_hz)
    rows, columns = np.triu_indices(covariance.products.shape[1], 1)
    pairs = (covariance.coherence[:, rows, columns] * covariance.non_leakage_fraction[:, None])[: pooling.shape[1]]
    return np.asarray(pooling @ np.ascontiguousarray(pairs).view(np.float32)).ravel()


@lru_cache(maxsize=4)
def _get_pooling_matrix(rate_hz: int) -> Samples:
    """Return triangular filters as (band, frequency); each sums to 1."""
    warped_hz = np.log(get_bin_frequencies(rate_hz) + BAND_KNEE_HZ)
    band_position = (warped_hz - warped_hz[0]) / np.ptp(warped_hz) * (BAND_COUNT - 1)
    triangles = np.maximum(1 - np.abs(band_position - np.arange(BAND_COUNT)[:, None]), 0)
    return np.asarray(triangles / triangles.sum(axis=1, keepdims=True), np.float32)


def create_soft_labels(azimuths_deg: Samples) -> Samples:
    """Return Gaussian soft labels, as (azimuth, class). NaN maps to the class "no direction"."""
    gaussians = np.nan_to_num(np.exp(-0.5 * np.square((azimuths_deg[:, None] - AZIMUTHS_DEG) / LABEL_SIGMA_DEG)))
    probabilities = np.column_stack([gaussians, np.isnan(azimuths_deg)])
    return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True), np.float32)


def decode_bearing(probabilities: Samples) -> Bearing:
    strength = (probabilities[:-1] / max(float(probabilities.max()), 1e-30)).astype(np.float64)
    if probabilities[-1] > 0.5:
        return Bearing(None, 0, strength, DIFFUSE)
    azimuth_deg = interpolate_peak_deg(
        np.exp(-0.5 * np.square((AZIMUTHS_DEG[:, None] - AZIMUTHS_DEG) / LABEL_SIGMA_DEG)) @ strength
    )
    confidence = probabilities[:-1][np.abs(AZIMUTHS_DEG - azimuth_deg) <= CONFIDENCE_RADIUS_DEG].sum()
    return Bearing(azimuth_deg, min(float(confidence), 1), strength / strength.max())


@dataclass(frozen=True, eq=False)
class DirectionModel:
    positions_m: Positions
    rate_hz: int  # of the features; the minimum rate of a recording
    layers: tuple[Layer, ...]  # logistic units, then a softmax

    def predict_probabilities(self, inputs: Samples) -> Samples:
        for weights, biases in self.layers[:-1]:
            inputs = np.asarray(expit(inputs @ weights + biases), np.float32)
        return np.asarray(softmax(inputs @ self.layers[-1][0] + self.layers[-1][1], axis=-1), np.float32)

    def check_array(self, positions_m: Positions) -> None:
        """Raise StationError unless `positions_m` match the trained positions, apart from a common offset."""
        trained_m, requested_m = centre_positions(self.positions_m), centre_positions(positions_m)
        if trained_m.size != requested_m.size or np.abs(trained_m - requested_m).max() > MIN_SPACING_M / 2:
            trained, requested = (
                ", ".join(f"{position_m:g}" for position_m in positions)
                for positions in (self.positions_m, positions_m)
            )
            raise StationError(
                t"This model was trained for another array: its microphones are at {trained} m, and these at "
                t"{requested} m. Train a model for this array, or use a method that needs none."
            )

    def estimate_bearing(self, covariance: Covariance, positions_m: Positions, rate_hz: int) -> Bearing:
        self.check_array(positions_m)
        if rate_hz < self.rate_hz:
            raise StationError(
                t"This model needs a sample rate of {self.rate_hz} Hz or more, and the recording has {rate_hz} Hz."
            )
        bearing = decode_bearing(self.predict_probabilities(extract_covariance_features(covariance, self.rate_hz)))
        # A network trained in a reverberant room reports a low-confidence source for steady diffuse noise, so confirm
        # with SRP-PHAT.
        if bearing.azimuth_deg is not None and bearing.confidence < HIGH_CONFIDENCE and covariance.is_steady:
            srp_bearing = estimate_with_srp_phat(covariance, positions_m, rate_hz)
            if srp_bearing.azimuth_deg is None:
                return Bearing(None, 0, bearing.strength, srp_bearing.reason)
        return bearing
