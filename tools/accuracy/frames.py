"""Labelled real frames, joined into a video and surveyed as a drive.

This is the survey's own path: the re-projected view, no mirrored look, and merging. The cameras are
guesses, and each spot of road is seen in one frame only.
"""

from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import spearmanr

from ...core.defect_classes import OPEN, family
from ...core.detection import scoring
from ...core.detection.interface import Region, region
from ...core.rating import rate
from ...core.records import Segment
from ...core.scanning.reasons import NOT_FILMED
from ...core.scanning.view import RoadView
from ...core.settings import Settings
from ...core.survey import Survey, survey
from ...core.video.writer import VideoWriter
from ..datasets import Photo, boxed_photos, masked_photos, surface_photos
from ..simulator.trip import PLANE, START_S, write_gpx
from .chosen import Chosen

#: Height in metres, and pitch and field of view in degrees.
_CAMERAS = {
    "motorbike": (2.4, 45, 60),  # taller than it is, so that its narrow frame fills the view
    "Czech": (1.3, -4, 60),
    "India": (1.3, -1, 60),
    "Japan": (1.3, 0, 60),
    "highway": (2.4, 22, 55),
    "surfaces": (1.6, 0, 45),
}
_FRAMES_A_SECOND = 2
_HIGHWAY_SPACING_M = 5
# Far enough for frames of different places not to share any road.
_APART_M = 20
_MASK_CRACK, _MASK_POTHOLE = 255, 170


def _whole(photo: Photo) -> tuple[np.ndarray, int]:
    """The picture with any sky that was cut off put back, and how many rows that is."""
    picture = cv2.imread(str(photo.path))
    sky = picture.shape[1] - len(picture) if photo.view == "dashcam" else 0
    return cv2.copyMakeBorder(picture, sky, 0, 0, 0, cv2.BORDER_CONSTANT, value=(200,) * 3), sky


def survey_frames(photos: list[Photo], spacing_m: float, work: Path, chosen: Chosen) -> Survey:
    video = work / f"{photos[0].source}_{chosen.part}.mp4"
    size = _whole(photos[0])[0].shape[1::-1]
    with closing(
        VideoWriter(video, size, _FRAMES_A_SECOND, {"crf": "8", "g": "1", "preset": "ultrafast"})
    ) as writer:
        for number, photo in enumerate(photos):
            writer.write(_whole(photo)[0], number / _FRAMES_A_SECOND)
    time_s = np.arange(-5, len(photos) / _FRAMES_A_SECOND + 5)
    xy = np.outer(time_s * _FRAMES_A_SECOND * spacing_m, (0, 1))
    track = write_gpx(video.with_suffix(".gpx"), START_S + time_s, PLANE.to_lonlat(xy))
    height_m, pitch_deg, fov_deg = _CAMERAS[photos[0].source]
    settings = Settings(
        height_m=height_m,
        pitch_deg=pitch_deg,
        fov_deg=fov_deg,
        rear=False,
        start_s=START_S,
        whole_recording=False,
    )
    return survey(video, track, video.with_suffix(""), chosen.applied(settings))


def _labels_in_view(photo: Photo, view: RoadView) -> list[Region]:
    """Those with at least a quarter of their box in the analysed lane."""
    sky, kept = _whole(photo)[1], []
    for label in photo.labelled().labels:
        xs, ys = (np.linspace(label.box[axis], label.box[axis + 2], 9) for axis in (0, 1))
        ground = view.camera.to_ground(np.stack(np.meshgrid(xs, ys + sky), axis=-1))
        if ((view.corners.min(axis=0) < ground) & (ground < view.corners.max(axis=0))).all(
            -1
        ).mean() >= 0.25:
            kept.append(label)
    return kept


