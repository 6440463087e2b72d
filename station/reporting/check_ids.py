"""The ID of a checked quantity, such as `air-leak:tone_thd_percent`. Only values with equal IDs are pooled."""

from station.checks.compared_curves import PERCENT_UNIT

STEP_SEPARATOR = ":"  # a step's name may contain it, but a check's name cannot
PERCENT_SUFFIX = "_percent"


def build_check_id(name: str, step_name: str | None, unit: str) -> str:
    quantity = name + PERCENT_SUFFIX if unit == PERCENT_UNIT else name
    return f"{step_name}{STEP_SEPARATOR}{quantity}" if step_name else quantity


def split_check_id(check_id: str) -> tuple[str | None, str]:
    """Return the step's name, which is None in a one-step recipe, and the rest of the ID."""
    step_name, _, quantity = check_id.rpartition(STEP_SEPARATOR)
    return step_name or None, quantity


def is_check_in_step(check_id: str, step_name: str | None) -> bool:
    """A `step_name` of None matches every check."""
    return step_name in (None, split_check_id(check_id)[0])
