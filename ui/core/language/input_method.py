"""Normalisation of text from a Chinese input method."""

import unicodedata


def normalise_full_width(text: str) -> str:
    """Convert full-width digits and punctuation to ASCII. For numbers and times, never for serials or names."""
    return unicodedata.normalize("NFKC", text).replace("。", ".").replace("、", ";")
