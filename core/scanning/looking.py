"""All that one frame shows by itself. Frames are looked at on several threads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np

from ..detection.interface import Detector
from ..tracks.route import Route
from ..video.frames import Frame
from . import surface
from .overhead import Overhead, OverheadView
from .privacy import TrafficAhead
from .reasons import BLOCKED, DARK, GLARE
from .sharpness import Edges
from .sightings import Sighting, sight
from .snapshots import to_jpeg
from .tiles import Tiles
from .view import RoadView, reduced

# Faint sightings count too, where other frames bear them out.
_CANDIDATE_SHARE = 0.65
_DARKEST, _BRIGHTEST = 22, 251


@dataclass
class Look:
    """`gps_m` is the car's distance along the track. `sightings` are in metres right of and ahead
    of the car. `road` is the view's well-lit road, and `reason` the main one why it is no more.
    """

    time_s: float
    gps_m: float
    road: np.ndarray
    #: Road that is too dark or too bright to judge.
    unlit: np.ndarray
    reason: str
    light: float
    edges: Edges
    overhead: Overhead
    sightings: list[Sighting]
    surface_odds: np.ndarray | None
    #: Where the picture is kept: the view in detail, and which of its pixels may be shown.
    jpeg: bytes | None
    showable: np.ndarray

    def detailed(self) -> np.ndarray:
        return cv2.imdecode(np.frombuffer(self.jpeg or b"", np.uint8), cv2.IMREAD_COLOR)


def lit_road(
    grey: np.ndarray, analysed: np.ndarray, road: np.ndarray | None
) -> tuple[np.ndarray, str]:
    """The view's pixels that are well-lit road, and the main reason why others are not."""
    light = cv2.blur(grey, (15, 15))
    dark, glare = (light < _DARKEST) & analysed, (light > _BRIGHTEST) & analysed
    lit = analysed & ~dark & ~glare
    usable = lit if road is None else lit & road
    lost = {DARK: dark, GLARE: glare, BLOCKED: lit & ~usable}
    return usable, max(lost, key=lambda reason: np.count_nonzero(lost[reason]))


@dataclass(frozen=True)
class Looker:
    """A look keeps its picture if it has sightings, or with `every_picture`."""

    view: RoadView
    overhead: OverheadView
    tiles: Tiles
    traffic: TrafficAhead
    detector: Detector
    route: Route
    start_s: float
    every_picture: bool = False

    def __call__(self, frames: Iterator[Frame]) -> list[Look]:
        looks, surface_due_m = [], -np.inf
        for frame in frames:
            gps_m = float(self.route.distance_m(np.array(self.start_s + frame.time_s)))
            looks.append(self._look(frame, gps_m, gps_m >= surface_due_m))
            if looks[-1].surface_odds is not None:
                surface_due_m = gps_m + surface.EVERY_M
        return looks

    def _look(self, frame: Frame, gps_m: float, with_surface: bool) -> Look:
        view, detector = self.view, self.detector
        whole = frame.picture(view.frame_width)
        detailed = view.detailed(whole)
        picture = reduced(detailed)
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        findings = detector.detect(picture, _CANDIDATE_SHARE * detector.threshold, False)
        road, reason = lit_road(grey, view.analysed, findings.road)
        sightings = sight(
            findings, road, view, cache(partial(frame.picture, grey=True)), frame.time_s
        )
        judged = with_surface and road.any()
        kept = bool(sightings) or self.every_picture
        return Look(
            time_s=frame.time_s,
            gps_m=gps_m,
            road=road,
            unlit=view.analysed & ~road & (True if findings.road is None else findings.road),
            reason=reason,
            light=cv2.mean(grey, view.analysed.view(np.uint8))[0],
            edges=Edges(whole, self.tiles, frame.quantiser()),
            overhead=self.overhead.of(grey, road),
            sightings=sightings,
            surface_odds=surface.surface_odds(whole, view, detector) if judged else None,
            jpeg=to_jpeg(detailed, 95) if kept else None,
            showable=self.traffic.clear(whole) if kept else np.ones_like(road),
        )
