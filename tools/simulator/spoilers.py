"""What spoils real footage, for laying over any video. A `strength` of 1 is about the worst."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from .surface import grain

#: Takes a frame and its time.
Spoil = Callable[[np.ndarray, float], np.ndarray]
Shape = tuple[int, ...]
_AIR = (205, 200, 196)
_WIPER_S = 1.5


def _pixels(shape: Shape, thousandths: float) -> float:
    return thousandths * shape[1] / 1000


def _veiled(picture: np.ndarray, veil: np.ndarray, cover: np.ndarray) -> np.ndarray:
    return cv2.blendLinear(veil, picture, cover, 1 - cover)


def _plain(shape: Shape, colour: tuple[int, int, int]) -> np.ndarray:
    return cv2.merge([np.full(shape[:2], level, np.uint8) for level in colour])


def _blurred(picture: np.ndarray, thousandths: float) -> np.ndarray:
    return cv2.GaussianBlur(picture, (0, 0), _pixels(picture.shape, thousandths))


def blur(strength: float, seed: int) -> Spoil:
    return lambda picture, time_s: _blurred(picture, 8 * strength)


def shake(strength: float, seed: int) -> Spoil:
    """A long exposure on a rough road."""

    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        size = round(_pixels(picture.shape, 20 * strength))
        angle = np.random.default_rng([seed, round(time_s * 1000)]).uniform(0, np.pi)
        reach = np.round(size * np.array([np.cos(angle), np.sin(angle)])).astype(int)
        trail = cv2.line(np.zeros((2 * size + 1,) * 2, np.float32), size - reach, size + reach, 1)
        return cv2.filter2D(picture, -1, trail / trail.sum())

    return spoil


def coarse(strength: float, seed: int) -> Spoil:
    """Digital zoom, or a small video that was enlarged."""

    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        scale = 1 / (1 + _pixels(picture.shape, 11 * strength))
        small = cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA)
        return cv2.resize(small, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC)

    return spoil


def noise(strength: float, seed: int) -> Spoil:
    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        rng = np.random.default_rng([seed, round(time_s * 1000)])
        specks = 32 * strength * rng.standard_normal(picture.shape[:2], np.float32)
        return cv2.add(picture, cv2.merge([specks] * 3), dtype=cv2.CV_8U)

    return spoil


def haze(strength: float, seed: int) -> Spoil:
    share = 0.85 * strength
    return lambda picture, time_s: cv2.addWeighted(
        picture, 1 - share, _plain(picture.shape, _AIR), share, 0
    )


def dusk(strength: float, seed: int) -> Spoil:
    grainy = noise(0.12 * strength, seed)
    return lambda picture, time_s: grainy(
        cv2.convertScaleAbs(picture, alpha=1 - 0.85 * strength), time_s
    )


def stamp(strength: float, seed: int) -> Spoil:
    """A dashcam's date and speed."""

    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        picture, scale = picture.copy(), _pixels(picture.shape, 0.6 + 0.6 * strength)
        text = f"2026/06/02 09:15:{int(time_s) % 60:02d}  047 KM/H  N40.4213 W3.9312"
        corner = round(30 * scale), len(picture) - round(20 * scale)
        for colour, width in (((0, 0, 0), 5), ((255, 255, 255), 2)):
            cv2.putText(picture, text, corner, 0, scale, colour, max(1, round(width * scale)))
        return picture

    return spoil


def dirt(strength: float, seed: int) -> Spoil:
    """Smears on the glass, which veil and blur what is behind them."""

    @cache
    def cover(shape: Shape) -> np.ndarray:
        sizes = {round(_pixels(shape, n)): share for n, share in ((150, 1), (50, 0.6), (14, 0.3))}
        smears = grain((shape[0], shape[1]), sizes, np.random.default_rng(seed))
        return np.clip(strength * (0.7 + 0.35 * smears), 0, 0.95)

    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        dusty = cv2.addWeighted(_blurred(picture, 4), 0.3, _plain(picture.shape, _AIR), 0.55, 0)
        return _veiled(picture, dusty, cover(picture.shape))

    return spoil


def smudge(strength: float, seed: int) -> Spoil:
    """A thumb print, which blurs part of the lane and leaves the rest of the picture sharp."""

    @cache
    def cover(shape: Shape) -> np.ndarray:
        middle = np.random.default_rng(seed).uniform((0.4, 0.6), (0.6, 0.75)) * shape[1::-1]
        radii = (0.1 + 0.3 * strength) * np.array(shape[1::-1])
        oval = cv2.ellipse(np.zeros(shape[:2], np.float32), (middle, 2 * radii, 0), 1, cv2.FILLED)
        return _blurred(oval, 20).clip(0, 1)

    return lambda picture, time_s: _veiled(picture, _blurred(picture, 7), cover(picture.shape))


