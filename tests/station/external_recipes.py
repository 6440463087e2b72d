"""Recipes for asynchronous playback whose checks alone decide."""

from station.domain.recipe import Recipe

SWEEP = {"start_hz": 200, "stop_hz": 4000, "duration_s": 0.2, "level_dbfs": -6}
CHECKS = {"judge": {"enabled": False}, "checks": {"h2": {"upper": [[600, -15], [2000, -15]]}}}
QUIET_STEP = {"name": "quiet", "sweep": SWEEP | {"level_dbfs": -18}} | CHECKS
LOUD_STEP = {"name": "loud", "sweep": SWEEP} | CHECKS
TONE_STEP = {"name": "tone", "tone": {"frequency_hz": 500, "duration_s": 0.4, "level_dbfs": -6}}


def make_external_recipe(*steps, device=None, timeout_s=1, **sections):
    playback = {"mode": "device" if device else "external", "device": device, "timeout_s": timeout_s}
    values = {"name": "external", "steps": steps or (QUIET_STEP, LOUD_STEP), "playback": playback}
    return Recipe.model_validate(values | sections)
