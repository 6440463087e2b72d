"""A judge version's error rates, with the details of each step of a sequence."""

from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from station.store.judge_file import StoredJudge
from station.training.version_summary import describe_steps, summarise_version
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.basic import make_column
from ui.widgets.page_components import JudgeSummary


class VersionSummary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rates, self.step_details = JudgeSummary(), QPlainTextEdit(readOnly=True)
        self.step_details.setAccessibleName(translate("Steps"))
        self.step_details.setFrameShape(QFrame.Shape.NoFrame)
        self.step_details.setObjectName("stepDetails")
        self.step_details.document().setDocumentMargin(0)
        self.step_details.setFixedHeight(px(130))  # more steps scroll
        self.step_details.hide()
        self.setLayout(make_column(self.rates, self.step_details, gap=8))

    def show_version(self, stored: StoredJudge) -> None:
        self.rates.show_summary(summarise_version(stored))
        text = "\n".join(map(translate, describe_steps(stored)))
        self.step_details.setVisible(bool(text))
        if text != self.step_details.toPlainText():  # a periodic refresh must keep the scroll position
            self.step_details.setPlainText(text)
