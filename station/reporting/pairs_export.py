"""The rows of a pairing, for JSON and for exported tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from station.common.parallel import ProgressCallback
from station.reporting.export_formats import write_table
from station.reporting.pairs import Pair, Pairing
from station.store.store import Store

PAIR_COLUMNS: dict[str, type] = {
    "pair": int,
    **dict.fromkeys(("serial", "partner", "grade"), str),
    **dict.fromkeys(("deviation_db", "deviation_hz"), float),
    **dict.fromkeys(("nearest", "reason", "step"), str),
    **dict.fromkeys(("start_hz", "stop_hz", "tolerance_db"), float),
    "smoothing": str,
}


def iter_pairing_rows(pairing: Pairing) -> Iterator[dict[str, Any]]:
    """Yield the PAIR_COLUMNS of each pair, and then of each unmatched unit."""
    criteria = pairing.criteria
    defaults = dict.fromkeys(PAIR_COLUMNS) | {"tolerance_db": criteria.tolerance_db, "smoothing": criteria.smoothing}
    for number, pair in enumerate(pairing.pairs, 1):
        values = {"pair": number, "serial": pair.first.serial, "partner": pair.second.serial, "grade": pair.first.grade}
        yield defaults | values | _serialize_comparison(pair)
    for unit in pairing.unmatched:
        values = {"serial": unit.serial, "grade": unit.grade, "reason": str(unit.reason)}
        if unit.nearest:
            values |= {"nearest": unit.nearest.second.serial, **_serialize_comparison(unit.nearest)}
        yield defaults | values


def export_pairing(pairing: Pairing, path: Path) -> None:
    write_table(path, PAIR_COLUMNS, (list(row.values()) for row in iter_pairing_rows(pairing)))


def run_export_job(_store: Store, pairing: Pairing, path: Path, _on_progress: ProgressCallback) -> None:
    """Call `export_pairing` with the signature that `create_store_job` needs."""
    export_pairing(pairing, path)


def _serialize_comparison(pair: Pair) -> dict[str, Any]:
    return {
        "deviation_db": round(pair.deviation_db, 4),
        "deviation_hz": round(pair.deviation_hz, 1),
        "step": pair.first.step_name,
        "start_hz": round(float(pair.first.curve.hz[0]), 1),
        "stop_hz": round(float(pair.first.curve.hz[-1]), 1),
    }
