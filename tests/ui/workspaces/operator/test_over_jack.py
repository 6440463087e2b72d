"""The real window, through real PortAudio, with the simulated loudspeaker as a separate JACK client."""

import json

import h5py
import numpy as np
import pytest
from PySide6.QtCore import Qt

from station.domain.verdict import Verdict
from tests.jack.rig import JACK_IS_OPTIONAL_AND_MISSING, JackRig
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.session.player import Output
from ui.widgets.status_icons import Status

pytestmark = pytest.mark.skipif(JACK_IS_OPTIONAL_AND_MISSING, reason="needs jackd")

JACK = "JACK Audio Connection Kit"


@pytest.fixture(scope="module")
def rig(quick_recipe):
    with JackRig(quick_recipe) as rig:
        yield rig


def read_with_h5py(root):
    results = {}
    for path in root.glob("takes/*/*/*.h5"):
        with h5py.File(path) as file:
            assert not file.attrs["simulated"]
            assert np.ptp(file["audio/microphone"][()]) > 0
            if not file.attrs["repeated"]:
                results[file.attrs["serial"]] = (file.attrs["verdict"], file["curves/rub_buzz"]["db"])
    return results


def test_pass_fail_a_lost_server_and_recovery(qtbot, rig, open_window, window_store):
    rig.load_unit("good-1")
    operator = OperatorDriver(qtbot, open_window(device=rig.device))
    operator.press_space()
    assert (operator.banner.sign, rig.get_last_signal_time()) == (Status.SET_UP, None)
    form = operator.page.calibration
    form.output_volts.setText(str(rig.profile.output_volts_at_full_scale).replace(".", ","))
    form.mv_per_pa.setText(str(rig.profile.microphone_mv_per_pa))
    form.input_volts.setText(str(rig.profile.microphone_volts_at_full_scale))
    form.save_button.click()
    operator.wait_for_sign(Status.READY)

    operator.scan_serial("SN-0001\r")
    assert operator.wait_for_result().sign is Verdict.PASS
    rig.load_unit("rub-2")
    operator.scan_serial("SN-0002\r")
    assert operator.wait_for_result().sign is Verdict.FAIL

    rig.load_unit("good-3")
    operator.scan_serial("SN-0003\r")
    rig.kill_server()
    assert operator.wait_for_result().sign is Status.ERROR
    operator.press_space()
    assert operator.wait_for_result().sign is Status.ERROR
    rig.start()
    operator.press_space()
    assert (operator.wait_for_result().sign, operator.banner.serial) == (Verdict.PASS, "SN-0003")

    results = read_with_h5py(window_store.root)
    assert {serial: verdict for serial, (verdict, _) in results.items()} == {
        "SN-0001": "pass",
        "SN-0002": "fail",
        "SN-0003": "pass",
    }
    assert np.max(results["SN-0002"][1] - results["SN-0001"][1]) > 15


def test_playback_is_never_routed_to_the_unit(qtbot, rig, open_window, window_store):
    window_store.calibrations.add_profile(rig.profile)
    operator = OperatorDriver(qtbot, open_window())
    operator.run_test("RUB-1")
    player, bar, before = operator.context.player, operator.page.listen_bar, rig.get_last_signal_time()
    failures = []
    player.failed.connect(failures.append)

    with qtbot.waitSignal(player.outputs_found, timeout=20_000) as outputs_signal:
        operator.press_key(Qt.Key.Key_F6)
    assert Output("system", JACK) in outputs_signal.args[0]
    assert Output("loudspeaker", JACK) not in outputs_signal.args[0]
    bar.output.hidePopup()
    bar.output.activated.emit(bar.output.findData(json.dumps(["system", JACK])))
    operator.wait_until(bar.residual_button.isChecked)
    operator.wait_until(lambda: not bar.residual_button.isChecked())
    assert not failures

    samples = np.ones(4800, np.float32)
    assert not player.play_samples(Output("loudspeaker", JACK), samples, 48_000, max_peak=1)
    with qtbot.waitSignal(player.failed, timeout=20_000):
        player.play_samples(Output("Unplugged headphones", JACK), samples, 48_000, max_peak=1)
    assert "not connected" in operator.window.toast.text()
    assert rig.get_last_signal_time() == before
