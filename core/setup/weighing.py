"""The lens and the height that best fit all that is known, and what it was that decided each.

The pictures give the horizon, and with the GPS's speed the product of height and focal length.
Only turns tell those two apart. Failing turns, the lane's width does, and then what is usual.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..scanning.camera import Camera
from .motion.measured import Measured
from .motion.optics import bend_of, same_horizon, with_fov, with_lens

FITTED = ("pitch_deg", "height_m", "fov_deg")
# Lanes are from 3 to 3.7 m wide nearly everywhere.
_USUAL_LANE_M = Measured(value=3.5, doubt=0.1)
_USUAL_HEIGHT_M = Measured(value=Camera.height_m, doubt=0.25)
# Lenses that keep lines straight are mostly phones', and those that bend them are wider.
_USUAL_FOVS_DEG, _USUAL_FOV_DOUBT = (Camera.fov_deg, 95), 0.22
_USUAL_PITCH_DEG, _USUAL_PITCH_DOUBT_DEG = Camera.pitch_deg, 20
# A bend runs from 0 to 1: where a lens counts as straight and as bent, and the doubt of a guess.
_STRAIGHT_AND_BENT, _UNKNOWN_BEND = (0.1, 0.7), 0.4
_FOVS_DEG, _HEIGHTS_M = np.arange(35.0, 151), np.arange(50, 401) / 100
# The same range of lenses, as shares of the picture's long side.
_FOCAL_LENGTHS = np.geomspace(0.27, 1.6, 130)
# A pitch is measured with a phone held against the camera, if at all.
_GIVEN_PITCH_DOUBT_DEG = 1.5
# Things three standard errors apart are at odds. Kerbs pass for lanes, so those get two.
_AT_ODDS, _LANES_AT_ODDS = 9, 4
# No fit is believed that takes a camera further than this from any usual one.
_UNHEARD_OF = 16
# A fit is at a bound if it costs this much more one step inside.
_AT_BOUND = 0.2
# The largest doubt of a value that is called estimated, as chosen on simulated drives.
_SURE = 0.08
# A pitch near zero is judged as if it were this steep, or no error would be small enough.
_LEAST_JUDGED_PITCH_DEG = 13
# A value in more doubt than this is little better than what is usual.
_HELPFUL = 0.16


@dataclass(frozen=True)
class Evidence:
    """What the footage shows, if `camera` took it. A doubt is None where it shows nothing.

    The ratios are the GPS's speed and turns over those seen.
    """

    camera: Camera
    pitch_doubt_deg: float | None = None
    bend_doubt: float | None = None
    speed_ratio: Measured | None = None
    turn_ratio: Measured | None = None
    lane_m: Measured | None = None
    wrong_track: bool = False


@dataclass(frozen=True)
class Weighed:
    """`sources` are of the FITTED settings: estimated, rough, lanes or assumed.

    `overruled` names the footage's evidence that was left out, being at odds with the rest.
    `lane_misfit` is the cost of the lane's width under the footage's own best fit.
    `recalled` is the camera of another drive that it was taken to be.
    """

    camera: Camera
    sources: dict[str, str]
    overruled: frozenset[str]
    lane_misfit: float | None
    recalled: Camera | None = None


def _on_its_side(camera: Camera) -> Camera:
    """What is usual for a lens holds for the picture's long side."""
    landscape = replace(camera, size=(max(camera.size), min(camera.size)))
    return with_lens(landscape, camera.focal_px, bend_of(camera))


