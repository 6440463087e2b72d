"""Parsing of device names, to identify the hardware that they refer to."""

import re
from dataclasses import dataclass
from typing import Self

ALSA, ASIO, WASAPI, WDM_KS = "ALSA", "ASIO", "Windows WASAPI", "Windows WDM-KS"
WINDOWS_HOST_APIS = (ASIO, WASAPI, WDM_KS, "MME", "Windows DirectSound")
ALSA_ADDRESS = re.compile(r"\(hw:(\d+),(\d+)\)")  # card index and PCM device number
WINDOWS_INSTANCE = re.compile(r"(?<=\()\d+- ")  # as in "Speakers (4- USB Audio CODEC)"
# These ASIO drivers wrap whichever card their settings name.
_GENERIC_ASIO_DRIVERS = ("asio4all", "flexasio", "generic low latency", "fl studio asio", "asio2wasapi")
# These are routed to whichever device the system's settings select.
_ALIASES = ("default", "sysdefault", "dmix", "front", "surround", "pulse", "pipewire", "jack")
_WINDOWS_ALIASES = ("microsoft sound mapper", "primary sound driver", "microsoft 声音映射器", "主声音驱动程序")
_GENERIC_WORDS = frozenset(
    {"analog", "asio", "audio", "definition", "device", "digital", "driver", "headphones", "high", "input", "line"}
    | {"mic", "microphone", "out", "output", "sound", "speaker", "speakers", "stereo", "wave"}
)


@dataclass(frozen=True)
class DeviceName:
    """The parts of a name such as "Line In (2- UMC404) + Speakers (2- UMC404) #2 [Windows WASAPI]"."""

    text: str
    host_api: str
    ordinal: str = ""  # distinguishes two cards that have the same system name

    @classmethod
    def parse(cls, name: str) -> Self:
        match = re.fullmatch(r"(.*?)(?: #(\d+))? \[([^\[\]]+)\]", name, re.DOTALL)
        return cls(match[1], match[3], match[2] or "") if match else cls(name, "")

    @property
    def model(self) -> str:
        """The name without the parts that change with the USB port or the ALSA card index."""
        return f"{WINDOWS_INSTANCE.sub('', ALSA_ADDRESS.sub(r'(\2)', self.text))} [{self.host_api}]"

    @property
    def can_change(self) -> bool:
        return self.host_api in (WASAPI, WDM_KS) or (self.host_api == ALSA and bool(ALSA_ADDRESS.search(self.text)))

    @property
    def identifies_card(self) -> bool:
        """Whether other names of the same card can be recognised: the system, not the driver, gives the name."""
        return self.can_change and self.host_api != WDM_KS

    @property
    def cards(self) -> set[str]:
        """The card of the input and of the output; empty where the name does not say which they are."""
        text = self.text.casefold()
        if self.host_api == ALSA:
            matches = re.finditer(r"(?:^| \+ )([^:]*):.*?\(hw:(\d+),\d+\)", text)
            return {f"{match[1]} (hw:{match[2]})" for match in matches}
        if self.host_api == ASIO:
            return set() if any(driver in text for driver in _GENERIC_ASIO_DRIVERS) else {text}
        if self.host_api in WINDOWS_HOST_APIS:
            return {card for endpoint in re.split(r"(?<=\)) \+ ", text) if (card := _parse_adapter(endpoint))}
        return set(text.split(" + "))


def may_share_card(first: DeviceName, second: DeviceName) -> bool:
    """Return whether two test devices could be the same sound card."""
    if first.host_api != second.host_api:
        # Windows' host APIs name a card independently. On Linux the kernel refuses a card that JACK has open.
        return first.host_api in WINDOWS_HOST_APIS and second.host_api in WINDOWS_HOST_APIS
    if not (first.cards and second.cards):
        return True
    return first.ordinal == second.ordinal and not first.cards.isdisjoint(second.cards)


def may_reach_card(output: DeviceName, device: DeviceName) -> bool:
    """Return whether a sound on `output` could come out of the test `device`, or of an identical card."""
    text = output.text.casefold()
    if text.rstrip("0123456789") in _ALIASES or text.startswith(_WINDOWS_ALIASES) or text in device.text.casefold():
        return True
    if output.host_api in (ASIO, WDM_KS) or not output.cards:
        return True
    if not device.identifies_card:
        return not _extract_words(output.text).isdisjoint(_extract_words(device.text))
    if (device.host_api == ALSA) != (output.host_api == ALSA) and output.host_api not in WINDOWS_HOST_APIS:
        return True  # a sound server's ports do not name their card
    # MME cuts names to 31 characters.
    models = [_remove_instance(card) for card in device.cards]
    return not models or any(model.startswith(_remove_instance(card)) for model in models for card in output.cards)


def _parse_adapter(endpoint: str) -> str:
    """Return the last outermost parenthesis of "Speakers (2- Realtek(R) Audio)", which need not be closed."""
    depth, start, end = 0, 0, 0
    for index, character in enumerate(endpoint):
        if character == "(":
            if depth == 0:
                start, end = index + 1, len(endpoint)
            depth += 1
        elif character == ")" and depth:
            depth -= 1
            if depth == 0:
                end = index
    return endpoint[start:end].strip()


def _remove_instance(card: str) -> str:
    return re.sub(r"^\d+(- |-?$)| \(hw:\d+\)$", "", card)


def _extract_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", text.casefold())) - _GENERIC_WORDS
