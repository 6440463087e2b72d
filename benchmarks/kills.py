"""Kill a testing station at random moments, then check that every unit it reported is stored.

python benchmarks/kills.py [--kills 200] [--seed 1]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time

import h5py

BUZZLINE = [sys.executable, "-m", "ui.cli"]
STARTUP_KILL_FRACTION = 0.2  # kills before the first verdict, while the store is opened and reconciled


def run_until_killed(store: str, kill_index: int, wait_s: float, *, from_start: bool) -> list[dict[str, str]]:
    arguments = ["test", "phone", "--device", "simulated", "--serial", f"K{kill_index:03}-00001", "--count", "99999"]
    with subprocess.Popen(
        [*BUZZLINE, *arguments, "--store", store, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        first_line = "" if from_start else process.stdout.readline()
        time.sleep(wait_s)
        if process.poll() is not None or not (from_start or first_line):
            sys.exit(f"The station failed to restart before kill {kill_index}:\n{process.stderr.read()}")
        process.kill()
        lines = (first_line + process.stdout.read()).splitlines(keepends=True)
    return [json.loads(line) for line in lines if line.endswith("\n")]


def is_intact(unit: dict[str, str]) -> bool:
    try:
        with h5py.File(unit["path"]) as file:
            matches = (file.attrs["serial"], file.attrs["verdict"]) == (unit["serial"], unit["verdict"])
            return bool(matches and file["audio/microphone"][()].any())
    except OSError:
        return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    announced = []
    with tempfile.TemporaryDirectory() as store:
        for kill_index in range(options.kills):
            from_start = rng.random() < STARTUP_KILL_FRACTION
            wait_s = rng.uniform(0.4, 1.4) if from_start else rng.uniform(0, 0.15)
            announced += run_until_killed(store, kill_index, wait_s, from_start=from_start)
        units = subprocess.run([*BUZZLINE, "units", "--store", store, "--json"], capture_output=True, check=True)
        listed_paths = {json.loads(line)["path"] for line in units.stdout.splitlines()}
        lost_count = sum(unit["path"] not in listed_paths or not is_intact(unit) for unit in announced)
        verified = subprocess.run([*BUZZLINE, "verify", "--store", store], stdout=sys.stderr).returncode == 0
    summary = {"kills": options.kills, "announced": len(announced), "stored": len(listed_paths), "lost": lost_count}
    print(json.dumps(summary | {"verify_clean": verified}))
    return 0 if announced and verified and not lost_count else 1


if __name__ == "__main__":
    sys.exit(main())
