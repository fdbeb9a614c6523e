"""Kill the demo at random moments, and check that it still ends as an unbroken run does.

    python benchmarks/kill.py --kills 20

One run is killed again and again as it advances, so that the kills spread over all its steps.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd

from gozero.files import file_digest


def command(folder: Path) -> list[str]:
    return [sys.executable, "-m", "gozero", "demo", "--cores", "2", "--directory", str(folder)]


def complete(folder: Path, *options: str) -> None:
    result = subprocess.run([*command(folder), *options], capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"The run failed:\n{result.stderr[-5000:]}")


def finished_jobs(folder: Path) -> list[Path]:
    return list((folder / "logs" / "benchmarks").rglob("*.tsv"))


def started_jobs(folder: Path) -> set[tuple[Path, int]]:
    """Each job's log, with a stamp that changes when the job starts again."""
    started = set()
    for path in (folder / "logs").rglob("*.log"):
        with suppress(FileNotFoundError):
            started.add((path, path.stat().st_mtime_ns))
    return started


def kill_after(folder: Path, jobs: int, delay: float) -> bool:
    """Kill `delay` seconds after `jobs` jobs are done and another is under way, if one ever is."""
    log, earlier = folder.with_suffix(".log"), started_jobs(folder)
    with log.open("w") as stream:
        # A killed job cannot remove its scratch files.
        environment = os.environ | {"TMPDIR": str(folder.parent)}
        run = subprocess.Popen(
            command(folder), stdout=stream, stderr=stream, env=environment, start_new_session=True
        )
    try:
        while run.poll() is None and (
            len(finished_jobs(folder)) < jobs or started_jobs(folder) <= earlier
        ):
            time.sleep(0.1)
        if run.wait(delay):
            sys.exit(f"The run failed:\n{log.read_text()[-5000:]}")
        return False
    except subprocess.TimeoutExpired:
        return True
    finally:
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()


def results(folder: Path) -> dict[str, str]:
    """Every file under results/, with its hash unless it records how long a step took."""
    timed = ("report.html", ".history.parquet")
    return {
        str(path.relative_to(folder)): "" if path.name.endswith(timed) else file_digest(path)
        for path in (folder / "results").rglob("*")
        if path.is_file()
    }


def trial(folder: Path, reference: Path, kills: int, rng: random.Random) -> int:
    """Take one run to its end through at most `kills` kills, and return their number."""
    in_order = sorted(finished_jobs(reference), key=lambda path: path.stat().st_mtime)
    seconds = [pd.read_csv(path, sep="\t")["s"][0] for path in in_order]
    moments = range(len(seconds) - 1)
    done = 0
    for jobs in sorted(rng.sample(moments, min(kills, len(moments)))):
        if kill_after(folder, jobs, rng.uniform(0, seconds[jobs])):
            done += 1
            print(f"Killed with {len(finished_jobs(folder))} of {len(seconds)} jobs done.")
            complete(folder, "--unlock")
    complete(folder)
    if different := results(folder).items() ^ results(reference).items():
        sys.exit(f"These files differ from an unbroken run's: {sorted(dict(different))}")
    return done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reference", type=Path, help="a finished `gozero demo --cores 2`")
    arguments = parser.parse_args()
    rng, done = random.Random(arguments.seed), 0
    with tempfile.TemporaryDirectory(prefix="gozero-kill-") as scratch:
        reference = arguments.reference or Path(scratch, "unbroken")
        if not arguments.reference:
            complete(reference)
        while done < arguments.kills:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            done += trial(folder, reference, arguments.kills - done, rng)
    print(f"After {done} kills, the results are those of an unbroken run.")


if __name__ == "__main__":
    main()
