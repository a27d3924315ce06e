"""Self-contained HTML pages. Text passed in is escaped; what these functions return is markup."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from ..scanning.snapshots import to_jpeg

_STYLE = """
body { font: 15px sans-serif; max-width: 1000px; margin: 2em auto; padding: 0 1em; color: #222 }
table { border-collapse: collapse }
td, th { border-bottom: 1px solid #ccc; padding: 4px 12px; text-align: right }
td:first-child, th:first-child { text-align: left }
figure { display: inline-block; vertical-align: top; margin: 4px; width: 480px }
figcaption { font-size: 13px }
img { max-width: 100% }
.warning { background: #fff3cd; padding: 8px; border-left: 4px solid #e69f00 }
"""


def page(title: str, parts: Iterable[str]) -> str:
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>{''.join(parts)}</body></html>"
    )


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str, warning: bool = False) -> str:
    return f'<p class="{"warning" if warning else ""}">{escape(text)}</p>'


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (f"{cell:.3f}" if isinstance(cell, float) else escape(str(cell)) for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

    return f"<table>{line('th', headings)}{''.join(line('td', row) for row in rows)}</table>"


def figure(picture: np.ndarray, caption: str) -> str:
    data = base64.b64encode(to_jpeg(picture, 80)).decode()
    return (
        f'<figure><img alt="" src="data:image/jpeg;base64,{data}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def plot(
    series: Sequence[tuple[np.ndarray, str, bool]], size: tuple[int, int], axes: Sequence[str] = ()
) -> str:
    """Series of (points, colour, dotted). With no `axes` titles it is a map, to one scale."""
    every = np.vstack([points for points, _, _ in series])
    low, high = every.min(axis=0) * (not axes), every.max(axis=0)
    scale = (np.array(size) - 70) / np.maximum(high - low, 1e-6)
    scale = scale if axes else scale.min()

    def placed(points: np.ndarray) -> list[list[float]]:
        return (((points - low) * scale + 45) * (1, -1) + (0, size[1])).round(1).tolist()

    marks = []
    for points, colour, dotted in series:
        if dotted:
            marks += [
                f'<circle cx="{x}" cy="{y}" r="2.5" fill="{colour}"/>' for x, y in placed(points)
            ]
        else:
            path = " ".join(f"{x},{y}" for x, y in placed(points))
            marks.append(
                f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
            )
    for axis, title in enumerate(axes):
        ticks = np.outer(np.linspace(0, high[axis], 5), np.eye(2)[axis])
        for (x, y), value in zip(placed(ticks), ticks[:, axis]):
            x, y = (x, y + 16) if axis == 0 else (x - 18, y + 4)
            marks.append(f'<text x="{x}" y="{y}" text-anchor="middle">{value:.0f}</text>')
        x, y = (size[0] // 2, size[1] - 8) if axis == 0 else (10, 12)
        marks.append(f'<text x="{x}" y="{y}">{escape(title)}</text>')
    return f'<svg width="{size[0]}" height="{size[1]}" font-size="12">{"".join(marks)}</svg>'
