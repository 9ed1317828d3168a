"""Running programs from a cold kernel cache, and reading their figures."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# Where drivers keep compiled kernels. Switching a cache off instead would slow NVIDIA's contexts tenfold.
CACHE_VARIABLES = (
    "XDG_CACHE_HOME",
    "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "MESA_SHADER_CACHE_DIR",
    "NEO_CACHE_DIR",
)


class RunFailed(Exception):
    pass


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int  # Of the largest process among it and those that it waited for.
    output: str


class Programs:
    """Those of a build, and then those on the PATH."""

    def __init__(self, build: Path) -> None:
        self.path = os.pathsep.join([str(build / "bin"), str(build / "peers"), os.environ["PATH"]])

    def run(self, name: str, *arguments: str) -> Run:
        program = shutil.which(name, path=self.path)
        if not program:
            raise RunFailed(f"{name} is neither built nor installed")
        print("running", name, *arguments, file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            out, err = Path(folder, "out"), Path(folder, "err")
            environment = {**os.environ, **dict.fromkeys(CACHE_VARIABLES, folder)}
            with out.open("w") as stdout, err.open("w") as stderr:
                start = time.perf_counter()
                process = subprocess.Popen(
                    [program, *arguments], stdout=stdout, stderr=stderr, env=environment
                )
                _, status, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output = out.read_text(errors="replace")
            # A test that failed has no figures, and the others' still stand.
            if process.returncode != 0 and (name, process.returncode) != ("hattest", 1):
                last = (err.read_text(errors="replace") or output).strip()[-400:]
                raise RunFailed(f"{name} exited with {process.returncode}: {last}")
        return Run(seconds, usage.ru_maxrss * 1024, output)

    def median_run(self, repeats: int, *command: str) -> Run:
        """The run of median time, with the highest peak of any."""
        runs = sorted((self.run(*command) for _ in range(repeats)), key=lambda run: run.seconds)
        middle = runs[repeats // 2]
        return Run(middle.seconds, max(run.peak_bytes for run in runs), middle.output)


@dataclass(frozen=True)
class Figure:
    value: float
    seconds: float
    size: str


@dataclass(frozen=True)
class Figures:
    """One device's measurements, by test and case."""

    device: str
    is_cpu: bool
    cases: dict[tuple[str, str], Figure]
    failures: list[str]

    def value(self, test: str, case: str) -> float | None:
        figure = self.cases.get((test, case))
        return figure.value if figure else None

    def milliseconds(self, test: str, case: str, size: str = "") -> float | None:
        """Nothing unless the figure's size starts with `size`."""
        figure = self.cases.get((test, case))
        return figure.seconds * 1e3 if figure and figure.size.startswith(size) else None


def our_figures(run: Run) -> Figures:
    platforms = json.loads(run.output)["platforms"]
    (device,) = (device for platform in platforms for device in platform["devices"] if "tests" in device)
    cases = {
        (test["id"], figure["case"]): Figure(figure["value"], figure["seconds"], figure["size"])
        for test in device["tests"]
        for figure in test.get("measurements", [])
    }
    failures = [
        f"{test['id']}: {test['message']}"
        for test in device["tests"]
        if test["status"] not in ("pass", "skip")
    ]
    return Figures(device["name"], "GPU" not in str(device["properties"]["CL_DEVICE_TYPE"]), cases, failures)


def clpeak_figures(run: Run) -> dict[str, float]:
    """The best figure under each heading, over its vector widths, and each named line's own."""
    figures: dict[str, float] = {}
    heading = ""
    for line in run.output.splitlines():
        if match := re.fullmatch(r"\s*(\S[^:]*?) \([A-Z]+\)\s*", line):
            heading = match[1]
        elif match := re.fullmatch(r"\s*(\S[^:]*?)\s*: ([\d.]+)\s*", line):
            for name in (heading, match[1].removesuffix(" non-blocking")):
                figures[name] = max(figures.get(name, 0), float(match[2]))
    return figures


def library_seconds(run: Run) -> dict[int, float]:
    """What a peer_* runner printed, among whatever its driver did."""
    records = (json.loads(line) for line in run.output.splitlines() if line.startswith('{"size"'))
    return {record["size"]: record["seconds"] for record in records}
