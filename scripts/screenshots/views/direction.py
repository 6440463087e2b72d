"""The engineer's direction page, with simulated ambient noises."""

import soundfile

from scripts.screenshots.helpers import create_directory, register_view, select_setup, wait_until
from station.domain.recipe import MicrophoneArray
from station.simulator.ambient_noise import EVENT_KINDS
from station.simulator.line import SimulatedLine
from ui.workspaces.engineer.direction_page import ARRAY_SETTING

ARRAY = MicrophoneArray(channels=(3, 4, 5, 6), positions_m=(0, 0.04, 0.1, 0.18))


@register_view("direction", in_docs=True)
def show_direction(window):
    select_setup(window)
    engineer = window.open_workspace("Engineer")
    engineer.open_page(page := engineer.get_page("direction"))
    line = SimulatedLine(window.context.recipe.sweep, array=ARRAY)
    directory = create_directory()
    (directory / "array.toml").write_text(f"positions_m = {list(ARRAY.positions_m)}\nsample_rate_hz = 48000\n")
    for event in (*EVENT_KINDS, None):
        take = line.simulate_take(line.make_unit(1), 0 * line.signal, event=event)
        soundfile.write(directory / f"{event or 'steady'}.wav", take.array.T, take.rate_hz, "FLOAT")
    page.set_path_setting(ARRAY_SETTING, [str(directory / "array.toml")])
    page.open_recordings(list(map(str, directory.glob("*.wav"))))
    wait_until(lambda: page.results or page.error_label.text())
    window.context.settings.remove(ARRAY_SETTING)
