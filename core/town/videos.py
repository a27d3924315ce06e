"""Finding a survey's videos again, after they or the results have moved."""

from __future__ import annotations

from pathlib import Path

from ..errors import InputError
from ..files import file_name, whereabouts
from ..language import tr
from ..video.identity import is_clip
from .format import is_record
from .record import open_record, reading


class Videos:
    """`results` is the record or the cracks file, if they are saved at all."""

    def __init__(self, results: Path | None) -> None:
        self._record = results if is_record(results) else None
        self._folders = [results.absolute().parent if results else Path.cwd()]
        self._found: dict[tuple[str | None, str | None], Path] = {}

    def _last_seen(self, clip: str | None) -> list[str]:
        if self._record is None:
            return []
        with reading(self._record) as db:
            return [drive["last_path"] for drive in db.select("drives", "clip_id", [clip])]

    def find(self, video: str | None, clip: str | None) -> Path | None:
        """By the paths that it once had, and by its content where that is known."""
        if (known := self._found.get((video, clip))) and known.is_file() and is_clip(known, clip):
            return known
        for stored in filter(None, [video, *self._last_seen(clip)]):
            for place in (
                place for folder in self._folders for place in whereabouts(stored, folder)
            ):
                if is_clip(place, clip):
                    self._found[video, clip] = place
                    return place
        return None

    def point_out(self, video: str | None, clip: str | None, path: Path) -> None:
        """Notes where the user says that it is. Other videos are then looked for there too."""
        if not is_clip(path, clip):
            raise InputError(
                tr(
                    "{name} is not the video that was surveyed as {surveyed}.",
                    name=path.name,
                    surveyed=file_name(video),
                )
            )
        self._found[video, clip] = path
        self._folders.append(path.parent)
        if self._record and clip:
            with open_record(self._record) as town:
                beside = {d.clip_id: path.with_name(d.name) for d in town.drives() if d.name}
                moved = {c: p for c, p in beside.items() if p.is_file() and is_clip(p, c)}
                town.relocate(moved | {clip: path})
