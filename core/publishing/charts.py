"""Line charts over the years and bands of colour, as SVG."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

WIDTH = 720
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 215, 30, 26
_TEXT_HEIGHT = 15
_MOST_YEAR_LABELS = 11


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    values: Sequence[float]
    dashed: bool = False


def _ticks(low: float, high: float) -> np.ndarray:
    """About five round values that take in both."""
    rough = max(high - low, 4) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return step * np.arange(first, max(math.ceil(high / step), first + 1) + 1)


def _spread(heights: list[float], lowest: float) -> list[float]:
    """Moved apart, so that names written at them do not overlap."""
    order, placed = np.argsort(heights, kind="stable").tolist(), list(heights)
    for above, index in zip(order, order[1:]):
        placed[index] = max(placed[index], placed[above] + _TEXT_HEIGHT)
    for index in reversed(order):
        placed[index] = min(placed[index], lowest)
        lowest = placed[index] - _TEXT_HEIGHT
    return placed


def _text(x: float, y: float, text: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(text)}</text>'


def _svg(width: float, height: float, marks: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="Arial" font-size="12">{"".join(marks)}</svg>'
    )


def line_chart(title: str, years: Sequence[str], lines: Sequence[Line], height: int = 280) -> str:
    """Each line is named at its end, so that colour alone need not tell them apart."""
    ticks = _ticks(min(min(each.values) for each in lines), max(max(each.values) for each in lines))
    xs, floor = np.linspace(_LEFT, WIDTH - _RIGHT, max(len(years), 2)), height - _BOTTOM

    def ys(values: Sequence[float] | np.ndarray) -> list[float]:
        return np.interp(np.array(values), ticks[[0, -1]], [floor, _TOP]).tolist()

    marks = [_text(0, 14, title, more='font-weight="bold"')]
    for tick, y in zip(ticks, ys(ticks)):
        marks.append(f'<path d="M{_LEFT} {y:.1f}H{xs[-1]}" stroke="#dddddd"/>')
        marks.append(_text(_LEFT - 6, y + 4, f"{tick:,.0f}", "end"))
    every = math.ceil(len(years) / _MOST_YEAR_LABELS)
    marks += [_text(x, height - 6, year, "middle") for x, year in list(zip(xs, years))[::every]]
    name_heights = _spread([ys(line.values)[-1] for line in lines], floor)
    for line, name_y in zip(lines, name_heights):
        points = " ".join(
            f"{x:.1f},{y:.1f}" for x, y in zip(xs, np.resize(ys(line.values), len(xs)))
        )
        dashes = 'stroke-dasharray="4 3"' if line.dashed else ""
        marks.append(
            f'<polyline points="{points}" fill="none" stroke="{line.colour}" stroke-width="2.5" '
            f"{dashes}/>"
        )
        name = f"{line.name}: {line.values[-1]:,.0f}"
        marks.append(_text(xs[-1] + 6, name_y + 4, name, more=f'fill="{line.colour}"'))
    return _svg(WIDTH, height, marks)


def band(parts: Sequence[tuple[str, float]], width: float, height: float) -> str:
    """Of (colour, size), from left to right."""
    edges = np.cumsum([0, *(size for _, size in parts)])
    edges = width * edges / (edges[-1] or 1)
    marks = [
        f'<rect x="{left:.3f}" width="{right - left:.3f}" height="{height}" fill="{colour}"/>'
        for (colour, _), left, right in zip(parts, edges, edges[1:])
    ]
    return _svg(width, height, marks)
