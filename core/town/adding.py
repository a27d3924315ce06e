"""What goes into a record: a folder of drives, or a survey's stored layers."""

from __future__ import annotations

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..batch import FolderSurvey, survey_folder
from ..defects.decisions import Decision, decision_in, prevailing
from ..defects.identity import heirs
from ..defects.layers import as_found, was_added
from ..defects.observations import digest, keys_of
from ..detection.catalogue import model_label
from ..errors import InputError
from ..files import file_name
from ..language import tr
from ..progress import QUIET, Progress
from ..rating.drives import clip_of
from ..records import Crack, Road, Stretch
from ..scanning.reasons import report_unrated
from ..settings import AUTOMATIC, Settings
from ..times import seconds_or_nan
from ..video.identity import UNSEEN
from .cameras import known_cameras
from .footage import Footage, by_clip, drive_of, known_as
from .format import pictures_of
from .mosaics import update_mosaics
from .record import Record, open_record, reading
from .rows import from_row, read_decisions

# No clip pauses for this long, so two that were saved under one name are told apart by it.
_ANOTHER_CLIP_S = 6 * 3600


def add_drives(
    record: Path,
    folder: Path,
    settings: Settings = AUTOMATIC,
    roads: Sequence[Road] | None = None,
    segment_length_m: float = 50.0,
    again: bool = False,
    scheduler: str | None = None,
    progress: Progress = QUIET,
    mosaic: bool = True,
) -> FolderSurvey:
    """Surveys the clips that the record lacks, or with `again` all, and adds them together."""
    model = model_label(settings.detector, settings.model)
    options = ", ".join(
        f"{name}={value}"
        for name, value in vars(settings).items()
        if value is not None and name not in ("model", "strips")
    )
    settings = replace(settings, strips=mosaic)
    new, known, cameras = not record.exists(), {}, []
    if not new:
        with reading(record) as db:
            known = {row["clip_id"]: (row["model"], row["settings"]) for row in db.every("drives")}
            cameras = known_cameras(db)
    unfinished = pictures_of(record.absolute()) / "unfinished" / digest(folder.resolve())
    skip = () if again else known
    found = survey_folder(
        folder, unfinished, settings, scheduler, progress.part(0, 0.85), skip, cameras
    )
    if otherwise := sum(known[clip] != (model, options) for clip in found.known):
        progress.warn(
            tr(
                "{count} clips are in the record already, surveyed with another model or other "
                "options. "
                "To survey them again, switch on RESURVEY.",
                count=otherwise,
            )
        )
    with open_record(record, progress.part(0.85, 0.9), create=True) as town:
        if roads is not None or new:
            town.set_roads(roads or [], segment_length_m)
        clips = by_clip(found.coverage, found.cracks, found.candidates, found.strips)
        town.add(replace(clip, model=model, settings=options) for clip in clips)
        town.relocate(found.known)
    shutil.rmtree(unfinished, ignore_errors=True)
    with suppress(OSError):  # another folder's run is still to be finished
        unfinished.parent.rmdir()
    report_unrated(found.coverage, progress)
    update_mosaics(record, progress.part(0.9, 1))
    return found


def _stored_clips(coverage: Sequence[Stretch]) -> Iterator[list[Stretch]]:
    named = defaultdict(list)
    for stretch in coverage:
        if stretch.line is not None and stretch.line.length > 0:
            named[clip_of(stretch)].append(stretch)
    for stretches in named.values():
        stretches.sort(key=lambda stretch: seconds_or_nan(stretch.time))
        first = 0
        for index in range(1, len(stretches)):
            if (
                seconds_or_nan(stretches[index].time) - seconds_or_nan(stretches[index - 1].time)
                > _ANOTHER_CLIP_S
            ):
                yield stretches[first:index]
                first = index
        yield stretches[first:]


def _during(row: Crack, stretches: list[Stretch]) -> bool:
    time_s, first_s, last_s = (
        seconds_or_nan(each.time) for each in (row, stretches[0], stretches[-1])
    )
    return not (time_s < first_s - _ANOTHER_CLIP_S / 2 or time_s > last_s + _ANOTHER_CLIP_S / 2)


def _carry_reviews(town: Record, clips: dict[str | None, list[Crack]]) -> int:
    """The record's own decisions stand. Returns how many reviews it gained."""
    reviews: dict[str, list[Decision | None]] = defaultdict(list)
    unmatched = []
    for clip, rows in clips.items():
        found = [from_row(Crack, row) for row in town.db.select("observations", "clip_id", [clip])]
        detected = [row for row in rows if not was_added(row)]
        twins = heirs(detected, found)
        for index, row in enumerate(detected):
            if index in twins and decision_in(row):
                reviews[str(found[twins[index]].defect_id)].append(decision_in(row))
            elif decision_in(row):
                unmatched.append(row)
        unmatched += filter(was_added, rows)
    gained = 0
    for defect_id, decisions in reviews.items():
        if (review := prevailing(decisions)) and not read_decisions(town.db, [defect_id]):
            town.decide(defect_id, **{name: getattr(review.crack, name) for name in review.fields})
            gained += 1
    for row, key in zip(unmatched, keys_of(unmatched)):
        if not read_decisions(town.db, [defect_id := row.defect_id or key]):
            town.add_defect(
                replace(
                    row, defect_id=defect_id, passes=None, merged_in=None, count=max(1, row.count)
                )
            )
            gained += 1
    return gained


def add_layers(
    town: Record, cracks: Sequence[Crack], coverage: Sequence[Stretch]
) -> tuple[int, int]:
    """Returns how many clips and reviews the record gained."""
    named = defaultdict(list)
    for row in cracks:
        named[clip_of(row)].append(row)
    rows_of: dict[str | None, list[Crack]] = defaultdict(list)
    gained = 0
    for stretches in _stored_clips(coverage):
        first = stretches[0]
        rows = [row for row in named[clip_of(first)] if _during(row, stretches)]
        named[clip_of(first)] = [
            row for row in named[clip_of(first)] if not _during(row, stretches)
        ]
        if first.clip_defects and not rows:
            raise InputError(
                tr(
                    "The cracks of {name} were not given. Add that survey's cracks layer.",
                    name=file_name(first.video),
                )
            )
        clip = Footage(
            clip_id=first.clip_id or UNSEEN + digest(first.time, first.line.coords[0]),
            coverage=stretches,
            cracks=[as_found(row) for row in rows if not was_added(row)],
        )
        known = known_as(town.db, drive_of(clip, town.path))
        if not known:
            town.add([clip])
            gained += 1
        rows_of[known or clip.clip_id] += [
            replace(row, clip_id=known or clip.clip_id) for row in rows
        ]
    rows_of[None] = [row for rows in named.values() for row in rows]
    if strays := sum(not was_added(row) for row in rows_of[None]):
        raise InputError(
            tr(
                "{count} cracks are from drives whose coverage was not given. Add those coverage "
                "layers.",
                count=strays,
            )
        )
    town.settle()
    return gained, _carry_reviews(town, rows_of)
