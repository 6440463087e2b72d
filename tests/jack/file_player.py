"""An external player, which shares no code with the station: file_player.py FILE DEVICE."""

import sys

import sounddevice
import soundfile

if __name__ == "__main__":
    samples, rate_hz = soundfile.read(sys.argv[1], dtype="float32")
    sounddevice.play(samples, rate_hz, device=sys.argv[2], blocking=True)
