"""A scripted PLC tests units against the open window while faults are injected. Exits 1 on any error.

    uv run python -m benchmarks.soak [--units 5000] [--trouble-every 20]

The fixture is simulated and unpaced. The disk is made full by a limit on the size of files, which fails every real
write of the process. Linux only, for that and for reading memory and handles.
"""

import argparse
import json
import logging
import os
import random
import resource
import socket
import struct
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.integrated_station import create_integrated_store, open_window, run_with_event_loop
from station.common.errors import StationError
from station.domain.verdict import Label, Verdict
from station.integrations.mes_outbox import Outbox
from station.integrations.settings import ModbusSettings
from station.sequencer.controller_state import StartRequest
from station.sequencer.faults import FaultCode
from station.simulator.fixture import SimulatedFixture
from station.simulator.line import SimulatedLine
from station.simulator.station_faults import STATION_FAULTS
from station.store.takes import TakeFilter
from tests.station.integrations.clients import LOOPBACK, PlcClient, wait_until

MAX_GROWTH_MB, MAX_NEW_HANDLES = 20, 4
USAGE_SAMPLE_COUNT = 100
PLC_SCAN_S = 0.02


class SoakDriver:
    """A scripted PLC and MES. Each `inject_*` context manager starts a test under one fault."""

    def __init__(self, store, integrations):
        self.store, self.integrations, self.random = store, integrations, random.Random(1)
        self.port = wait_until(lambda: integrations.statuses[ModbusSettings].port)
        self.plc = PlcClient(self.port, PLC_SCAN_S)
        self.drop_directory = store.root.parent / "mes"
        self.cycle = self.plc.read_status().cycle
        self.answers, self.delivered, self.errors = {}, Counter(), []

    def test_unit(self, serial, injector=None):
        before = self.plc.wait_for_status(lambda reading: "ready" in reading.bits)
        with (injector or self.start_test)(serial):
            answer = self.plc.wait_for_outcome(before.cycle)
        self.plc.release_start()
        if (before.cycle, answer.cycle, answer.serial) != (self.cycle, self.cycle + 1, serial):
            self.errors.append(f"{serial}: after cycle {self.cycle} came {before} and {answer}")
        if answer.outcome == "error" and injector is None:
            self.errors.append(f"{serial}: {FaultCode(answer.error).code}, with no fault injected")
        self.cycle = answer.cycle
        self.answers[serial] = (sys.intern(answer.outcome), answer.error or answer.score, "set_aside" in answer.bits)

    def consume_mes_files(self):
        for file in self.drop_directory.glob("*.json"):
            self.delivered[json.loads(file.read_bytes())["take"]] += 1
            file.unlink()

    def list_injectors(self):
        return [
            self.inject_connection_reset,
            self.inject_repeated_start,
            self.inject_partial_request,
            self.inject_held_start,
            self.inject_competing_request,
            self.inject_device_lost,
            self.inject_dropouts,
            self.inject_disk_full,
            self.inject_index_disk_full,
            self.inject_mes_outage,
            *map(self.make_fault_injector, STATION_FAULTS),
        ]

    @contextmanager
    def start_test(self, serial):
        self.plc.assert_start(serial, recipe=1)
        yield

    @contextmanager
    def inject_connection_reset(self, serial):
        self.plc.assert_start(serial)
        time.sleep(self.random.uniform(0, 0.05))
        self.plc.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.plc.close()
        time.sleep(self.random.uniform(0, 0.1))
        yield

    @contextmanager
    def inject_repeated_start(self, serial):
        self.plc.assert_start(serial)
        self.plc.close()
        with self.start_test(serial):
            yield

    @contextmanager
    def inject_partial_request(self, serial):
        with socket.create_connection((LOOPBACK, self.port)) as connection:
            connection.sendall(struct.pack(">HHHBB", 1, 0, 6, 1, 5))
            with self.start_test(serial):
                yield

    @contextmanager
    def inject_held_start(self, serial):
        with self.start_test(serial):
            yield
        self.plc.assert_start(f"{serial}-held")

    @contextmanager
    def inject_competing_request(self, serial):
        other = self.integrations.controller.request_test(StartRequest(f"{serial}-other"))
        with self.start_test(serial):
            yield
        other.result()

    def inject_device_lost(self, serial):
        def raise_device_error(take):
            raise StationError("The sound card does not respond.")

        return self._patch_recording(serial, raise_device_error)

    def inject_dropouts(self, serial):
        def add_dropout(take):
            samples = take.microphone.copy()
            samples[samples.size // 2 :][:1024] = 0
            return replace(take, microphone=samples)

        return self._patch_recording(serial, add_dropout)

    def make_fault_injector(self, fault):
        """Return an injector that adds `fault` to every take of one unit, and records a good unit that fails."""

        @contextmanager
        def inject_fault(serial):
            with patch.object(SimulatedFixture, "station_fault", fault), self.start_test(serial):
                yield
            take = self.store.takes.find_latest_take(TakeFilter(serial=serial))
            is_good = (
                SimulatedLine(self.store.recipes.load_current_recipe(take.recipe).sweep).draw_unit(serial).label
                is Label.GOOD
            )
            if is_good and take.decision.verdict is Verdict.FAIL:
                self.errors.append(f"{serial}: a good unit failed under the station fault {fault}")

        inject_fault.__name__ = fault
        return inject_fault

    def inject_disk_full(self, serial):
        return self._limit_file_size(serial, 0)

    def inject_index_disk_full(self, serial):
        return self._limit_file_size(serial, 300_000)  # enough for a take's file, but not for the index

    @contextmanager
    def inject_mes_outage(self, serial):
        moved_directory = self.drop_directory.rename(self.drop_directory.with_name("unreachable"))
        with self.start_test(serial):
            yield
        time.sleep(self.random.uniform(0, 0.6))
        moved_directory.rename(self.drop_directory)

    @contextmanager
    def _patch_recording(self, serial, transform):
        record = SimulatedFixture.record
        with (
            patch.object(SimulatedFixture, "record", lambda *arguments: transform(record(*arguments))),
            self.start_test(serial),
        ):
            yield

    @contextmanager
    def _limit_file_size(self, serial, max_bytes):
        original_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, original_limits[1]))
        try:
            with self.start_test(serial):
                yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)


