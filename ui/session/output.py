"""The player's subprocess, which can be killed if PortAudio hangs.

With no arguments it prints the output devices as JSON. With NAME HOST_API RATE it plays the mono float32 samples that
it reads from standard input.
"""

import json
import os
import sys


def main(arguments: list[str]) -> None:
    os.environ.pop("SD_ENABLE_ASIO", None)  # any value loads the ASIO drivers, which can interrupt the test device
    import sounddevice

    outputs = {
        (device["name"], sounddevice.query_hostapis(device["hostapi"])["name"]): device
        for device in sounddevice.query_devices()
        if device["max_output_channels"]
    }
    if not arguments:
        print(json.dumps(list(outputs)))
        return
    import numpy as np

    name, host_api, rate_hz = arguments[0], arguments[1], int(arguments[2])
    if (name, host_api) not in outputs:
        raise LookupError("it is not connected")  # English only
    device = outputs[name, host_api]
    samples = np.frombuffer(sys.stdin.buffer.read(), np.float32)
    device_rate_hz = round(device["default_samplerate"])
    if device_rate_hz != rate_hz:
        from scipy.signal import resample_poly

        samples = resample_poly(samples, device_rate_hz, rate_hz).astype(np.float32)
    channel_count = min(2, device["max_output_channels"])
    sounddevice.play(np.tile(samples[:, None], channel_count), device_rate_hz, device=device["index"], blocking=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Exception as error:
        # The audio libraries write their own warnings to standard error. The parent process translates the message.
        print(json.dumps(str(error)))  # English only
        sys.exit(1)
