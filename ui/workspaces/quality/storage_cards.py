"""The cards for disk space, archiving and backup."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton, QSpinBox

from station.store.archive import ArchiveResult, archive_takes, locate_archive
from station.store.backup import BACKUP_MARKER_FILE, CopyResult, back_up_store, read_last_backup_time, restore_store
from station.store.backup_destination import is_known_destination
from station.store.disk_reserve import release_reserve
from station.store.disk_space import DiskSpace, measure_disk_space
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.core.theme import set_role
from ui.reports.formatting import format_size, format_timestamp
from ui.widgets.basic import STRETCH, Card, ElidedText, Text, make_column, make_row
from ui.widgets.meter import Meter
from ui.widgets.page_components import create_tall_button
from ui.workspaces.quality.view_model import QualityViewModel

DEFAULT_RETENTION_DAYS = 90
MAX_ERRORS_SHOWN = 1


class DiskSpaceCard(Card):
    def __init__(self, view_model: QualityViewModel, worker: BackgroundWorker) -> None:
        super().__init__()
        self._view_model, self._worker = view_model, worker
        self.days_label, self.meter, self.details_label = Text(role="figure"), Meter(), Text(wrap=True)
        self.warning_label, self.archives_label = Text(role="warning", wrap=True), Text(role="muted", wrap=True)
        self.locate_button = QPushButton(translate("Locate archive…"))
        self.locate_button.hide()
        self.locate_button.clicked.connect(self._locate_archive)
        title = make_row(
            Text(translate("Disk space"), "heading"),
            path_label := ElidedText(str(view_model.store.root), "muted"),
            grow=path_label,
        )
        lines = (self.days_label, self.meter, self.details_label, self.warning_label, self.archives_label)
        self.set_content(make_column(title, *lines, STRETCH, make_row(self.locate_button, STRETCH), gap=8))

    def reload_status(self) -> None:
        self._worker.submit_job(
            partial(measure_disk_space, self._view_model.store),
            self._show_usage,
            self._view_model.context.show_error,
            replacement_key="space",
        )

    def _show_usage(self, usage: DiskSpace) -> None:
        free, days = format_size(usage.free_bytes), usage.days_left
        free_text = translate("{size} free").format(size=free)
        self.days_label.setText(free_text if days is None else translate("Days left: {days:,.0f}").format(days=days))
        self.meter.set_fraction(1 - usage.free_bytes / usage.disk_bytes)
        self.details_label.setText(
            translate("{free} of {disk} are free. The store holds {count:,} measurements (+{growth} per day).").format(
                free=free,
                count=usage.take_count,
                disk=format_size(usage.disk_bytes),
                growth=format_size(usage.bytes_per_day),
            )
        )
        self.warning_label.setText(translate("The disk will soon be full. Archive older measurements."))
        self.warning_label.setVisible(usage.is_low)
        lines = (
            translate("Archive {directory}: {count:,} measurements").format(
                directory=archive.directory, count=archive.take_count
            )
            if archive.is_reachable
            else translate("Archive {directory} cannot be reached").format(directory=archive.directory)
            for archive in usage.archives
        )
        self.archives_label.setText("\n".join(lines))
        self.locate_button.setVisible(not all(archive.is_reachable for archive in usage.archives))

    def _locate_archive(self) -> None:
        context, title = self._view_model.context, translate("Select the archive's new location")
        if context.request_permission(or_qa=True) and (name := QFileDialog.getExistingDirectory(self, title)):
            locate = partial(locate_archive, self._view_model.store, Path(name))
            self._worker.submit_job(locate, lambda _: self.reload_status(), context.show_error)


class _DirectoryJobCard(Card):
    """A card for a job that copies to a directory. The path is saved under `settings_key`."""

    def __init__(self, view_model: QualityViewModel, worker: BackgroundWorker, settings_key: str) -> None:
        super().__init__()
        self._view_model, self._worker = view_model, worker
        self.directory_edit = QLineEdit(
            view_model.context.get_saved_value(settings_key), placeholderText=translate("Directory on another disk")
        )
        self.start_button, self.result_label = create_tall_button("", "primary"), Text(wrap=True)
        browse_button = QPushButton(translate("Browse…"))
        self._directory_row = make_row(self.directory_edit, browse_button, gap=8)
        browse_button.clicked.connect(self._browse_directory)
        self.directory_edit.textChanged.connect(partial(view_model.context.settings.setValue, settings_key))
        self.directory_edit.textChanged.connect(self._update_start_button)
        self._update_start_button()

    @property
    def path(self) -> Path:
        return Path(self.directory_edit.text().strip().strip('"')).expanduser()

    def _update_start_button(self) -> None:
        self.start_button.setEnabled(self.path.is_absolute())

    def _browse_directory(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, translate("Select a directory"), self.directory_edit.text()):
            self.directory_edit.setText(name)

    def _show_result(self, text: str, errors: Sequence[str]) -> None:
        lines = (
            [translate("Errors: {count}.").format(count=len(errors)), *map(translate, errors[:MAX_ERRORS_SHOWN])]
            if errors
            else []
        )
        self.result_label.setText("\n".join([text, *lines]))
        set_role(self.result_label, "warning" if errors else "")
        self._view_model.context.notice_posted.emit("\n".join([text, *lines[:1]]))
        self._view_model.changed.emit()


class ArchiveCard(_DirectoryJobCard):
    def __init__(self, view_model: QualityViewModel, worker: BackgroundWorker) -> None:
        super().__init__(view_model, worker, "archive_folder")
        self.retention_days = QSpinBox(minimum=0, maximum=36500, value=DEFAULT_RETENTION_DAYS)
        self.retention_days.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.start_button.setText(translate("Archive now"))
        self.start_button.clicked.connect(self._start_archive)
        description = translate(
            "Moves older measurements to another directory. Each copy is verified before the original is deleted, "
            "and archived units can still be searched, counted and played."
        )
        days = make_row(Text(translate("Retention (days)")), self.retention_days, STRETCH, self.start_button, gap=8)
        self.set_content(
            make_column(
                Text(translate("Archive"), "heading"),
                Text(description, "muted", wrap=True),
                self._directory_row,
                days,
                self.result_label,
                STRETCH,
                gap=8,
            )
        )

    def _start_archive(self) -> None:
        def on_finished(result: ArchiveResult) -> None:
            self._show_result(
                translate("Measurements archived: {count:,} ({size}).").format(
                    count=result.take_count, size=format_size(result.size_bytes)
                ),
                result.integrity_errors,
            )

        release_reserve(self._view_model.store.root)  # signing in needs disk space
        if self._view_model.context.request_permission(or_qa=True):
            self._view_model.request_job(
                translate("Archive"), on_finished, archive_takes, self.path, self.retention_days.value()
            )


class BackupCard(_DirectoryJobCard):
    def __init__(self, view_model: QualityViewModel, worker: BackgroundWorker) -> None:
        super().__init__(view_model, worker, "backup_folder")
        self.status_label = Text(wrap=True)
        self.start_button.setText(translate("Back up now"))
        self.restore_button, self.new_backup_button = (
            QPushButton(translate("Restore")),
            QPushButton(translate("Start a new backup")),
        )
        self.restore_button.setToolTip(translate("Restore missing or corrupt files. Intact files are not replaced."))
        self.restore_button.setEnabled(False)
        self.new_backup_button.hide()
        self.start_button.clicked.connect(lambda: self._start_backup(new=False))
        self.new_backup_button.clicked.connect(lambda: self._start_backup(new=True))
        self.restore_button.clicked.connect(self._restore_backup)
        self.directory_edit.textChanged.connect(lambda _: self.reload_status())
        description = translate("Makes an incremental backup, including archives, while testing continues.")
        buttons = make_row(STRETCH, self.new_backup_button, self.restore_button, self.start_button, gap=8)
        lines = (
            Text(description, "muted", wrap=True),
            self._directory_row,
            self.status_label,
            buttons,
            self.result_label,
        )
        self.set_content(make_column(Text(translate("Backup"), "heading"), *lines, STRETCH, gap=8))

    def reload_status(self) -> None:
        root, directory = self._view_model.store.root, self.path

        def read_status() -> tuple[datetime | None, bool]:
            """Return the time of the last backup, and whether an earlier backup is absent."""
            if (directory / BACKUP_MARKER_FILE).exists():
                return read_last_backup_time(directory), False
            return None, is_known_destination(root, directory)

        def show_status(time: datetime | None, is_absent: bool) -> None:
            if is_absent:
                self.status_label.setText(translate("Backup not found. Connect its disk or network share."))
            elif time:
                self.status_label.setText(translate("Last backup: {time}").format(time=format_timestamp(time)))
            else:
                self.status_label.setText(translate("This directory has no backup."))
            set_role(self.status_label, "warning" if is_absent else "")
            self.new_backup_button.setVisible(is_absent)
            self.restore_button.setEnabled(time is not None)

        if directory.is_absolute():
            self._worker.submit_job(
                read_status,
                lambda status: show_status(*status),
                self._view_model.context.show_error,
                replacement_key="backup",
            )
        else:
            self._worker.discard_job("backup")
            show_status(None, False)
            self.status_label.clear()

    def _start_backup(self, *, new: bool) -> None:
        on_finished = partial(self._show_copy_result, translate("Files backed up: {count:,} ({size})."))
        self._view_model.request_job(translate("Backup"), on_finished, partial(back_up_store, allow_new=new), self.path)

    def _restore_backup(self) -> None:
        def on_restored(result: CopyResult) -> None:
            self._show_copy_result(translate("Files restored: {count:,} ({size})."), result)
            self._view_model.context.update_selection()  # resume testing if corruption had stopped the station

        if self._view_model.context.request_permission():
            self._view_model.request_job(translate("Restore"), on_restored, restore_store, self.path)

    def _show_copy_result(self, template: str, result: CopyResult) -> None:
        self._show_result(
            template.format(count=result.file_count, size=format_size(result.size_bytes)), result.integrity_errors
        )
