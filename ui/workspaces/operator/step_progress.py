"""The step strip's cells during a test."""

from station.domain.recipe import Recipe
from ui.core.language.messages import translate
from ui.widgets.status_icons import Status
from ui.widgets.step_strip import StepCell


def build_progress_cells(recipe: Recipe, playing_name: str | None = None, attempt: int = 1) -> list[StepCell]:
    """Return a cell for each step of `recipe`. None has a verdict, because the run is not stored yet."""
    state_text = translate("REPEATING") if attempt > 1 else translate("PLAYING")
    return [
        StepCell(step.name, Status.TESTING, state_text) if step.name == playing_name else StepCell(step.name)
        for step in recipe.steps
    ]
