"""Training of a tone's judge by any method, on the takes without ambient noise."""

from dataclasses import replace

import numpy as np

from station.common.errors import StationError
from station.common.parallel import ProgressCallback
from station.domain.recipe import JudgeSettings
from station.domain.stimuli import Tone
from station.judge.core.feature_maps import FeatureMaps
from station.judge.core.labelled_takes import MIN_GOOD_UNITS, LabelledTakes
from station.judge.core.model import Method
from station.judge.core.options import TrainingOptions
from station.judge.core.results import FitResult, pack_arrays
from station.judge.limits import fit_limit_judge
from station.judge.paper import fit_paper_judge
from station.judge.tone.network import fit_network_judge
from station.judge.tone.reference import ToneReference

FIT_FUNCTIONS = {Method.NETWORK: fit_network_judge, Method.PAPER: fit_paper_judge, Method.LIMITS: fit_limit_judge}


def fit_tone_judge(
    takes: LabelledTakes, tone: Tone, costs: JudgeSettings, options: TrainingOptions, on_progress: ProgressCallback
) -> FitResult:
    reference = ToneReference.fit(takes.sample_good_takes(), tone, takes.calibration_db)

    def is_take_clean(maps: FeatureMaps) -> bool:
        denoised = reference.subtract_noise(maps, tone, takes.calibration_db)
        return denoised is None or not reference.is_raised_by_noise(maps, denoised, takes.calibration_db)

    is_clean = np.array([is_take_clean(maps) for maps in takes.feature_maps])
    if (clean_count := takes.count_units(is_clean & ~takes.is_bad)) < MIN_GOOD_UNITS / 2:
        raise StationError(
            t"Only {clean_count} good units were measured without ambient noise. "
            t"Close the test enclosure, and record again."
        )
    clean_takes = takes.select_takes(is_clean)
    result = FIT_FUNCTIONS[options.method](clean_takes, tone, costs, options, on_progress)
    held_out_logits = np.full(is_clean.size, np.nan)
    held_out_logits[is_clean] = result.held_out_logits
    clean_reference = ToneReference.fit(clean_takes.sample_good_takes(), tone, takes.calibration_db)
    return replace(
        result, arrays={**result.arrays, **pack_arrays("tone", clean_reference)}, held_out_logits=held_out_logits
    )
