"""The time and peak memory of whole processes."""

import re
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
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
    # The kernel's own peak for a child includes its parent's memory, so it is read as it runs.
    status, peak_kb, said = Path(f"/proc/{process.pid}/status"), 0, None
    while said is None:
        peak_kb = max([peak_kb, *map(int, re.findall(r"VmHWM:\s*(\d+)", status.read_text()))])
        with suppress(subprocess.TimeoutExpired):
            said = process.communicate(timeout=0.1)
    if process.returncode:
        raise RuntimeError(said)
    return time.perf_counter() - began, peak_kb / 1024


def measure(*starters: Starter, runs: int = 3) -> list[tuple[float, float]]:
    """Median seconds and most megabytes of each, taking turns so that drift is shared."""
    rounds = [[_once(start) for start in starters] for _ in range(runs)]
    return [
        (median(s for s, _ in own), max(mb for _, mb in own)) for own in zip(*rounds, strict=True)
    ]