def _candidates(evidence: Evidence, fixed: Mapping[str, float]) -> list[Camera]:
    """Cameras with other lenses, which would have seen the same horizon and the same bend."""
    seen = evidence.camera
    if "fov_deg" in fixed:
        lens = seen.lens if evidence.bend_doubt is not None else fixed.get("lens", seen.lens)
        lenses = [replace(seen, fov_deg=fixed["fov_deg"], lens=lens)]
    elif evidence.bend_doubt is None:
        usual = [with_fov(_on_its_side(seen), float(fov_deg)) for fov_deg in _FOVS_DEG]
        lenses = [with_lens(seen, lens.focal_px, bend_of(lens)) for lens in usual]
    else:
        focals_px = (_FOCAL_LENGTHS * max(seen.size)).tolist()
        lenses = [with_lens(seen, f, bend_of(seen) * (f / seen.focal_px) ** 2) for f in focals_px]
    if evidence.pitch_doubt_deg is None:
        return lenses
    return [same_horizon(seen, lens) for lens in lenses]


class _Grid:
    """Costs, in squared standard errors, of each lens (rows) at each height (columns)."""

    def __init__(self, evidence: Evidence, fixed: Mapping[str, float]) -> None:
        self._evidence, self._fixed = evidence, fixed
        self._cameras = _candidates(evidence, fixed)
        self._heights_m = np.array([fixed["height_m"]]) if "height_m" in fixed else _HEIGHTS_M
        facts = [
            (_on_its_side(c).fov_deg, c.pitch_deg, c.focal_px, bend_of(c)) for c in self._cameras
        ]
        self._fov_deg, self._pitch_deg, focal_px, self._bend = np.array(facts).T[..., None]
        seen = evidence.camera
        self._zoom = focal_px / seen.focal_px
        # How the road would measure across and along, beside what the seen camera made of it.
        slant = np.cos(np.radians(seen.pitch_deg)) / np.cos(np.radians(self._pitch_deg))
        self._across = self._heights_m / seen.height_m * slant
        self._along = self._across * self._zoom * slant
        self._cost = np.zeros(self._across.shape)
        self.overruled: set[str] = set()
        self.lanes_at_odds = False

    def _add(self, name: str, cost: np.ndarray) -> None:
        """Unless it is at odds with what came before, or would drive the answer to a bound."""
        total = self._cost + cost
        inside = total[tuple(np.s_[1:-1] if size > 1 else np.s_[:] for size in total.shape)]
        usual = self._usual_cost()
        if (
            total.min() > self._cost.min() + _AT_ODDS
            or inside.min() > total.min() + _AT_BOUND
            or (total + usual).min() > (self._cost + usual).min() + _UNHEARD_OF
        ):
            self.overruled.add(name)
        else:
            self._cost = total

    def add_footage(self) -> None:
        evidence = self._evidence
        if evidence.speed_ratio:
            self._add("speed", evidence.speed_ratio.cost(self._along))
        if evidence.turn_ratio and evidence.turn_ratio.doubt < _HELPFUL:
            self._add("turns", evidence.turn_ratio.cost(self._across[:, :1] / self._along[:, :1]))
        if "pitch_deg" in self._fixed and evidence.pitch_doubt_deg is not None:
            doubt_deg = np.hypot(_GIVEN_PITCH_DOUBT_DEG, evidence.pitch_doubt_deg)
            self._add("pitch", ((self._pitch_deg - self._fixed["pitch_deg"]) / doubt_deg) ** 2)

    def _lane_cost(self) -> np.ndarray | None:
        if not (lane_m := self._evidence.lane_m):
            return None
        return _USUAL_LANE_M.doubted(lane_m.doubt).cost(lane_m.value * self._across)

    def add_lanes(self) -> None:
        if (cost := self._lane_cost()) is None:
            return
        self.lanes_at_odds = (self._cost + cost).min() > self._cost.min() + _LANES_AT_ODDS
        if not self.lanes_at_odds:
            self._cost = self._cost + cost

    def lane_misfit(self) -> float | None:
        cost = self._lane_cost()
        return None if cost is None else float(cost.flat[self._cost.argmin()])

    def _usual_cost(self) -> np.ndarray:
        evidence = self._evidence
        bent = self._bend * (evidence.bend_doubt is not None)
        usual_deg = np.interp(bent, _STRAIGHT_AND_BENT, _USUAL_FOVS_DEG)
        cost = (np.log(self._fov_deg / usual_deg) / _USUAL_FOV_DOUBT) ** 2
        cost += ((self._pitch_deg - _USUAL_PITCH_DEG) / _USUAL_PITCH_DOUBT_DEG) ** 2
        if evidence.bend_doubt is not None:
            # No lens bends more than a fisheye.
            wanted = bend_of(evidence.camera) * self._zoom**2
            cost += (np.maximum(wanted - 0.9, 0) / (0.1 + evidence.bend_doubt)) ** 2
        return np.asarray(cost + _USUAL_HEIGHT_M.cost(self._heights_m))

    def add_the_usual(self) -> None:
        self._cost = self._cost + self._usual_cost()

    def least_cost(self) -> float:
        return float(self._cost.min())

    def best(self) -> Camera:
        row, column = np.unravel_index(self._cost.argmin(), self._cost.shape)
        return replace(self._cameras[row], height_m=float(self._heights_m[column]))

    def doubts(self) -> dict[str, float]:
        """Of each fitted setting, as a share of it."""
        odds = np.exp((self._cost.min() - self._cost) / 2)
        odds /= odds.sum()

        def spread(values: np.ndarray) -> float:
            return float(np.sqrt((odds * (values - (odds * values).sum()) ** 2).sum()))

        evidence, best = self._evidence, self.best()
        # At one focal length, a bend widens the view by a third of the half angle's square.
        bend_doubt = _UNKNOWN_BEND if evidence.bend_doubt is None else evidence.bend_doubt
        by_bend = bend_doubt * np.radians(best.fov_deg / 2) ** 2 / 3
        horizon_deg = np.inf if evidence.pitch_doubt_deg is None else evidence.pitch_doubt_deg
        pitch_deg = np.hypot(spread(self._pitch_deg), horizon_deg)
        # Where the view's width is fixed, it is the focal length that the bend leaves in doubt.
        by_focal = by_bend if "fov_deg" in self._fixed and "lens" not in self._fixed else 0
        return {
            "pitch_deg": float(pitch_deg / max(abs(best.pitch_deg), _LEAST_JUDGED_PITCH_DEG)),
            "height_m": float(np.hypot(spread(np.log(self._heights_m)), by_focal)),
            "fov_deg": float(np.hypot(spread(np.log(self._fov_deg)), by_bend)),
        }


