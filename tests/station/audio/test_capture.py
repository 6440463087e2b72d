import numpy as np

from station.audio.card.capture import CaptureJob
from station.audio.card.timing import CallbackRecord

RATE_HZ, BLOCK_SIZE = 48_000, 480


def test_unflagged_lost_frames_mark_the_affected_block_and_not_later_ones():
    job = CaptureJob(1, RATE_HZ, 1, list)
    for index in range(200):
        time_s = index * BLOCK_SIZE / RATE_HZ + 0.02 * (index >= 50)
        record = CallbackRecord(time_s, (index + 1) * BLOCK_SIZE)
        job.add_buffer(np.full((BLOCK_SIZE, 2), index, np.float32), record, is_flagged=False)
    blocks = list(job.read_blocks())
    assert np.array_equal(np.concatenate([block for block, _ in blocks])[:, 0], np.repeat(range(200), BLOCK_SIZE))
    assert [block[0, 0] for block, glitched in blocks if glitched] == [50]
