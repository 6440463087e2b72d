"""Saving the draft, after showing the effect on the recipe's judges."""

from PySide6.QtCore import QObject, Signal

from station.domain.recipe import Recipe
from station.recipe_editing.judge_changes import JudgeChanges, compute_judge_changes
from station.recipe_editing.saving import has_limits_for_another_level, merge_newer_version, save_recipe
from station.recipe_editing.transfer import find_calibration_incompatibilities
from ui.core.language.messages import translate
from ui.session.context import WindowContext
from ui.workspaces.recipes.edit_model import RecipeEditModel


class DraftSaver(QObject):
    changed = Signal()

    def __init__(self, context: WindowContext, draft: RecipeEditModel) -> None:
        super().__init__(draft)
        self._context, self._draft = context, draft
        self.judge_changes = JudgeChanges()
        self._incompatibilities: list[str] = []
        draft.changed.connect(self.preview_save)
        context.changed.connect(self.preview_save)

    @property
    def warning(self) -> str:
        saved_values, recipe = self._draft.state.saved_values if self._draft.state else None, self._draft.recipe
        notes = [translate(str(self.judge_changes))]
        if self.judge_changes.retires_judge:
            notes.append(translate("To keep the judge, save this recipe under a new name."))
        if recipe and saved_values and has_limits_for_another_level(saved_values, self._draft.recipe_values):
            notes.append(translate("The limits were set for another level: compute them again."))
        notes += map(translate, self._incompatibilities[:1]) if self._draft.has_unsaved_changes else []
        return " ".join(notes).strip()

    def preview_save(self) -> None:
        store, recipe = self._context.store, self._draft.recipe
        if recipe is None or self._draft.recipe_errors:
            self._context.worker.discard_job("save_preview")
            self._set_save_effects(JudgeChanges(), [])
            return

        def read_save_effects() -> tuple[JudgeChanges, list[str]]:
            profile = self._context.profile
            incompatibilities = list(find_calibration_incompatibilities(recipe, profile)) if profile else []
            return compute_judge_changes(store, recipe), incompatibilities

        self._context.worker.submit_job(
            read_save_effects,
            lambda effects: self._set_save_effects(*effects),
            self._context.show_error,
            replacement_key="save_preview",
        )

    def save_draft(self) -> None:
        context, recipe, state = self._context, self._draft.recipe, self._draft.state
        if recipe is None or state is None or self._draft.recipe_errors or not context.request_permission():
            return
        if (
            state.saved_values
            and not self._draft.is_new
            and (conflict := merge_newer_version(context.store, recipe, state.saved_values))
        ):
            self._draft.start_editing(conflict.merged_values, conflict.text, conflict.recipe)
            text = translate("Version {version} was saved meanwhile, and is now merged in. Review, then save again.")
            context.notice_posted.emit(text.format(version=conflict.version))
            return
        judge_changes = self.judge_changes  # confirms only the warning that was displayed
        context.worker.submit_job(
            lambda: save_recipe(context.store, recipe, state.template_text, may_retire=judge_changes.leaves_unjudged),
            lambda version: self._on_saved(recipe, version, judge_changes),
            context.show_error,
        )

    def _set_save_effects(self, judge_changes: JudgeChanges, incompatibilities: list[str]) -> None:
        self.judge_changes, self._incompatibilities = judge_changes, incompatibilities
        self.changed.emit()

    def _on_saved(self, recipe: Recipe, version: int, judge_changes: JudgeChanges) -> None:
        self._draft.mark_saved(recipe)
        self._context.update_selection(recipe=recipe)
        text = translate("Saved. The station now tests with version {version} of {name}.")
        if judge_changes.retires_judge:
            text += " " + translate("It has no judge: test and label units, then train one in the Engineer tab.")
        elif judge_changes.steps_losing_judge or judge_changes.added_unjudged_steps:
            text += " " + translate("A step has no judge: test and label units, then train it in the Engineer tab.")
        self._context.notice_posted.emit(text.format(version=version, name=recipe.name))
