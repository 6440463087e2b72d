"""Limits on a unit's response, distortion and impedance: their evaluation, and their proposal from good units."""
