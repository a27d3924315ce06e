"""Things painted on training pictures that are not defects, or are not road."""

from __future__ import annotations

import cv2
import numpy as np

from .painting import blobs, darken, is_sound_road, stroked
from .sample import ROAD, Sample


def add_shadow(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The shadow of a tree, a building, a vehicle or sign, or poles and wires."""
    size = picture.shape[1::-1]
    cover = np.zeros(picture.shape[:2], np.uint8)
    style = rng.integers(4)
    if style == 0:
        leaves = blobs(size, int(rng.integers(10, 40)), int(rng.integers(20, 90)), rng)
        crown = cv2.addWeighted(leaves, 0.4, blobs(size, 3, 5, rng), 0.6, 0)
        cover = cv2.threshold(crown, rng.uniform(110, 160), 255, cv2.THRESH_BINARY)[1]
    elif style == 1:
        corners = rng.uniform(-0.4, 1.4, (rng.integers(3, 7), 2)) * size
        cv2.fillPoly(cover, [corners.astype(np.int32)], 255)
    elif style == 2:
        centre, reach = rng.uniform(0.1, 0.9, 2) * size, rng.uniform([15, 6], [130, 50])
        corners = cv2.convexHull((centre + rng.uniform(-1, 1, (12, 2)) * reach).astype(np.int32))
        cv2.fillPoly(cover, [corners], 255)
        edge = (int(rng.choice([0, size[0]])), int(centre[1] + rng.normal(0, 20)))
        cv2.line(cover, centre.astype(int).tolist(), edge, 255, int(rng.integers(2, 2 + reach[1])))
    else:
        for _ in range(rng.integers(1, 4)):
            ends = rng.uniform(0, 1, (2, 2))
            ends[:, rng.integers(2)] = (-0.1, rng.uniform(0.5, 1.5))
            line = (ends * size).astype(np.int32)
            cv2.polylines(cover, [line], False, 255, int(rng.choice([2, 3, 5, 9, 18])), cv2.LINE_AA)
    cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.7, 2.5))
    return darken(picture, cover, rng.uniform(0.25, 0.75))


def add_wires(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The faint, soft and smooth shadow of a cable or a lamp's arm, which a crack is not."""
    size = np.array(picture.shape[1::-1])
    cover = np.zeros(picture.shape[:2], np.uint8)
    for _ in range(rng.integers(1, 3)):
        angle = rng.normal(0, 0.15) if rng.random() < 0.7 else rng.uniform(0, np.pi)
        along = np.linspace(-1, 1, 12)[:, None]
        way = np.array([np.cos(angle), np.sin(angle)])
        sag = along**2 * way[::-1] * (1, -1) * rng.normal(0, 5)
        line = rng.uniform(0.2, 0.8, 2) * size + along * way * rng.uniform(70, 300) + sag
        cv2.polylines(
            cover,
            [(line * 8).astype(np.int32)],
            False,
            255,
            int(rng.integers(2, 8)),
            cv2.LINE_AA,
            3,
        )
    return darken(
        picture, cv2.GaussianBlur(cover, (0, 0), rng.uniform(1.2, 3)), rng.uniform(0.1, 0.45)
    )


def add_stains(sample: Sample, rng: np.random.Generator) -> None:
    """Oil drips, or the marks of tyres."""
    size = np.array(sample.picture.shape[1::-1])
    cover = np.zeros(sample.picture.shape[:2], np.uint8)
    centre, drips = rng.uniform(0.1, 0.9, 2) * size, rng.random() < 0.6
    for _ in range(rng.integers(1, 7 if drips else 3)):
        place = (centre + rng.normal(0, [25, 40])).astype(int).tolist()
        radii = rng.uniform(*([3, 2], [22, 14]) if drips else ([3, 90], [11, 260]))
        cv2.ellipse(cover, place, radii.astype(int).tolist(), rng.normal(0, 12), 0, 360, 255, -1)
    uneven = blobs((size[0], size[1]), 60, 40 if drips else 6, rng) // 2 + 128
    cover = cv2.GaussianBlur(cv2.multiply(cover, uneven, scale=1 / 255), (0, 0), rng.uniform(1, 3))
    sample.picture = darken(sample.picture, cover, rng.uniform(0.15, 0.6))


def add_studs(sample: Sample, rng: np.random.Generator) -> None:
    """A row of road studs, or of the dark slots that hold them."""
    size = np.array(sample.picture.shape[1::-1])
    start, step = rng.uniform(0, [1, 0.6]) * size, rng.uniform([-40, 35], [40, 130])
    radii = rng.uniform(4, 11) * np.array([1, rng.uniform(0.4, 1.6)])
    colours = [(235, 235, 235), (40, 190, 235), (40, 40, 45), (150, 150, 150)]
    colour = colours[rng.integers(len(colours))]
    for centre in start + np.arange(rng.integers(1, 5))[:, None] * step:
        low, high = np.maximum(centre - radii, 0).astype(int), (centre + radii).astype(int)
        if is_sound_road(sample, low, high):
            for shift, reach, paint in ((2, 1.2, (55, 55, 55)), (0, 0.85, colour)):
                place, axes = (centre + shift).astype(int), (radii * reach).astype(int)
                cv2.ellipse(
                    sample.picture, place.tolist(), axes.tolist(), 0, 0, 360, paint, -1, cv2.LINE_AA
                )


def add_slab_joints(sample: Sample, rng: np.random.Generator) -> None:
    """Pale concrete with sawn joints, which are dead straight and cross the whole road."""
    if len(sample.boxes) or sample.labels[..., ROAD].mean() < 200:
        return
    size = np.array(sample.picture.shape[1::-1])
    tint = rng.uniform(150, 205) * np.array([rng.uniform(0.85, 1), 1, rng.uniform(1, 1.1)])
    gains = tint / np.maximum(cv2.mean(sample.picture)[:3], 1)
    sample.picture = cv2.transform(sample.picture, np.diag(gains))
    lines = []
    for _ in range(rng.integers(1, 4)):
        at, across = rng.uniform(0, 1), rng.random() < 0.5
        ends = np.array([[at, 0], [at + (rng.normal(0, 0.06) if across else (at - 0.5) / 2), 1]])
        lines.append((ends[:, ::-1] if across else ends) * size)
    cover = cv2.blur(stroked(sample, lines, int(rng.integers(1, 4))), (2, 2))
    sample.picture = darken(sample.picture, cover, rng.uniform(0.15, 0.6))


def add_footway(sample: Sample, rng: np.random.Generator) -> None:
    """Paving slabs behind a kerb along one side. Their joints are not cracks."""
    height, width = sample.picture.shape[:2]
    slab = rng.integers([10, 8], [45, 40])
    tones = rng.normal(rng.uniform(90, 220), rng.uniform(3, 14), (400 // slab[1], 200 // slab[0]))
    paving = np.kron(tones, np.ones(slab[::-1]))
    joint = rng.uniform(0.55, 0.9)
    paving[:: slab[1]] *= joint
    paving[:, :: slab[0]] *= joint
    kerb, face = rng.integers(8, 22), rng.integers(2, 12)
    paving[:, -kerb - face :] = tones.mean() * rng.uniform(0.85, 1.2)
    paving[:, -face:] *= rng.uniform(0.3, 0.8)
    paving = np.clip(paving + rng.normal(0, 5, paving.shape), 1, 255).astype(np.uint8)
    top = rng.uniform(0.15, 0.45)
    quad = np.array([[-0.05, 0], [top, 0], [top - rng.uniform(0, 0.35), 1], [-0.5, 1]])
    if rng.random() < 0.5:
        quad[:, 0] = 1 - quad[:, 0]
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * paving.shape[::-1]
    warp = cv2.getPerspectiveTransform(
        corners.astype(np.float32), (quad * (width, height)).astype(np.float32)
    )
    laid = cv2.warpPerspective(paving, warp, (width, height))
    if any(laid[y0:y1, x0:x1].any() for x0, y0, x1, y1 in sample.boxes[:, 1:].astype(int)):
        return
    cv2.copyTo(cv2.cvtColor(laid, cv2.COLOR_GRAY2BGR), laid, sample.picture)
    sample.labels[laid > 0] = (0, 255, 255, 0)


def add_bonnet(sample: Sample, rng: np.random.Generator) -> None:
    """A smooth, glossy shape across the bottom: the public data shows few different cars."""
    height, width = sample.picture.shape[:2]
    top, bulge = height * rng.uniform(0.6, 0.92), rng.uniform(0, 0.4) * height
    edge = top + bulge * (np.linspace(0, 1, width) - rng.uniform(0.3, 0.7)) ** 2
    covered = (np.arange(height)[:, None] > edge).astype(np.uint8)
    paint = rng.uniform(15, 200) * np.exp(rng.normal(0, rng.choice([0.03, 0.4]), 3))
    gloss = rng.normal(0, rng.uniform(2, 25), (rng.integers(3, 20), rng.integers(2, 9), 1))
    shape = np.clip(paint + gloss, 0, 255).astype(np.uint8)
    cv2.copyTo(cv2.resize(shape, (width, height)), covered, sample.picture)
    sample.labels[covered > 0] = (0, 255, 255, 0)
    boxes = sample.boxes
    lowest = edge[np.clip(boxes[:, [1, 3]].mean(axis=1).astype(int), 0, width - 1)]
    boxes[:, 4] = np.minimum(boxes[:, 4], lowest)
    sample.boxes = boxes[boxes[:, 4] - boxes[:, 2] > 8]


def add_cover(sample: Sample, rng: np.random.Generator) -> None:
    """A manhole cover or a drain."""
    radii = rng.uniform(18, 55) * np.array([1, rng.uniform(0.3, 0.9)])
    centre = rng.uniform(0.15, 0.85, 2) * sample.picture.shape[1::-1]
    if not is_sound_road(
        sample, np.maximum(centre - radii, 0).astype(int), (centre + radii).astype(int)
    ):
        return
    square = rng.random() < 0.35
    angles = np.arange(0.5, 4) * np.pi / 2 if square else np.linspace(0, 2 * np.pi, 32)
    rim = np.column_stack([np.cos(angles), np.sin(angles)]) * radii
    cover = np.zeros(sample.picture.shape[:2], np.uint8)
    cv2.fillPoly(cover, [(centre + rim).astype(np.int32)], int(rng.integers(0, 230)))
    pitch = rng.integers(4, 9)
    if rng.random() < 0.6:
        cover[::pitch] //= 3
        cover[:, :: 2 * pitch] //= 3
    rings = [(centre + rim * scale).astype(np.int32) for scale in (1, rng.uniform(0.6, 0.9))]
    cv2.polylines(cover, rings, True, 255, int(rng.integers(1, 3)), cv2.LINE_AA)
    if rng.random() < 0.4:  # filled with concrete
        filling = [(centre + rim * rng.uniform(0.35, 0.8)).astype(np.int32)]
        cv2.fillPoly(cover, filling, 0)
        pale = cv2.fillPoly(np.zeros_like(sample.picture), filling, (int(rng.integers(60)),) * 3)
        sample.picture = cv2.add(sample.picture, pale)
    cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.5, 2))
    sample.picture = darken(sample.picture, cover, rng.uniform(0.3, 0.8))


def _bodywork(size: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    paint = rng.uniform(20, 230) * np.exp(rng.normal(0, rng.choice([0.03, 0.6]), 3))
    gloss = rng.normal(0, rng.uniform(0, 15), (4, 3, 1))
    body = cv2.resize(np.clip(paint + gloss, 0, 255).astype(np.uint8), size)
    for _ in range(rng.integers(0, 5)):
        corners = (rng.uniform(0, 1, (2, 2)) * size).astype(int).tolist()
        cv2.rectangle(body, *corners, rng.uniform(0, 255, 3).tolist(), int(rng.choice([-1, 2, 6])))
    if rng.random() < 0.6:
        plate = "".join(rng.choice(list("ABCDEHKMRX0123456789"), 7))
        place = (rng.uniform(0, [0.5, 1]) * size).astype(int).tolist()
        cv2.putText(body, plate, place, 0, rng.uniform(0.7, 3), [int(rng.choice([10, 245]))] * 3, 3)
    return body


def add_obstacle(sample: Sample, donors: list[Sample], rng: np.random.Generator) -> None:
    """A vehicle close ahead, or anything else that fills the view: drawn, or real and enlarged."""
    height, width = sample.picture.shape[:2]
    left, right = np.clip(rng.uniform([-0.5, 0.6], [0.4, 1.5]) * width, 0, width).astype(int)
    size = (int(right - left), int(min(1, rng.uniform(0.3, 1.5)) * height))
    filling = _bodywork(size, rng)
    for donor in donors[:8]:
        x, y = (rng.uniform(0, 0.7, 2) * donor.picture.shape[1::-1]).astype(int)
        window = np.s_[y : y + rng.integers(30, 90), x : x + rng.integers(60, 140)]
        if donor.labels[window][..., ROAD].mean() < 25:
            filling = cv2.resize(donor.picture[window], size)
    sample.picture[: size[1], left:right] = filling
    sample.labels[: size[1], left:right] = (0, 255, 255, 0)
    boxes = sample.boxes
    behind = (boxes[:, 1] + boxes[:, 3] > 2 * left) & (boxes[:, 1] + boxes[:, 3] < 2 * right)
    boxes[behind, 2] = np.maximum(boxes[behind, 2], size[1])
    sample.boxes = boxes[boxes[:, 4] - boxes[:, 2] > 8]
