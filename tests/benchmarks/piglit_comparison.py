#!/usr/bin/env python3
"""Runs piglit's program tests with its own runner and with `hattest run`, each from a cold cache.

Prints both times, and every file on which the verdicts differ.

    tests/benchmarks/piglit_comparison.py --hattest build/bin/hattest --sample 40
"""

import argparse
import json
import os
import random
import re
import resource
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

LIBRARIES = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH"))
FOLDERS = ("tests/cl/program", "generated_tests/cl")
DEADLINE_SECONDS = 300


@dataclass(frozen=True)
class Verdict:
    status: str
    seconds: float
    message: str = ""


@dataclass(frozen=True)
class Side:
    verdicts: dict[str, Verdict]
    wall_seconds: float
    cpu_seconds: float


def find_files(piglit: Path, sample: int | None, seed: int) -> list[str]:
    """The tests, by their paths below `piglit`."""
    paths = (path for folder in FOLDERS for path in (piglit / folder).rglob("*"))
    files = sorted(str(path.relative_to(piglit)) for path in paths if path.suffix in (".cl", ".program_test"))
    if not files:
        sys.exit(f"{piglit} holds no program tests; install Debian's piglit package, or give --piglit")
    return files if sample is None else sorted(random.Random(seed).sample(files, min(sample, len(files))))


def measure(library: str, run: Callable[[dict[str, str]], dict[str, Verdict]]) -> Side:
    """Calls `run` with an environment that has one driver and an empty cache."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "driver.icd").write_text(library + "\n")
        environment = {**os.environ, "OCL_ICD_VENDORS": folder + "/", "POCL_CACHE_DIR": folder + "/cache"}
        environment.pop("OCL_ICD_FILENAMES", None)
        wall, cpu = time.monotonic(), cpu_seconds()
        verdicts = run(environment)
        return Side(verdicts, time.monotonic() - wall, cpu_seconds() - cpu)


def run_piglit(piglit: Path, files: list[str], jobs: int, environment: dict[str, str]) -> dict[str, Verdict]:
    def run_one(file: str) -> Verdict:
        start = time.monotonic()
        try:
            output = subprocess.run(
                [piglit / "bin/cl-program-tester", file],
                cwd=piglit,
                env=environment,
                capture_output=True,
                timeout=DEADLINE_SECONDS,
            ).stdout
        except subprocess.TimeoutExpired:
            return Verdict("timeout", DEADLINE_SECONDS)
        result = re.search(rb'PIGLIT: \{"result": "(\w+)"', output)
        return Verdict(result[1].decode() if result else "crash", time.monotonic() - start)

    with ThreadPoolExecutor(jobs) as pool:
        return dict(zip(files, pool.map(run_one, files)))


def run_hattest(
    hattest: Path, piglit: Path, files: list[str], environment: dict[str, str]
) -> dict[str, Verdict]:
    command = [str(hattest), "run", "--json", "--seed", "1", "-p", "0", "-d", "0", *files]
    process = subprocess.run(command, cwd=piglit, env=environment, stdout=subprocess.PIPE, text=True)
    if process.returncode not in (0, 1):
        sys.exit(f"hattest exited with {process.returncode}")
    tests = json.loads(process.stdout)["platforms"][0]["devices"][0]["tests"]
    return {t["file"]: Verdict(t["status"], t["seconds"], t["message"]) for t in tests if "file" in t}


def print_comparison(theirs: Side, ours: Side) -> None:
    for name, side in (("piglit", theirs), ("hattest", ours)):
        counts = Counter(verdict.status for verdict in side.verdicts.values())
        statuses = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        print(f"{name:8} {side.wall_seconds:7.1f} s, {side.cpu_seconds:7.1f} CPU-s   {statuses}")
    file_by_file = sum(verdict.seconds for verdict in theirs.verdicts.values())
    print(
        f"hattest takes {ours.wall_seconds / file_by_file:.1%} of the {file_by_file:.1f} s that piglit's "
        f"files add up to, and {ours.cpu_seconds / theirs.cpu_seconds:.1%} of its CPU time."
    )
    differing = [
        file for file, their in theirs.verdicts.items() if their.status != ours.verdicts[file].status
    ]
    print(f"The verdicts differ on {len(differing)} of {len(theirs.verdicts)} files.")
    for file in differing:
        our = ours.verdicts[file]
        print(f"{file}: piglit {theirs.verdicts[file].status}, hattest {our.status}")
        print("    " + our.message.partition("\n")[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hattest", type=Path, required=True)
    parser.add_argument("--piglit", type=Path, default=LIBRARIES / "piglit", help="piglit's installed folder")
    parser.add_argument("--library", default="libpocl.so.2", help="the driver (default: %(default)s)")
    parser.add_argument("--sample", type=int, help="only this many files, drawn at random")
    parser.add_argument("--seed", type=int, default=1, help="of that draw")
    parser.add_argument("--jobs", type=int, default=1, help="how many of piglit's runners at once")
    options = parser.parse_args()
    piglit, hattest = options.piglit.resolve(), options.hattest.resolve()
    files = find_files(piglit, options.sample, options.seed)
    ours = measure(options.library, lambda environment: run_hattest(hattest, piglit, files, environment))
    theirs = measure(
        options.library, lambda environment: run_piglit(piglit, files, options.jobs, environment)
    )
    print_comparison(theirs, ours)


if __name__ == "__main__":
    main()
