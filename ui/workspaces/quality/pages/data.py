"""The data management page: disk space, archive, backup, integrity and the plant database."""

from ui.core.background import BackgroundWorker
from ui.workspaces.quality.dashboard import build_column, build_row
from ui.workspaces.quality.integrity_card import IntegrityCard
from ui.workspaces.quality.plant_card import PlantCard
from ui.workspaces.quality.storage_cards import ArchiveCard, BackupCard, DiskSpaceCard
from ui.workspaces.quality.view_model import QualityPage, QualityViewModel


class DataPage(QualityPage):
    auto_refresh = True

    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model)
        # A separate worker, because an unreachable network share or server must not block the other pages.
        worker = BackgroundWorker(view_model.context)
        self.space_card, self.plant_card = DiskSpaceCard(view_model, worker), PlantCard(view_model, worker)
        self.archive_card, self.backup_card = ArchiveCard(view_model, worker), BackupCard(view_model, worker)
        self.integrity_card = IntegrityCard(view_model, worker)
        self.setLayout(
            build_column(
                (build_row(self.space_card, self.plant_card), 1),
                (build_row(self.archive_card, self.backup_card), 1),
                (self.integrity_card, 0),
            )
        )

    def refresh_view(self) -> None:
        for card in (self.space_card, self.plant_card, self.backup_card, self.integrity_card):
            card.reload_status()
