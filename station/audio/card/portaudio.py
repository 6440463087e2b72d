"""Enumeration and opening of PortAudio devices. Only the audio process imports this module."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from calibration.message import Message
from station.audio.card.names import ALSA, ASIO, WASAPI
from station.audio.card.registry import assign_stable_names
from station.common.errors import StationError
from station.domain.device_info import Device
from station.domain.take import Samples

# These resample implicitly, or follow the system's default device when it changes after a reconnection.
_UNSUPPORTED_HOST_APIS = ("MME", "Windows DirectSound")
_UNSUPPORTED_ALSA_NAMES = ("default", "sysdefault", "dmix", "pulse", "pipewire")
_INVALID_SAMPLE_RATE = -9997  # paInvalidSampleRate


@dataclass(frozen=True)
class Route:
    device: Device
    host_api: str
    indexes: tuple[int | None, int | None]  # of its input and output, valid in this process only


def _import_sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise StationError(t"Sound cards need PortAudio: install libportaudio2 ({error}).") from error
    return sounddevice


def build_routes(devices: list[dict[str, Any]], host_apis: list[str]) -> list[Route]:
    """Return a route for each duplex device, each pair of separately listed input and output, and each such input."""
    routes = []
    for api_index, api in enumerate(host_apis):
        supported = [info for info in devices if info["hostapi"] == api_index and _is_supported(info["name"], api)]
        sources = [info for info in supported if info["max_input_channels"]]
        sinks = [info for info in supported if info["max_output_channels"]]
        pairs = [(info, info) for info in sources if info in sinks]
        if api != ASIO:
            pairs += [
                (source, sink) for source in sources if source not in sinks for sink in sinks if sink not in sources
            ]
        for source, sink in pairs:
            name = source["name"] if source["name"] == sink["name"] else f"{source['name']} + {sink['name']}"
            device = Device(
                f"{name} [{api}]",
                source["max_input_channels"],
                sink["max_output_channels"],
                round(source["default_samplerate"]),
            )
            routes.append(Route(device, api, (source["index"], sink["index"])))
        paired_names = {route.device.name for route in routes}
        for source in sources:
            if source not in sinks and (name := f"{source['name']} [{api}]") not in paired_names:
                device = Device(name, source["max_input_channels"], 0, round(source["default_samplerate"]))
                routes.append(Route(device, api, (source["index"], None)))
    return routes


def _is_supported(name: str, host_api: str) -> bool:
    return host_api not in _UNSUPPORTED_HOST_APIS and not (host_api == ALSA and name in _UNSUPPORTED_ALSA_NAMES)


def list_output_routes() -> list[Route]:
    """Return a route without inputs for each device that can play."""
    sounddevice, routes = _import_sounddevice(), []
    for info in sounddevice.query_devices():
        api = sounddevice.query_hostapis(info["hostapi"])["name"]
        if info["max_output_channels"] and _is_supported(info["name"], api):
            device = Device(
                f"{info['name']} [{api}]", 0, info["max_output_channels"], round(info["default_samplerate"])
            )
            routes.append(Route(device, api, (None, info["index"])))
    return routes


def list_routes(requested_names: Sequence[str]) -> list[Route]:
    """Return the routes under their stable names."""
    sounddevice = _import_sounddevice()
    system_routes = build_routes(
        list(sounddevice.query_devices()), [api["name"] for api in sounddevice.query_hostapis()]
    )
    names = assign_stable_names([route.device.name for route in system_routes], requested_names)
    return [
        replace(route, device=replace(route.device, name=name))
        for route, name in zip(system_routes, names, strict=True)
    ]


def select_route(available: list[Route], name: str, input_count: int, output_count: int) -> Route:
    """Return the one route called `name`.

    Raise StationError if there is none, there are several, or it has too few channels.
    """
    matches = [route for route in available if route.device.name == name]
    if not matches:
        available_names = ", ".join(f'"{route.device.name}"' for route in available) or Message("none")
        raise StationError(
            t'There is no sound card "{name}". Connect it, or select another. Cards found: {available_names}.'
        )
    if len(matches) > 1:
        raise StationError(t'{len(matches)} sound cards are named "{name}". Unplug or rename all but one.')
    device = matches[0].device
    for direction, required_count, available_count in (
        ("input", input_count, device.inputs),
        ("output", output_count, device.outputs),
    ):
        if required_count > available_count:
            raise StationError(
                t"The recipe uses {direction:t} {required_count}, and {name} has only {available_count}. "
                t"Change its channels."
            )
    return matches[0]


def open_stream(name: str, rate_hz: int, input_count: int, output_count: int, callback: Any) -> Any:
    """Return a running stream at exactly `rate_hz`, with at least `input_count` inputs and `output_count` outputs.

    If `output_count` is 0, no output is opened, and `callback` receives an output buffer without channels.
    """
    sounddevice = _import_sounddevice()
    route = select_route(list_routes([name]), name, input_count, output_count)
    channel_counts = input_count, _round_output_count(route, output_count)
    settings = None  # the settings below disable resampling and mixing by the system
    if route.host_api == WASAPI:
        settings = sounddevice.WasapiSettings(exclusive=True)
        channel_counts = _negotiate_channel_counts(route, rate_hz, channel_counts, settings)
    elif route.host_api == "Core Audio":
        settings = sounddevice.CoreAudioSettings(change_device_parameters=True, fail_if_conversion_required=True)
    # "high" can be longer than a take's tail, and "low" too short for a Python callback.
    options = {"latency": 0.02, "extra_settings": settings}
    if output_count:
        options |= {"device": route.indexes, "channels": channel_counts, "callback": callback}
        return _start_stream(sounddevice.Stream, route, rate_hz, options)

    def handle_input(input_buffer: Samples, *arguments: Any) -> None:
        callback(input_buffer, input_buffer[:, :0], *arguments)

    options |= {"device": route.indexes[0], "channels": channel_counts[0], "callback": handle_input}
    return _start_stream(sounddevice.InputStream, route, rate_hz, options)


def open_output_stream(name: str, rate_hz: int, output_count: int, callback: Any) -> Any:
    """Return a running stream without inputs. `callback` receives an input buffer without channels."""
    sounddevice = _import_sounddevice()
    route = select_route(list_output_routes(), name, 0, output_count)

    def handle_output(output_buffer: Samples, *arguments: Any) -> None:
        callback(output_buffer[:, :0], output_buffer, *arguments)

    options = {
        "device": route.indexes[1],
        "channels": _round_output_count(route, output_count),
        "latency": "high",  # the station listens for the sequence, so its delay does not matter
        # In shared mode, Windows converts to the endpoint's rate, which a Bluetooth link dictates.
        "extra_settings": sounddevice.WasapiSettings(auto_convert=True) if route.host_api == WASAPI else None,
        "callback": handle_output,
    }
    return _start_stream(sounddevice.OutputStream, route, rate_hz, options)


def _round_output_count(route: Route, output_count: int) -> int:
    """With an odd count, PortAudio copies the last output channel to the next one (WASAPI, ALSA)."""
    return min(output_count + output_count % 2, route.device.outputs)


def _start_stream(stream_type: Any, route: Route, rate_hz: int, options: Mapping[str, object]) -> Any:
    sounddevice, name = _import_sounddevice(), route.device.name
    try:
        stream = stream_type(samplerate=rate_hz, dtype="float32", dither_off=True, **options)
        if abs(stream.samplerate / rate_hz - 1) > 1e-3:
            raise _create_rate_error(name, rate_hz, round(stream.samplerate))
        stream.start()
    except sounddevice.PortAudioError as error:
        if error.args[1:2] == (_INVALID_SAMPLE_RATE,) and route.host_api != WASAPI:
            current_hz = None if route.host_api == ASIO else route.device.rate_hz  # ASIO's default is not its rate
            raise _create_rate_error(name, rate_hz, current_hz) from error
        raise StationError(t"{name} could not be opened: close other programs that use it ({error}).") from error
    return stream


def _negotiate_channel_counts(
    route: Route, rate_hz: int, min_counts: tuple[int, int], settings: Any
) -> tuple[int, int]:
    """Return input and output channel counts that the driver accepts in exclusive mode.

    WASAPI reports every refusal as an invalid sample rate, so the endpoint's own rate is tried to find the cause.
    """
    sounddevice = _import_sounddevice()

    def find_count(check_settings: Any, index: int | None, counts: range, probed_hz: int) -> int | None:
        for count in reversed(counts):  # the highest is that of the endpoint's configured format
            with suppress(sounddevice.PortAudioError):
                check_settings(index, channels=count, dtype="float32", extra_settings=settings, samplerate=probed_hz)
                return count
        return None

    def require_count(check_settings: Any, index: int | None, counts: range) -> int:
        if count := find_count(check_settings, index, counts, rate_hz):
            return count
        endpoint = sounddevice.query_devices(index)
        endpoint_name, default_hz = endpoint["name"], round(endpoint["default_samplerate"])
        if find_count(check_settings, index, counts, default_hz):
            raise _create_rate_error(endpoint_name, rate_hz, default_hz)
        raise StationError(
            t"{endpoint_name} refuses exclusive mode with {counts.start} or more channels. Close other programs that "
            t"use it, and allow exclusive control under Advanced in its Windows sound properties."
        )

    return (
        require_count(
            sounddevice.check_input_settings, route.indexes[0], range(min_counts[0], route.device.inputs + 1)
        ),
        min_counts[1]
        and require_count(
            sounddevice.check_output_settings, route.indexes[1], range(min_counts[1], route.device.outputs + 1)
        ),
    )


def _create_rate_error(name: str, rate_hz: int, current_hz: int | None) -> StationError:
    if current_hz in (None, rate_hz):
        return StationError(
            t"{name} cannot be opened at the recipe's {rate_hz} Hz. "
            t"Check the card's rate and clock source, or change the recipe's sample_rate_hz."
        )
    return StationError(
        t"{name} runs at {current_hz} Hz and cannot be opened at the recipe's {rate_hz} Hz. "
        t"Change the card's rate, or the recipe's sample_rate_hz."
    )
