"""What a reviewer does on a screen. Each step is saved at once, and can be taken back."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import numpy as np

from ..defects.decisions import Decision
from ..geopackage import line_blob
from ..town.record import open_record
from ..town.screens import period_of, touch_strip
from .queue import Filter
from .screen import Screen, strip_numbered
from .strokes import drawn_defect


@dataclass
class Step:
    """`before` has the decisions that stood until then, and `review` is a row of `reviews`."""

    screen: int
    before: dict[str, Decision | None] = field(default_factory=dict)
    review: int | None = None


def accept(record: Path, screen: Screen, chosen: Filter) -> Step:
    """Confirms the findings that are drawn in colour. With no filter, the road is reviewed."""
    step = Step(screen.number)
    with open_record(record) as town:
        strip = strip_numbered(town.db, screen.number)
        drawn = (mark.crack.defect_id for mark in screen.marks if mark.to_confirm(chosen))
        for row in town.db.select("cracks", "defect_id", drawn):
            if row["status"] == "unreviewed":  # unless it was edited since it was drawn
                step.before[row["defect_id"]] = town.decide(row["defect_id"], status="confirmed")
        if chosen.whole:
            video_s, video_end_s = period_of(strip.video_s, strip.video_end_s)
            review = {
                "geom": line_blob(strip.line),
                "clip_id": strip.clip_id,
                "video_s": video_s,
                "video_end_s": video_end_s,
                "made": datetime.now(timezone.utc),
            }
            (step.review,) = town.db.insert("reviews", [review])
            touch_strip(town.db, screen.number, town.pending)
    return step


def decide(record: Path, screen: Screen, defect_id: str, values: dict[str, Any]) -> Step:
    with open_record(record) as town:
        return Step(screen.number, {defect_id: town.decide(defect_id, **values)})


def add_stroke(record: Path, screen: Screen, pixels: np.ndarray, kind: str | None) -> Step:
    """With no `kind`, the stroke's shape tells the class."""
    with tempfile.TemporaryDirectory() as folder, open_record(record) as town:
        crack = drawn_defect(town.db, screen.view, pixels, kind, Path(folder))
        return Step(screen.number, {town.add_defect(crack): None})


def take_back(record: Path, step: Step) -> None:
    with open_record(record) as town:
        for defect_id, decision in step.before.items():
            town.restore(defect_id, decision)
        town.db.delete("reviews", "fid", [step.review])
        touch_strip(town.db, step.screen, town.pending)
