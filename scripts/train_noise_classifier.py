"""Train the built-in noise classifier. Run this again after a change to the simulated ambient noise."""

from station.sound_classification.examples import ExampleSet
from station.sound_classification.model import train_sound_model
from station.sound_classification.model_file import write_model
from station.sound_classification.noise.classifier import BUILTIN_CLASSIFIER_PATH
from station.sound_classification.noise.excerpt import RATE_HZ
from station.sound_classification.noise.simulated_examples import BUILTIN_CLASSES, simulate_examples
from station.sound_classification.presets import DEFAULT_PRESET, PRESETS
from station.sound_classification.texture import get_texture_feature_names

if __name__ == "__main__":
    write_model(
        BUILTIN_CLASSIFIER_PATH,
        train_sound_model(
            ExampleSet(simulate_examples(), BUILTIN_CLASSES, get_texture_feature_names(), RATE_HZ),
            PRESETS[DEFAULT_PRESET],
        ),
    )
