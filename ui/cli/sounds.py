"""The `sounds` commands: train, evaluate and apply a sound classifier."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from station.common.errors import StationError
from station.common.keys import from_dict, to_dict
from station.sound_classification.presets import PRESETS, ClassificationMethod, FeatureSet, Learner, Ranking
from ui.cli import noises
from ui.cli.common.options import AsJson, IgnoredStore, create_group, parse_path
from ui.cli.common.output import EXIT_ERROR, EXIT_SUCCESS, print_message, print_messages, print_output, track_progress

if TYPE_CHECKING:
    from station.sound_classification.evaluation import Evaluation

MAX_LISTED_WEIGHTS, MAX_LISTED_ERRORS = 12, 10

Source = Annotated[
    Path,
    typer.Argument(metavar="DIR", parser=parse_path, help="One subdirectory of clips per class, or a feature table."),
]
Preset = Annotated[
    Literal["default", "fusion", "momentum", "cnn"],
    typer.Option("--preset", help="The default, Deng's VMD and fused cepstra, Cui's momentum BP, or Qu's CNN."),
]
FeaturesOverride = Annotated[FeatureSet | None, typer.Option("--features", help="Overrides the preset, for clips.")]
RankingOverride = Annotated[Ranking | None, typer.Option("--ranking", help="Overrides the preset.")]
LearnerOverride = Annotated[
    Learner | None, typer.Option("--learner", help="Overrides the preset. cg and momentum train BP.")
]
VmdOverride = Annotated[
    bool | None, typer.Option("--vmd/--no-vmd", help="Reconstruct clips from their main VMD modes.")
]
HiddenSizeOverride = Annotated[
    int | None, typer.Option("--hidden", min=0, max=200, help="The BP network's hidden neurons; 0 searches.")
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
LabelColumn = Annotated[
    str | None, typer.Option("--label", metavar="COLUMN", help="A table's column of classes, by heading or number.")
]

app = create_group("Train and apply sound classifiers, on clips or tables.")
app.add_typer(noises.app, name="noise")


@app.command("train")
def train_sound_model(
    source: Source,
    output_path: Annotated[Path, typer.Option("--out", metavar="MODEL", parser=parse_path, help="The model's file.")],
    preset: Preset = "default",
    features: FeaturesOverride = None,
    ranking: RankingOverride = None,
    learner: LearnerOverride = None,
    vmd: VmdOverride = None,
    hidden_size: HiddenSizeOverride = None,
    seed: Seed = 0,
    label_column: LabelColumn = None,
    store_directory: IgnoredStore = None,
    as_json: AsJson = False,
) -> None:
    """Train on all examples, and save the model."""
    from station.sound_classification.workflows import train_and_save

    method = _build_method(preset, features, ranking, learner, vmd, hidden_size, seed)
    with track_progress("Training") as on_progress:
        examples = train_and_save(source, output_path, method, label_column, on_progress)
    print_messages(examples.notes)
    counts = dict(sorted(Counter(item.label for item in examples.items).items()))
    values = {"model": str(output_path), "classes": examples.classes, "counts": counts, "method": to_dict(method)}
    text = f"Trained on {', '.join(f'{name} ({count})' for name, count in counts.items())}, and saved {output_path}."
    text += "\n'buzzline sounds evaluate' estimates its accuracy."
    print_output(as_json, values | {"sample_rate_hz": examples.rate_hz, "notes": examples.notes}, text)


@app.command("evaluate")
def evaluate_sound_model(
    source: Source,
    model_path: Annotated[
        Path | None, typer.Option("--model", parser=parse_path, metavar="FILE", help="Test this model.")
    ] = None,
    fold_count: Annotated[
        int, typer.Option("--folds", min=2, max=100, help="Ignored if the examples define folds.")
    ] = 5,
    preset: Preset = "default",
    features: FeaturesOverride = None,
    ranking: RankingOverride = None,
    learner: LearnerOverride = None,
    vmd: VmdOverride = None,
    hidden_size: HiddenSizeOverride = None,
    seed: Seed = 0,
    label_column: LabelColumn = None,
    store_directory: IgnoredStore = None,
    as_json: AsJson = False,
) -> None:
    """Cross-validate a method, or test a saved model. A source recording is never split across folds."""
    from station.sound_classification.model_file import read_model
    from station.sound_classification.workflows import evaluate_method, evaluate_model

    method = _build_method(preset, features, ranking, learner, vmd, hidden_size, seed)
    if model_path and method != PRESETS["default"]:
        raise StationError("A saved model has its own method. Omit --model or the method options.")
    with track_progress("Evaluating") as on_progress:
        evaluation = (
            evaluate_model(read_model(model_path), source, label_column, on_progress)
            if model_path
            else evaluate_method(source, method, fold_count, label_column, on_progress)
        )
    print_messages(evaluation.notes)
    print_output(as_json, evaluation.to_json(), _format_evaluation(evaluation))


@app.command("classify")
def classify_sounds(
    model_path: Annotated[
        Path, typer.Argument(parser=parse_path, metavar="MODEL", help="From 'buzzline sounds train'.")
    ],
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Clips, directories, or feature tables.")],
    store_directory: IgnoredStore = None,
    as_json: AsJson = False,
) -> None:
    """Classify each clip, or each row of a table."""
    from station.sound_classification.model_file import read_model
    from station.sound_classification.workflows import classify_files

    has_errors = False
    with track_progress("Classifying") as on_progress:
        for name, prediction in classify_files(read_model(model_path), files, on_progress):
            if isinstance(prediction, StationError):
                print_message(f"Error: {prediction}")
                has_errors = True
                continue
            values = {
                "file": name,
                "class": prediction.class_name,
                "confidence": prediction.confidence,
                "sure": prediction.is_confident,
            }
            class_text = (
                f"{prediction.class_name}{'' if prediction.is_confident else '?'}"
                if prediction.class_name
                else "(silent)"
            )
            confidence_text = f"{prediction.confidence:.0%}" if prediction.confidence else ""
            print_output(
                as_json,
                values | {"chances": prediction.probabilities},
                f"{class_text:<20} {confidence_text:>4}  {name}",
            )
    raise typer.Exit(EXIT_ERROR if has_errors else EXIT_SUCCESS)


def _build_method(
    preset: str,
    features: FeatureSet | None,
    ranking: Ranking | None,
    learner: Learner | None,
    vmd: bool | None,
    hidden_size: int | None,
    seed: int,
) -> ClassificationMethod:
    """Return the method of `preset`, overridden by every other argument that is not None."""
    overrides = {
        "features": features,
        "ranking": ranking,
        "learner": learner,
        "vmd": vmd,
        "hidden": hidden_size,
        "seed": seed,
    }
    return from_dict(
        ClassificationMethod,
        to_dict(PRESETS[preset]) | {name: value for name, value in overrides.items() if value is not None},
    )


def _format_evaluation(evaluation: Evaluation) -> str:
    width = max(map(len, evaluation.classes)) + 4
    lines = [
        f"Accuracy: {evaluation.accuracy}.",
        f"Source recordings: {evaluation.sources}. Folds: {evaluation.folds}.",
        "",
    ]
    lines.append(f"{'Predicted':>{max(width, 9)}}" + "".join(f"{n:>6}" for n in range(1, len(evaluation.classes) + 1)))
    for number, (name, counts) in enumerate(zip(evaluation.classes, evaluation.confusion, strict=True), 1):
        lines.append(f"{f'{number:>2} {name}':<{max(width, 9)}}" + "".join(f"{count or '.':>6}" for count in counts))
    lines += ["", "Highest-weighted features:"]
    lines += [f"{weight:>10.3f}  {name}" for name, weight in list(evaluation.weights.items())[:MAX_LISTED_WEIGHTS]]
    if evaluation.misclassifications:
        lines += [
            "",
            "Errors:"
            if len(evaluation.misclassifications) <= MAX_LISTED_ERRORS
            else "The first errors (--json has all):",
        ]
        lines += [
            f"  {error.name}: {error.label}, predicted {error.predicted_class}"
            for error in evaluation.misclassifications[:MAX_LISTED_ERRORS]
        ]
    return "\n".join(lines)
