"""From fixes as logged to smooth positions at even times."""

import numpy as np
from scipy import sparse
from scipy.linalg import solveh_banded
from scipy.ndimage import median_filter

from ..geodesy import interpolate, step_lengths
from .fixes import Fixes

STEP_S = 0.2
_FASTEST_M_S = 70
# How abruptly a driver's acceleration changes: the spectral density of jerk, in m2/s5.
_JERK_DENSITY = 3.0


def in_order(fixes: Fixes) -> Fixes:
    """Sorted by time, without the 0, 0 of a receiver that has no fix, and one fix per time."""
    real = np.abs(fixes.lonlat).sum(axis=1) > 1e-6
    time_s, first, which, counts = np.unique(
        fixes.time_s[real], return_index=True, return_inverse=True, return_counts=True
    )
    lonlat = fixes.lonlat[real]
    if len(time_s) < 2 or np.median(counts) < 2:
        return Fixes(time_s, lonlat[first])
    # A fast logger that writes whole seconds: spread each second's fixes across it.
    order = np.argsort(which, kind="stable")
    which, lonlat = which[order], lonlat[order]
    new = np.append(True, (np.diff(lonlat, axis=0) != 0).any(axis=1) | (np.diff(which) > 0))
    which, lonlat = which[new], lonlat[new]
    rank = np.arange(len(which)) - np.searchsorted(which, which)
    tick_s = min(1.0, float(np.diff(time_s).min()))
    return Fixes(time_s[which] + tick_s * rank / np.bincount(which)[which], lonlat)


def reachable(time_s: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """Which fixes a car could have driven through."""
    jumps = step_lengths(xy) > _FASTEST_M_S * np.diff(time_s) + 10
    piece = np.append(0, np.cumsum(jumps))
    sizes = np.bincount(piece)
    starts = np.append(0, np.cumsum(sizes))
    keep = np.ones(len(sizes), bool)
    main = int(sizes.argmax())
    for way, pieces in ((1, range(main + 1, len(sizes))), (-1, range(main - 1, -1, -1))):
        trusted = starts[main + 1] - 1 if way > 0 else starts[main]
        for index in pieces:
            near, far = (starts[index], starts[index + 1] - 1)[::way]
            reach_m = _FASTEST_M_S * abs(time_s[near] - time_s[trusted]) + 10
            keep[index] = np.hypot(*(xy[near] - xy[trusted])) <= reach_m or sizes[index] > 60
            if keep[index]:
                trusted = far
    return keep[piece]


def _strays(time_s: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """How far each inner fix lies from the cubic through its neighbours, in noise units."""
    around = np.arange(2, len(time_s) - 2)[:, None] + np.array([-2, -1, 1, 2])
    offsets = time_s[around] - time_s[2:-2, None]
    weights = np.ones_like(offsets)
    for i in range(4):
        for j in set(range(4)) - {i}:
            weights[:, i] *= offsets[:, j] / (offsets[:, j] - offsets[:, i])
    misses = xy[2:-2] - (weights[..., None] * xy[around]).sum(axis=1)
    return np.hypot(*misses.T) / np.sqrt(1 + (weights**2).sum(axis=1))


def jitter_m(time_s: np.ndarray, xy: np.ndarray) -> float:
    """The standard deviation of the fixes' noise along each axis."""
    if len(time_s) < 8:
        return 1.0
    every = max(1, round(1 / np.median(np.diff(time_s))))
    every = min(every, len(time_s) // 8)
    return float(np.clip(np.median(_strays(time_s[::every], xy[::every])) / 1.18, 0.05, 10))


def smooth(time_s: np.ndarray, xy: np.ndarray, noise_m: float) -> tuple[np.ndarray, np.ndarray]:
    """The path of least jerk that explains the fixes, at even times. Outliers lose their weight."""
    count = max(4, round((time_s[-1] - time_s[0]) / STEP_S) + 1)
    grid = np.linspace(time_s[0], time_s[-1], count)
    if len(time_s) < 4 or time_s[-1] - time_s[0] < 1:
        return grid, interpolate(grid, time_s, xy)
    step_s = grid[1] - grid[0]
    place = (time_s - grid[0]) / step_s
    cell = np.minimum(place.astype(int), count - 2)
    shares = np.column_stack([cell + 1 - place, place - cell]).ravel()
    rows, columns = np.repeat(np.arange(len(cell)), 2), np.column_stack([cell, cell + 1]).ravel()
    read = sparse.csr_matrix((shares, (rows, columns)), (len(cell), count))
    jerk = sparse.diags([-1.0, 3.0, -3.0, 1.0], [0, 1, 2, 3], (count - 3, count))
    stiffness = (jerk.T @ jerk) * noise_m**2 / (_JERK_DENSITY * step_s**5)
    # Fixes closer than a second share their errors, so together they count as one.
    trust = np.full(len(cell), min(1.0, float(np.median(np.diff(time_s)))))
    straight = interpolate(grid, time_s, xy)
    local = np.column_stack([median_filter(axis, 5, mode="nearest") for axis in xy.T])
    weights = trust * np.where(np.hypot(*(xy - local).T) > 8 + 4 * noise_m, 0.01, 1)
    for _ in range(4):
        weighted = read.T @ sparse.diags(weights)
        system = weighted @ read + stiffness + 1e-8 * sparse.identity(count)
        bands = np.array([np.pad(system.diagonal(k), (k, 0)) for k in (3, 2, 1, 0)])
        path = straight + solveh_banded(
            bands, weighted @ (xy - read @ straight) - stiffness @ straight
        )
        misses = np.hypot(*(read @ path - xy).T) / (3 * noise_m + 1)
        weights = trust / (1 + misses**4) + 1e-6
    return grid, path