def _source(by_footage: float, with_lanes: float) -> str:
    if by_footage <= _SURE:
        return "estimated"
    if with_lanes < min(_HELPFUL, 0.8 * by_footage):
        return "lanes"
    return "rough" if by_footage < _HELPFUL else "assumed"


def _weighed(grid: _Grid) -> Weighed:
    grid.add_footage()
    by_footage = grid.doubts()
    lane_misfit = grid.lane_misfit()
    grid.add_lanes()
    with_lanes = grid.doubts()
    grid.add_the_usual()
    return Weighed(
        camera=grid.best(),
        sources={name: _source(by_footage[name], with_lanes[name]) for name in FITTED},
        overruled=frozenset(grid.overruled),
        lane_misfit=lane_misfit,
    )


def weigh(evidence: Evidence, fixed: Mapping[str, float]) -> Weighed:
    """A `fixed` height or field of view is kept. A fixed pitch is only a clue to the lens."""
    grid = _Grid(evidence, fixed)
    weighed = _weighed(grid)
    sure = "estimated" in (weighed.sources["height_m"], weighed.sources["fov_deg"])
    if sure or not (grid.lanes_at_odds and evidence.turn_ratio):
        return weighed
    # Either the lane or the doubtful turns are wrong: believe whichever gives the likelier camera.
    without_turns = _Grid(replace(evidence, turn_ratio=None), fixed)
    by_lanes = _weighed(without_turns)
    return by_lanes if without_turns.least_cost() < grid.least_cost() else weighed
