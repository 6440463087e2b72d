from functools import cache

import numpy as np
import pytest
import rustworkx
from scipy.spatial.distance import cdist

from station.reporting import pairs_matching
from station.reporting.pairs_matching import match_rows


def ignore_progress(*_):
    pass


def match_by_brute_force(distances, tolerance_db):
    """Return the largest pair count, and the smallest total deviation for that count."""

    @cache
    def search_rows(rows):
        if not rows:
            return 0, 0.0
        first, rest = rows[0], rows[1:]
        results = [search_rows(rest)]
        for second in rest:
            if distances[first, second] <= tolerance_db:
                pair_count, total_db = search_rows(tuple(row for row in rest if row != second))
                results.append((pair_count + 1, total_db + distances[first, second]))
        return min(results, key=lambda result: (-result[0], result[1]))

    return search_rows(tuple(range(len(distances))))


def assert_valid_pairs(pairs, distances, tolerance_db):
    assert len({row for pair in pairs for row in pair}) == 2 * len(pairs)
    assert all(distances[pair] <= tolerance_db for pair in pairs)


def test_pair_count_and_total_deviation_equal_brute_force():
    generator = np.random.default_rng(0)
    for _ in range(150):
        levels_db, tolerance_db = generator.normal(size=(generator.integers(1, 12), 3)), generator.uniform(0.5, 2.5)
        distances = cdist(levels_db, levels_db, "chebyshev")
        pairs = match_rows(levels_db, tolerance_db, ignore_progress)
        assert_valid_pairs(pairs, distances, tolerance_db)
        expected_count, expected_total_db = match_by_brute_force(distances, tolerance_db)
        assert len(pairs) == expected_count
        assert sum(distances[pair] for pair in pairs) == pytest.approx(expected_total_db, abs=1e-4)


def test_pair_count_is_maximum_when_the_nearest_neighbours_are_insufficient(monkeypatch):
    for name, value in {"EDGE_BUDGET": 0, "MIN_NEIGHBOUR_COUNT": 1, "BLOCK_ROWS": 16}.items():
        monkeypatch.setattr(pairs_matching, name, value)
    generator = np.random.default_rng(1)
    for _ in range(150):
        levels_db, tolerance_db = generator.normal(size=(generator.integers(5, 70), 3)), generator.uniform(0.5, 1.3)
        distances = cdist(levels_db, levels_db, "chebyshev")
        full_graph = rustworkx.PyGraph.from_adjacency_matrix(((distances > 0) & (distances <= tolerance_db)) * 1.0)
        pairs = match_rows(levels_db, tolerance_db, ignore_progress)
        assert_valid_pairs(pairs, distances, tolerance_db)
        assert len(pairs) == len(rustworkx.max_weight_matching(full_graph, max_cardinality=True))


def test_two_pairs_are_preferred_to_the_closest_pair_and_the_tolerance_is_inclusive():
    assert match_rows(np.array([[0.0], [1.0], [1.125], [2.125]]), 1.0, ignore_progress) == [(0, 1), (2, 3)]


def test_identical_rows_are_all_paired():
    assert len(match_rows(np.zeros((401, 2)), 1.0, ignore_progress)) == 200
