"""Latency that each integration adds to a cycle, with the window and with `buzzline serve`.

A client in another process times each unit from trigger to verdict. These alternate with cycles that use no
integration, which are timed inside the station up to the stored verdict. The fixture is simulated in real time, and the
PLC polls every 2 ms.
"""

import multiprocessing
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache
from itertools import count
from unittest.mock import patch

import numpy as np

from benchmarks.figures import Figure
from tests.station.integrations.clients import ExecutiveClient, PlcClient, wait_until

TARGET_MS = 20
HANDLING_S = 0.15  # between a verdict and the next start
serials = (f"good-{number}" for number in count())


@cache
def get_client(client_type, *address):
    return client_type(*address)


def time_modbus_test(port, serial):
    plc = get_client(PlcClient, port, 0.002)
    before = plc.read_status()
    start_s = time.perf_counter()
    plc.assert_start(serial)
    assert plc.wait_for_outcome(before.cycle).outcome != "error"
    elapsed_s = time.perf_counter() - start_s
    plc.release_start()
    return elapsed_s


def time_tcp_test(port, serial):
    executive, start_s = get_client(ExecutiveClient, port), time.perf_counter()
    assert executive.send_request("test", serial=serial)["ok"]
    return time.perf_counter() - start_s


def measure_latencies(store, controller, integrations, unit_count):
    """Return times in ms by integration name, as (unit, 2): the total, and the test cycle alone."""
    from station.integrations.settings import MesSettings, ModbusSettings, TcpSettings
    from station.sequencer.controller_state import StartRequest
    from station.sequencer.sequencer import TestSequencer

    def time_direct_test():
        controller.request_test(StartRequest(next(serials))).result()
        return cycle_times_s[-1]

    def run_timed(sequencer, *arguments, **options):
        start_s = time.perf_counter()
        result = original_run(sequencer, *arguments, **options)
        cycle_times_s.append(time.perf_counter() - start_s)
        return result

    def time_mes_test():
        store.save_settings("mes", mes)
        time_direct_test()  # in the worst case, its file is written during the next cycle
        elapsed_s = time_direct_test()
        store.save_settings("mes", mes.replace_values(enabled=False))
        return elapsed_s

    original_run, cycle_times_s = TestSequencer.run, []
    mes, times_s = MesSettings.from_store(store.root).replace_values(enabled=True), defaultdict(list)
    modbus_port, tcp_port = (
        wait_until(lambda settings_type=settings_type: integrations.statuses[settings_type].port)
        for settings_type in (ModbusSettings, TcpSettings)
    )
    with (
        patch.object(TestSequencer, "run", run_timed),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as client_process,
    ):
        timers = {
            "MES": time_mes_test,
            "no integration": time_direct_test,
            "Modbus": lambda: client_process.submit(time_modbus_test, modbus_port, next(serials)).result(),
            "TCP": lambda: client_process.submit(time_tcp_test, tcp_port, next(serials)).result(),
        }
        for _ in range(unit_count + 1):
            for name, timer in timers.items():
                time.sleep(HANDLING_S)
                times_s[name].append((timer(), cycle_times_s[-1]))
    return {name: 1000 * np.array(times[1:]) for name, times in times_s.items()}


def _summarise_latencies(station_mode, latencies_ms):
    """Yield each integration's overhead.

    Cycle time varies by more than the overhead, so each unit's cycle time is subtracted from its total.
    """
    baseline_ms = np.median(latencies_ms["no integration"][:, 0])
    for name in ("Modbus", "TCP"):
        total_ms, cycle_ms = latencies_ms[name].T
        note = f"{np.median(total_ms):.0f} ms from trigger to verdict; {baseline_ms:.0f} ms with no integration"
        yield Figure(
            f"{name} adds to a cycle, {station_mode}", np.median(total_ms - cycle_ms), "ms", TARGET_MS, note=note
        )
    yield Figure(
        f"The MES's files add to a cycle, {station_mode}",
        np.median(latencies_ms["MES"][:, 0]) - baseline_ms,
        "ms",
        TARGET_MS,
    )


def measure_figures(workspace):
    # Imported here so that the client process does not load them.
    from benchmarks.integrated_station import create_integrated_store, open_window, run_with_event_loop
    from station.integrations.service import IntegrationService
    from station.sequencer.controller import ControllerEvents, TestController

    unit_count = workspace.size.repeat_count
    with create_integrated_store() as (store, recipe):
        controller = TestController(store, ControllerEvents())
        controller.open(recipe, "simulated")
        with IntegrationService(store, controller) as integrations, closing(controller):
            yield from _summarise_latencies("headless", measure_latencies(store, controller, integrations, unit_count))
        with open_window(store, recipe, paced=True) as adapter:
            yield from _summarise_latencies(
                "with the window",
                run_with_event_loop(lambda: measure_latencies(store, adapter.controller, adapter, unit_count)),
            )
