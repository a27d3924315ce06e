"""A folder's clips, surveyed one at a time and each kept as it finishes."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError
from ..language import tr
from ..progress import QUIET, Progress
from ..records import Crack, Stretch, Strip
from ..scanning.camera import Camera
from ..settings import AUTOMATIC, Settings
from ..setup.borrowing import WELL_CALIBRATED, alike
from ..times import to_datetime
from ..tracks.photo_track import faces_backwards, taken_s
from ..video.clip import Clip, open_clip
from ..video.identity import clip_id
from ..video.photo_runs import is_photo
from ..video.recording import Recording, open_recording
from .contents import contents_of
from .jobs import ClipResult, Pairing, pair, route_of, survey_clip
from .runners import Runner, runner
from .store import Store


@dataclass
class FolderSurvey:
    """`failed` gives the reason for each clip that could not be surveyed.

    `known` are the clips that were skipped, by their ids.
    """

    cracks: list[Crack] = field(default_factory=list)
    candidates: list[Crack] = field(default_factory=list)
    coverage: list[Stretch] = field(default_factory=list)
    strips: list[Strip] = field(default_factory=list)
    known: dict[str, Path] = field(default_factory=dict)
    failed: dict[Path, str] = field(default_factory=dict)
    surveyed: int = 0
    reused: int = 0


def _open(path: Path, settings: Settings) -> Recording:
    if is_photo(path):
        return Recording(clips=(open_clip(path),))
    return open_recording(path, settings.whole_recording)


def _settings_for(recording: Recording, settings: Settings) -> Settings:
    """What the user set is for the videos' clock, and for a dashcam's front camera."""
    first = recording.clips[0]
    if first.photos:
        rear = settings.rear if settings.rear is not None else faces_backwards(first.photos) or None
        return replace(settings, start_s=None, offset_s=None, rear=rear)
    if first.front and not settings.rear:
        return replace(settings, height_m=None, pitch_deg=None, fov_deg=None, rear=True)
    return settings


def _at_real_times(result: ClipResult, clip: Clip) -> ClipResult:
    """Photographs are surveyed by a clock of their own, which leaves out the waits."""
    rows: list[Crack | Stretch | Strip] = [*result.cracks, *result.candidates]
    rows += [*result.coverage, *result.strips]
    for row in rows if clip.photos else ():
        time_s = taken_s(clip.photos, row.video_s or 0)
        row.time = None if time_s is None else to_datetime(time_s)
    return result


class _Batch:
    def __init__(
        self,
        folder: Path,
        snapshots: Path,
        settings: Settings,
        progress: Progress,
        skip: Container[str],
    ) -> None:
        self.settings, self.progress, self.outcome = settings, progress, FolderSurvey()
        self.contents = contents_of(folder, progress)
        self.wanted: set[Path] = set()
        self.recordings = self._recordings(skip)
        self.store = Store(snapshots, settings)

    def _fail(self, paths: list[Path], error: Exception) -> None:
        for path in paths:
            self.outcome.failed[path] = str(error)
            self.progress.warn(
                tr("{name} was not surveyed: {reason}", name=path.name, reason=error)
            )

    def _recordings(self, skip: Container[str]) -> list[Recording]:
        recordings, taken = [], set()
        originals: dict[str, Path] = {}
        for video in self.contents.clips:
            self.progress.check()
            try:
                clip = clip_id(video)
                if originals.setdefault(clip, video) != video:
                    self.progress.info(
                        tr(
                            "{name} is a copy of {other}, and is left out.",
                            name=video.name,
                            other=originals[clip].name,
                        )
                    )
                    continue
                if clip in skip:
                    self.outcome.known[clip] = video
                    continue
                self.wanted.add(video)
                if video not in taken:
                    recordings.append(_open(video, self.settings))
                    taken |= {clip.path for clip in recordings[-1].clips}
            except (InputError, OSError) as error:
                self._fail([video], error)
        if sum(not r.clips[0].photos for r in recordings) > 1 and self.settings.start_s is not None:
            raise InputError(tr("One video start cannot fit several recordings. Leave it blank."))
        return recordings

    def _tracks(self) -> list[Path]:
        tracks = []
        for path in self.contents.tracks:
            self.progress.check()
            try:
                route_of(path)
                tracks.append(path)
            except (InputError, OSError) as error:
                self.progress.info(tr("Not used as a track: {reason}", reason=error))
        return tracks

    def _pair(
        self,
        run: Runner,
        indices: list[int],
        tracks: list[Path],
        cameras: Sequence[Camera],
        progress: Progress,
    ) -> Iterator[tuple[int, Pairing]]:
        recordings = [self.recordings[index] for index in indices]
        jobs = [(each, tracks, _settings_for(each, self.settings), cameras) for each in recordings]
        for number, result in run(pair, jobs, progress):
            if isinstance(result, InputError):
                self._fail([clip.path for clip in recordings[number].clips], result)
            else:
                yield indices[number], result

    def pairings(self, run: Runner, cameras: Sequence[Camera]) -> dict[int, Pairing]:
        """A camera that one recording calibrates serves the others, whichever came first."""
        known = {
            i: found for i, r in enumerate(self.recordings) if (found := self.store.pairing(r))
        }
        new = [index for index in range(len(self.recordings)) if index not in known]
        tracks, unsure = self._tracks() if new else [], {}
        for index, pairing in self._pair(run, new, tracks, cameras, self.progress.part(0, 0.12)):
            if pairing.setup.camera_source in ("assumed", "file"):
                unsure[index] = pairing
            else:
                known[index] = self.store.keep_pairing(self.recordings[index], pairing)
        setups = [pairing.setup for _, pairing in sorted(known.items())]
        fresh = [setup.camera for setup in setups if setup.camera_source in WELL_CALIBRATED]
        again = [index for index in unsure if alike(unsure[index].setup.camera, fresh)]
        unsure.update(
            self._pair(run, again, tracks, [*fresh, *cameras], self.progress.part(0.12, 0.15))
        )
        for index, pairing in unsure.items():
            known[index] = self.store.keep_pairing(self.recordings[index], pairing)
        return dict(sorted(known.items()))

    def survey(self, run: Runner, cameras: Sequence[Camera]) -> FolderSurvey:
        results: dict[Path, ClipResult] = {}
        jobs = []
        for index, pairing in self.pairings(run, cameras).items():
            recording = self.recordings[index]
            for warning in pairing.warnings:
                self.progress.warn(f"{recording.clips[0].path.name}: {warning}")
            for place, clip in enumerate(recording.clips):
                if clip.path not in self.wanted:
                    continue
                if clip.path.exists() and (kept := self.store.clip(recording, place, pairing)):
                    results[clip.path] = _at_real_times(kept, clip)
                else:
                    jobs.append((recording, place, pairing, self.settings))
        self.outcome.reused = len(results) + len(self.outcome.known)
        for number, result in run(survey_clip, jobs, self.progress.part(0.15, 1)):
            recording, place, pairing, _ = jobs[number]
            path = recording.clips[place].path
            if isinstance(result, InputError) or not path.exists():
                self._fail([path], result if path.exists() else InputError(tr("The file is gone.")))
            else:
                kept = self.store.keep_clip(recording, place, pairing, result)
                results[path] = _at_real_times(kept, recording.clips[place])
                self.outcome.surveyed += 1
                self.progress.info(tr("Finished {name}", name=path.name))
        for _, result in sorted(results.items()):
            self.outcome.cracks += result.cracks
            self.outcome.candidates += result.candidates
            self.outcome.coverage += result.coverage
            self.outcome.strips += result.strips
            for warning in result.warnings:
                self.progress.warn(warning)
        return self.outcome


def survey_folder(
    folder: Path,
    snapshots: Path,
    settings: Settings = AUTOMATIC,
    scheduler: str | None = None,
    progress: Progress = QUIET,
    skip: Container[str] = (),
    cameras: Sequence[Camera] = (),
) -> FolderSurvey:
    """Every clip's cracks and coverage, ready for `rating.rate`. Resumes from `snapshots`.

    Clips whose ids are in `skip` are not surveyed. `cameras` were calibrated by earlier drives.
    """
    batch = _Batch(folder, snapshots, settings, progress, skip)
    with runner(scheduler) as run:
        outcome = batch.survey(run, cameras)
    if not outcome.coverage and not outcome.known:
        path, reason = next(iter(outcome.failed.items()))
        raise InputError(
            tr("No clip could be surveyed. {name}: {reason}", name=path.name, reason=reason)
        )
    return outcome