def views(data: Path, work: Path, chosen: Chosen) -> None:
    by_source, by_view = defaultdict(list), defaultdict(list)
    for photo in boxed_photos(data):
        if photo.part == chosen.part and photo.source in _CAMERAS:
            by_source[photo.source].append(photo)
    for source, photos in by_source.items():
        result = survey_frames(photos, _APART_M, work, chosen)
        judged = Counter[str | None]()
        for stretch in result.coverage:
            judged[stretch.reason] += stretch.line.length * (stretch.reason != NOT_FILMED)
        shares = {
            reason or "seen": round(m / judged.total(), 2)
            for reason, m in judged.most_common()
            if m
        }
        print(f"{source}, of the road in view: {shares}")
        found = defaultdict(list)
        for crack in result.cracks:
            claim = region(family(crack.kind), crack.confidence or 0, np.array([0, 0, 1, 1]))
            found[round((crack.video_s or 0) * _FRAMES_A_SECOND)].append(claim)
        view = RoadView(result.setup.camera, _APART_M)
        for number, photo in enumerate(photos):
            for name in {source, photo.view}:
                by_view[name].append((photo, (_labels_in_view(photo, view), found[number])))
    for name, pairs in sorted(by_view.items()):
        results = [result for _, result in pairs]
        sound = [{r.kind for r in claims} for photo, (_, claims) in pairs if not photo.boxes]
        print(
            f"{name}: frame F1 {scoring.frame_f1(results):.3f},",
            f"potholes {scoring.frame_tally(results, 'pothole').f1:.3f};",
            f"of {len(sound)} frames without damage, {sum(bool(k & set(OPEN)) for k in sound)}",
            f"get an open defect and {sum(map(bool, sound))} any defect",
            flush=True,
        )


def highway_frames(data: Path, part: str) -> tuple[list[Photo], np.ndarray]:
    """Road by road in driving order, with each frame's crack pixels and pothole pixels."""
    photos = [p for p in masked_photos(data) if (p.view, p.part) == ("highway", part)]
    photos.sort(key=lambda photo: (photo.group, int(photo.path.stem.split("_")[-1])))
    masks = (cv2.imread(str(photo.mask), cv2.IMREAD_GRAYSCALE) for photo in photos)
    return photos, np.array([[(m == _MASK_CRACK).sum(), (m == _MASK_POTHOLE).sum()] for m in masks])


def _rank_correlation(pixels: np.ndarray, segments: list[Segment]) -> float:
    # The first segment starts where the first frame's view does.
    middles_m = (np.arange(len(pixels)) + 0.5) * _HIGHWAY_SPACING_M
    pairs = [
        (pixels[own].mean(), segment.pci_est)
        for segment in segments
        if segment.pci_est is not None
        and (own := (segment.from_m <= middles_m) & (middles_m < segment.to_m)).any()
    ]
    return -spearmanr(pairs).statistic


def highway(data: Path, work: Path, chosen: Chosen) -> None:
    photos, pixels = highway_frames(data, chosen.part)
    result = survey_frames(photos, _HIGHWAY_SPACING_M, work, chosen)
    # A pothole of a few hundred pixels lowers a PCI as much as thousands of crack pixels do.
    cracks = [crack for crack in result.cracks if crack.kind != "pothole"]
    without_potholes = rate(cracks, result.coverage).segments
    print(
        f"{len(photos)} frames, {len(result.segments)} segments. Rank correlation of PCI",
        f"with all mask pixels {_rank_correlation(pixels.sum(axis=1), result.segments):.3f};",
        f"with potholes left out of both {_rank_correlation(pixels[:, 0], without_potholes):.3f};",
        dict(Counter(crack.kind for crack in result.cracks)),
    )


def surfaces(data: Path, work: Path, chosen: Chosen) -> None:
    photos = [photo for photo in surface_photos(data) if photo.part == chosen.part]
    result = survey_frames(photos, _APART_M, work, chosen)
    seen: dict[int, Counter] = defaultdict(Counter)
    for stretch in (stretch for stretch in result.coverage if stretch.valid):
        seen[int((stretch.video_s or 0) * _FRAMES_A_SECOND)][stretch.surface] += stretch.line.length
    answers = Counter((photos[n].surface, own.most_common(1)[0][0]) for n, own in seen.items())
    right = sum(count for (truth, answer), count in answers.items() if truth == answer)
    print(f"right in {right} of the {len(seen)} frames that were seen well, of {len(photos)}")
    print("(truth, answer):", dict(sorted(answers.items())))
