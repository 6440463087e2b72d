"""The form that selects a classification preset and overrides its settings."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from station.sound_classification.presets import (
    DEFAULT_PRESET,
    PRESETS,
    ClassificationMethod,
    FeatureSet,
    Learner,
    Ranking,
)
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.basic import Text
from ui.widgets.choice import Choice


class MethodForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.preset, self.features = Choice(translate("Preset")), Choice(translate("Features"))
        self.ranking, self.classifier = Choice(translate("Ranking")), Choice(translate("Classifier"))
        self.vmd = QCheckBox(translate("Denoise with VMD"))
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(px(8))
        for choice, options in self._get_options().items():
            choice.set_options(((str(value), text) for value, text in options.items()), DEFAULT_PRESET)
            form.addRow(Text(choice.placeholderText(), "muted"), choice)
        form.addRow(Text(), self.vmd)
        self.preset.selected.connect(self.apply_preset)
        self.apply_preset(DEFAULT_PRESET)

    @property
    def method(self) -> ClassificationMethod:
        return replace(
            PRESETS[self.preset.currentData()],
            features=FeatureSet(self.features.currentData()),
            ranking=Ranking(self.ranking.currentData()),
            learner=Learner(self.classifier.currentData()),
            vmd=self.vmd.isChecked(),
        )

    def apply_preset(self, name: str) -> None:
        method = PRESETS[name]
        self.preset.select_value(name)
        self.features.select_value(str(method.features))
        self.ranking.select_value(str(method.ranking))
        self.classifier.select_value(str(method.learner))
        self.vmd.setChecked(method.vmd)

    def _get_options(self) -> dict[Choice, dict[str, str]]:
        return {
            self.preset: {
                DEFAULT_PRESET: translate("Buzzline default"),
                "fusion": translate("Fused cepstra (Deng)"),
                "momentum": translate("Momentum BP (Cui)"),
                "cnn": translate("CNN (Qu)"),
            },
            self.features: {
                FeatureSet.TEXTURE: translate("Timbre, tonality and modulation"),
                FeatureSet.MFCC: translate("MFCC with deltas"),
                FeatureSet.LPCC: translate("LPCC"),
                FeatureSet.FUSED: translate("MFCC and LPCC"),
                FeatureSet.CEPSTRA: translate("24 MFCCs per frame"),
                FeatureSet.MAP: translate("MFCC map"),
            },
            self.ranking: {
                Ranking.NONE: translate("None"),
                Ranking.FISHER: translate("Fisher ratio"),
                Ranking.RELIEFF: translate("ReliefF"),
            },
            self.classifier: {
                Learner.KERNEL: translate("Kernel ridge"),
                Learner.CONJUGATE_GRADIENT: translate("BP, conjugate gradient"),
                Learner.MOMENTUM: translate("BP, momentum"),
                Learner.CNN: translate("CNN"),
            },
        }
