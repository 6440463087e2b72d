"""Real codecs and packet loss between a stimulus file and the loudspeaker.

SBC needs Debian's sbc-tools, and Opus needs libopus0.
"""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile

RATE_HZ = 48_000
OPUS_APPLICATION_AUDIO, OPUS_SET_BITRATE_REQUEST = 2049, 4002  # opus_defines.h
OPUS_MAX_PACKET_BYTES = 4000
CROSSFADE_S = 0.001


def transcode_sbc(signal, bitpool):
    """Return `signal` after SBC with 8 subbands and 16 blocks, in mono."""
    with tempfile.TemporaryDirectory() as directory:
        source, encoded, decoded = (Path(directory) / name for name in ("source.au", "encoded.sbc", "decoded.au"))
        soundfile.write(source, signal, RATE_HZ, "PCM_16")
        command = ["sbcenc", "--subbands", "8", "--blocks", "16", "--bitpool", str(bitpool), source]
        encoded.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
        subprocess.run(["sbcdec", "--file", decoded, encoded], check=True, capture_output=True)
        samples = np.frombuffer(decoded.read_bytes(), ">i2", offset=24) / np.float32(2**15)  # after the AU header
    return np.pad(samples, (0, signal.size))[: signal.size].astype(np.float32)


def transcode_opus(signal, bitrate, frame_s, lost_index=None):
    """Return `signal` after mono Opus. The decoder conceals the packet that holds the sample `lost_index`."""
    opus, frame_size = ctypes.CDLL("libopus.so.0"), round(frame_s * RATE_HZ)
    encoder = ctypes.create_string_buffer(opus.opus_encoder_get_size(1))
    decoder = ctypes.create_string_buffer(opus.opus_decoder_get_size(1))
    assert opus.opus_encoder_init(encoder, RATE_HZ, 1, OPUS_APPLICATION_AUDIO) == 0
    assert opus.opus_encoder_ctl(encoder, OPUS_SET_BITRATE_REQUEST, bitrate) == 0
    assert opus.opus_decoder_init(decoder, RATE_HZ, 1) == 0
    frames = np.pad(signal.astype(np.float32), (0, -signal.size % frame_size)).reshape(-1, frame_size)
    packet = ctypes.create_string_buffer(OPUS_MAX_PACKET_BYTES)
    for index, frame in enumerate(frames):
        pointer = frame.ctypes.data_as(ctypes.POINTER(ctypes.c_float))
        byte_count = opus.opus_encode_float(encoder, pointer, frame_size, packet, OPUS_MAX_PACKET_BYTES)
        if lost_index is not None and index == lost_index // frame_size:
            byte_count = 0
        assert opus.opus_decode_float(decoder, packet, byte_count, pointer, frame_size, 0) == frame_size
    return frames.reshape(-1)[: signal.size]


def lose_packet(signal, kind, index, size):
    """Return `signal` with `size` samples lost at `index`.

    `kind` is "silent" or "repeated" (the previous packet, crossfaded) for a gap that keeps the timing, "stalled" for a
    silence that delays the rest, or "skipped" for a cut that advances it.
    """
    if kind == "stalled":
        return np.insert(signal, index, np.zeros(size))[: signal.size]
    if kind == "skipped":
        return np.pad(np.delete(signal, slice(index, index + size)), (0, size))
    weights = np.zeros_like(signal)
    weights[index : index + size] = 1
    if kind == "silent":
        return signal * (1 - weights)
    window = np.hanning(round(CROSSFADE_S * RATE_HZ))
    weights = np.convolve(weights, window / window.sum(), "same").astype(np.float32)
    return signal * (1 - weights) + np.roll(signal, size) * weights