def read_resource_usage():
    """Return (resident memory in MB, open handle count, thread count)."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * resource.getpagesize() / 1e6, *(len(os.listdir(f"/proc/self/{part}")) for part in ("fd", "task"))  # noqa: PTH208


def run_soak(store, integrations, unit_count, fault_interval):
    driver, usage_samples, outcome_counts = SoakDriver(store, integrations), [], Counter()
    injectors = cycle(driver.list_injectors())
    for number in range(1, unit_count + 1):
        injector = None if number % fault_interval else next(injectors)
        driver.test_unit(serial := f"SN{number:06}", injector)
        outcome, code, _ = driver.answers[serial]
        fault_name = injector.__name__.removeprefix("inject_") if injector else "no fault"
        outcome_counts[fault_name, FaultCode(code).code if outcome == "error" else outcome] += 1
        driver.consume_mes_files()
        if number % max(1, unit_count // USAGE_SAMPLE_COUNT) == 0:
            usage_samples.append(read_resource_usage())
        if number % 250 == 0:
            print(
                "{} units, {:.0f} MB, {} handles, {} threads".format(number, *read_resource_usage()),
                file=sys.stderr,
                flush=True,
            )
    with suppress(AssertionError):  # compare_with_store reports undelivered results
        wait_until(lambda: not Outbox(store).count_pending(), 0.1)
    driver.consume_mes_files()
    driver.plc.close()
    return driver, usage_samples, outcome_counts


def compare_with_store(store, driver):
    """Yield each mismatch between the PLC's answers, the MES's files and the store's files, which are re-read."""
    store.index.sync_with_files(reread=True)
    stored, ids = {}, Counter()
    for take in store.takes.find_takes(TakeFilter(repeated=False)):
        score = 65_535 if take.decision.score is None else round(1000 * take.decision.score)
        stored.setdefault(take.serial, []).append((take.decision.verdict.value, score, take.audit))
        ids[take.id] += 1
    for serial, answer in driver.answers.items():
        if (stored_results := stored.pop(serial, [])) != ([] if answer[0] == "error" else [answer]):
            yield f"{serial}: the PLC got {answer}, and the store has {stored_results}"
    yield from (f"{serial} was tested without a trigger" for serial in stored if not serial.endswith("-other"))
    yield from (f"The MES got {take} {driver.delivered[take]} times" for take in ids - driver.delivered)
    yield from (f"The MES got {take} too often" for take in driver.delivered - ids)
    yield from (message for _, _, message in store.index.list_integrity_errors())


def check_resource_growth(usage_samples):
    """Yield an error for each resource that grew too much from the run's second fifth (after warm-up) to its last."""
    window_size = max(1, len(usage_samples) // 5)
    early, late = (
        [median(values) for values in zip(*part, strict=True)]
        for part in (usage_samples[window_size:][:window_size], usage_samples[-window_size:])
    )
    limits = {"Memory, MB": MAX_GROWTH_MB, "Handles": MAX_NEW_HANDLES, "Threads": MAX_NEW_HANDLES}
    for (name, max_growth), first, last in zip(limits.items(), early, late, strict=True):
        print(f"{name}: {first:.0f} early, {last:.0f} late")
        if last - first > max_growth:
            yield f"{name} grew by {last - first:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--units", type=int, default=5000)
    parser.add_argument(
        "--trouble-every", dest="fault_interval", type=int, default=20, metavar="N", help="inject a fault every N units"
    )
    options = parser.parse_args()
    logging.basicConfig(level=logging.ERROR)
    exceptions = []
    sys.excepthook = lambda *error: (exceptions.append(f"The window raised {error[1]!r}"), sys.__excepthook__(*error))
    with create_integrated_store() as (store, recipe):
        start_s = time.monotonic()
        with open_window(store, recipe, paced=False) as integrations:
            driver, usage_samples, outcome_counts = run_with_event_loop(
                lambda: run_soak(store, integrations, options.units, options.fault_interval)
            )
        print(f"{options.units} triggers got {driver.cycle} answers in {time.monotonic() - start_s:.0f} s")
        for (fault_name, outcome), count in sorted(outcome_counts.items()):
            print(f"  {fault_name:<26}{outcome:<16}{count:>6}")
        print(f"The MES got {driver.delivered.total()} files")
        errors = [
            *exceptions,
            *driver.errors,
            *compare_with_store(store, driver),
            *check_resource_growth(usage_samples),
        ]
    print("\n".join(errors[:50]) or "Every trigger got one answer, and every answer matches the store.")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
