"""What a folder holds: videos, runs of photographs, and files that may be tracks."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..files import identity
from ..language import tr
from ..progress import Progress
from ..tracks.reading import TRACK_SUFFIXES
from ..video.cards import CABIN, channel, front_of
from ..video.clip import VIDEO_SUFFIXES
from ..video.exif import read_photo
from ..video.photo_runs import is_photo, runs_in

MOST_CLIPS = 20_000
MOST_PHOTOS = 50_000
_APPLE_PHOTO_SUFFIXES = (".heic", ".heif")


@dataclass
class Contents:
    """Among `clips`, a run of photographs goes by its first."""

    clips: list[Path]
    tracks: list[Path]


def _why_unusable(path: Path) -> str | None:
    """None for a photograph that can be surveyed, and for pictures that no camera took."""
    if path.suffix.lower() in _APPLE_PHOTO_SUFFIXES:
        return tr("they are HEIC files. Export them as JPEG, with their location")
    photo = read_photo(identity(path))
    if photo is None:
        return tr("they are damaged. Copy them again")
    if photo.is_panorama:
        return tr("they are 360-degree panoramas. Export a flat view of the road")
    if photo.lonlat is None and (photo.camera or photo.taken_s):
        return tr("they have no GPS position. Let the camera record its location")
    return None


def _first_photos(files: list[Path], progress: Progress) -> tuple[list[Path], list[str]]:
    """The first photograph of each run, and a sentence for each kind that is left out."""
    photos = [p for p in files if is_photo(p) or p.suffix.lower() in _APPLE_PHOTO_SUFFIXES]
    reasons: Counter[str | None] = Counter()
    folders = set()
    for count, path in enumerate(photos):
        progress.check()
        reasons[reason := _why_unusable(path)] += 1
        if reason is None and (photo := read_photo(identity(path))) and photo.lonlat:
            folders.add(path.parent)
            if count >= MOST_PHOTOS:
                raise InputError(
                    tr("The folder has over {limit:,} images. Split it.", limit=MOST_PHOTOS)
                )
    left_out = [
        tr("{count} photographs are left out: {reason}.", count=count, reason=reason)
        for reason, count in reasons.items()
        if reason
    ]
    return [run[0].path for folder in sorted(folders) for run in runs_in(folder)], left_out


def _is_cabins(video: Path, progress: Progress) -> bool:
    is_cabins = channel(video) == CABIN and front_of(video) is not None
    if is_cabins:
        progress.info(tr("{name} is of the cabin, and is left out.", name=video.name))
    return is_cabins


def contents_of(folder: Path, progress: Progress) -> Contents:
    folder = folder.absolute()
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.parent.name != "finished clips"
    )
    videos = [path for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
    first_photos, left_out = _first_photos(files, progress)
    if not 0 < len(videos) + len(first_photos) <= MOST_CLIPS:
        refusal = tr(
            "{folder} must hold from 1 to {limit:,} videos (MP4, MOV, AVI, MKV, WebM or TS), or "
            "photographs with GPS positions.",
            folder=folder,
            limit=MOST_CLIPS,
        )
        raise InputError(" ".join([refusal, *left_out]))
    for sentence in left_out:
        progress.warn(sentence)
    return Contents(
        clips=[video for video in videos if not _is_cabins(video, progress)] + first_photos,
        tracks=[path for path in files if videos and path.suffix.lower() in TRACK_SUFFIXES],
    )