def streak(strength: float, seed: int) -> Spoil:
    """A dark trickle down the glass, which looks like a crack."""

    @cache
    def cover(shape: Shape) -> np.ndarray:
        rng, rows = np.random.default_rng(seed), np.linspace(0.3, 0.97, 30) * shape[0]
        columns = shape[1] * (rng.uniform(0.42, 0.58) + np.cumsum(rng.normal(0, 0.004, len(rows))))
        line, width = np.column_stack([columns, rows]).astype(np.int32), round(_pixels(shape, 4))
        drawn = cv2.polylines(np.zeros(shape[:2], np.float32), [line], False, 1, width)
        return (0.4 + 0.5 * strength) * _blurred(drawn, 0.8)

    return lambda picture, time_s: _veiled(picture, picture // 5, cover(picture.shape))


def drops(strength: float, seed: int) -> Spoil:
    """Rain on the glass. Each drop shows the scene bent and blurred, until the wiper passes."""

    @cache
    def lenses(shape: Shape, wipe: int) -> tuple[np.ndarray, np.ndarray]:
        rng, cover = np.random.default_rng([seed, wipe]), np.zeros(shape[:2], np.float32)
        source = np.dstack(np.meshgrid(*(np.arange(n, dtype=np.float32) for n in shape[1::-1])))
        for x, y in rng.integers(0, shape[1::-1], (round(700 * strength), 2)).tolist():
            radius = round(_pixels(shape, rng.uniform(6, 24)))
            cv2.circle(cover, (x, y), radius, 1, cv2.FILLED)
            near = np.s_[max(y - radius, 0) : y + radius, max(x - radius, 0) : x + radius]
            source[near] = (x, y) - 2 * (source[near] - (x, y)) * rng.uniform(1, 4)
        return source, _blurred(cover, 2)

    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        source, cover = lenses(picture.shape, int(time_s / _WIPER_S) % 3)
        bent = cv2.remap(
            _blurred(picture, 4), source, None, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
        )
        return _veiled(picture, _blurred(bent, 2), cover)

    return spoil


def wet(strength: float, seed: int) -> Spoil:
    """Dark road that mirrors the sky and the skyline in long streaks, which hardly move."""

    @cache
    def mirrored(shape: Shape) -> np.ndarray:
        sizes = {
            round(_pixels(shape, n)): share for n, share in ((120, 30.0), (25, 22.0), (8, 10.0))
        }
        skyline = 135 + grain((shape[0] // 6, shape[1]), sizes, np.random.default_rng(seed))
        return cv2.merge([cv2.resize(np.clip(skyline, 0, 255), shape[1::-1]).astype(np.uint8)] * 3)

    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        swaying = np.roll(
            mirrored(picture.shape), round(_pixels(picture.shape, 8) * np.sin(time_s)), 1
        )
        # The sky, the top third, is not wet.
        cover = np.interp(np.arange(len(picture)) / len(picture), (0.2, 0.35), (0, 0.8 * strength))
        return _veiled(
            picture, swaying, np.repeat(cover[:, None], picture.shape[1], 1).astype(np.float32)
        )

    return spoil


def reflection(strength: float, seed: int) -> Spoil:
    """Papers and vents on the dashboard, mirrored in the windscreen."""

    @cache
    def glow(shape: Shape) -> np.ndarray:
        rng, things = np.random.default_rng(seed), np.zeros(shape, np.uint8)
        for _ in range(40):
            corner = rng.uniform((0, 0.35), (0.9, 0.95)) * shape[1::-1]
            far = corner + rng.uniform((0.03, 0.005), (0.25, 0.06)) * shape[1::-1]
            light = (110 * strength * rng.random(),) * 3
            cv2.rectangle(things, corner.astype(int), far.astype(int), light, cv2.FILLED)
        return _blurred(things, 1.5)

    return lambda picture, time_s: cv2.add(picture, glow(picture.shape))


def overexposed(strength: float, seed: int) -> Spoil:
    return lambda picture, time_s: cv2.convertScaleAbs(
        picture, alpha=1 + 0.7 * strength, beta=60 * strength
    )


def frozen(from_s: float, to_s: float) -> Spoil:
    held: list[np.ndarray] = []

    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        if not from_s <= time_s < to_s:
            return picture
        held[:] = held or [picture.copy()]
        return held[0]

    return spoil


def together(*spoils: Spoil) -> Spoil:
    def spoil(picture: np.ndarray, time_s: float) -> np.ndarray:
        for each in spoils:
            picture = each(picture, time_s)
        return picture

    return spoil


SPOILERS = {
    spoiler.__name__: spoiler
    for spoiler in (
        blur,
        shake,
        coarse,
        noise,
        haze,
        dusk,
        stamp,
        dirt,
        smudge,
        streak,
        drops,
        wet,
        reflection,
        overexposed,
    )
}
