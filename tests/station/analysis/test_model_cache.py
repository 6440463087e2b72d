"""The cache of the models that are derived from a stimulus."""

import weakref

import numpy as np

from station.analysis.curves import get_curve_axis
from station.common.signal_cache import SignalCache
from station.domain.recipe import MAX_STEPS
from tests.station.analysis.signals import make_test_stimulus


def test_the_longest_sequence_builds_each_model_once():
    def get_axes():
        return [get_curve_axis(make_test_stimulus(1000 + index, 8000, 0.1)) for index in range(MAX_STEPS)]

    assert all(first is second for first, second in zip(get_axes(), get_axes(), strict=True))


def test_either_bound_frees_the_results_of_the_least_recently_used_signal():
    get_zeros = SignalCache(int, max_signal_count=3, max_sample_count=100).memoize(np.zeros)
    references = {}

    def list_cached_sizes(*requested_sizes):
        references.update({size: weakref.ref(get_zeros(size)) for size in requested_sizes})
        return {size for size, reference in references.items() if reference() is not None}

    assert list_cached_sizes(1, 2, 3, 1, 4) == {1, 3, 4}
    assert list_cached_sizes(96) == {4, 96}
    assert list_cached_sizes(500) == {500}
