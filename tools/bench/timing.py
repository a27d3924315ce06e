"""The time and peak memory of whole processes."""

import os
import subprocess
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from ..qgis_process import QgisProcess

Starter = Callable[[], subprocess.Popen]


def command(*words: Any) -> Starter:
    return lambda: subprocess.Popen(
        list(map(str, words)), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def algorithm(qgis: QgisProcess, name: str, **parameters: Any) -> Starter:
    return lambda: qgis.launch(name, parameters)


def _once(start: Starter) -> tuple[float, float]:
    began, process = time.perf_counter(), start()
    said = [pipe.read() for pipe in (process.stdout, process.stderr) if pipe]
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(said)
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def measure(*starters: Starter, runs: int = 3) -> list[tuple[float, float]]:
    """Median seconds and most megabytes of each, taking turns so that drift is shared."""
    rounds = [[_once(start) for start in starters] for _ in range(runs)]
    return [
        (median(s for s, _ in own), max(mb for _, mb in own)) for own in zip(*rounds, strict=True)
    ]
