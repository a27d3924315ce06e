"""Surveys beside the drive's own time, bare decoding and a YOLOv8n loop."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import cv2
import numpy as np

from ... import classFactory
from ...core.detection.catalogue import QUICK
from ...core.scanning import view
from ...core.settings import Settings
from ...core.survey import survey
from ...core.times import iso
from ...core.video.threads import single_threaded_libraries
from ..qgis_process import QgisProcess
from ..simulator.trip import START_S
from . import yolo_peer
from .clips import CAMERA, TRIP, Clips
from .timing import Starter, algorithm, command, measure

WITH_QUICK = {"DETECTOR": 3}
CAMERA_GIVEN = WITH_QUICK | {
    "CAMERA_HEIGHT": CAMERA.height_m,
    "CAMERA_PITCH": CAMERA.pitch_deg,
    "CAMERA_FOV": CAMERA.fov_deg,
    "CAMERA_FACING": 0,
}
ALL_GIVEN = CAMERA_GIVEN | {"VIDEO_START": iso(START_S)}


def _survey(qgis: QgisProcess, video: Path, track: Path, given: dict[str, Any]) -> Starter:
    layers = {
        name: video.with_name("out") / f"{name}.gpkg" for name in ("CRACKS", "SEGMENTS", "COVERAGE")
    }
    return algorithm(qgis, "survey", VIDEO=video, TRACK=track, **given, **layers)


def _decoding(clips: Clips, video: Path) -> Starter:
    return command(clips.ffmpeg, "-v", "error", "-i", video, "-f", "null", "-")


def _seconds(work: Callable[[], object], runs: int) -> float:
    times_s = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - began)
    return median(times_s)


def _network_ms(path: Path, size: tuple[int, int]) -> float:
    net, blob = cv2.dnn.readNetFromONNX(str(path)), np.zeros((1, 3, *size[::-1]), "f")
    with single_threaded_libraries():
        return 1000 * _seconds(
            lambda: (net.setInput(blob), net.forward(net.getUnconnectedOutLayersNames())), 25
        )


def _in_this_process(clips: Clips, detector: int, runs: int) -> dict[str, float]:
    """Seconds for the minute's clip with nothing given, from the toolbox and from Python."""
    from qgis import processing

    plugin, video, track = classFactory(None), clips.minute(), clips.track()
    plugin.initProcessing()
    __import__("processing")  # fills in qgis.processing
    inputs = {
        "VIDEO": str(video),
        "TRACK": str(track),
        "DETECTOR": detector,
        "CRACKS": "memory:",
        "SEGMENTS": "memory:",
    }
    ways = {
        "toolbox": lambda: processing.run("pavetrace:survey", inputs),
        "Python": lambda: survey(video, track, clips.folder / "out", Settings(detector)),
    }
    seconds = {name: _seconds(work, runs) for name, work in ways.items()}
    plugin.unload()
    return seconds


def default_detector(qgis: QgisProcess, clips: Clips) -> None:
    ((seconds, megabytes),) = measure(_survey(qgis, clips.minute(), clips.track(), {}), runs=1)
    speed_km_h = 3.6 * TRIP.distance_m(TRIP.duration_s) / TRIP.duration_s
    print(f"default detector, nothing given, {speed_km_h:.0f} km/h, {megabytes:.0f} MB")
    for name, taken_s in ({"qgis_process": seconds} | _in_this_process(clips, 0, 1)).items():
        print(f"  {name}: {taken_s:.1f} s, {taken_s / TRIP.duration_s:.2f} x the drive", flush=True)


def with_mosaic(qgis: QgisProcess, clips: Clips) -> None:
    video, track = clips.minute(), clips.track()
    paths = [video.with_name("out") / f"mosaic.{ending}" for ending in ("gpkg", "tif")]
    cases = [{}, *({"MOSAIC": path} for path in paths)]
    (plain_s, plain_mb), *others = measure(*(_survey(qgis, video, track, c) for c in cases), runs=1)
    km = TRIP.distance_m(TRIP.duration_s) / 1000
    print(f"default survey: {plain_s:.1f} s, {plain_mb:.0f} MB")
    for path, (seconds, megabytes) in zip(paths, others, strict=True):
        print(
            f"  with {path.name}: {seconds / plain_s - 1:+.0%}, {megabytes:.0f} MB,",
            f"{path.stat().st_size / 1e6 / km:.1f} MB a km",
            flush=True,
        )
    for minutes in (1, 10):
        given = ALL_GIVEN | {"MOSAIC": paths[0]}
        ((seconds, megabytes),) = measure(
            _survey(qgis, clips.repeated(minutes), clips.track(minutes), given), runs=1
        )
        print(
            f"quick detector and a mosaic, {minutes} minutes: {seconds:.0f} s, {megabytes:.0f} MB",
            flush=True,
        )


def against_peers(qgis: QgisProcess, clips: Clips) -> None:
    network, numbers = (
        yolo_peer.write_network(clips.folder / "peer.onnx"),
        clips.folder / "frames.txt",
    )
    ours_ms, peer_ms = _network_ms(QUICK, view.SIZE), _network_ms(network, yolo_peer.SIZE)
    print(
        f"network, one core: {ours_ms:.1f} ms, YOLOv8n {peer_ms:.1f} ms, "
        f"ratio {ours_ms / peer_ms:.2f}"
    )
    firsts = np.unique(TRIP.distance_m(np.arange(1800) / 30) // 2.5, return_index=True)[1]
    numbers.write_text(" ".join(map(str, firsts)))
    for video in (clips.minute(), clips.ultra_hd()):
        cases: dict[str, dict] = {
            "all given": ALL_GIVEN,
            "camera given": CAMERA_GIVEN,
            "nothing given": WITH_QUICK,
        }
        (decoding_s, _), (peer_s, _), *ours = measure(
            _decoding(clips, video),
            command(sys.executable, yolo_peer.__file__, video, network, numbers),
            *(_survey(qgis, video, clips.track(), given) for given in cases.values()),
        )
        print(f"{video.name}: decoding {decoding_s:.1f} s, YOLOv8n loop {peer_s:.1f} s")
        for name, (seconds, megabytes) in zip(cases, ours, strict=True):
            print(
                f"  {name}: {seconds:.1f} s, {seconds / decoding_s:.2f} x decoding,",
                f"peer / survey {peer_s / seconds:.2f}, {megabytes:.0f} MB",
                flush=True,
            )
        if video == clips.minute():
            for name, seconds in _in_this_process(clips, 3, 3).items():
                print(f"  {name}, nothing given: {seconds / decoding_s:.2f} x decoding")


def long_drives(qgis: QgisProcess, clips: Clips) -> None:
    video, track = clips.repeated(10), clips.track(10)
    (decoding_s, _), (given_s, megabytes), (blank_s, _) = measure(
        _decoding(clips, video),
        _survey(qgis, video, track, ALL_GIVEN),
        _survey(qgis, video, track, WITH_QUICK),
        runs=1,
    )
    print(
        f"ten minutes: {given_s:.1f} s, {given_s / decoding_s:.2f} x decoding, {megabytes:.0f} MB;",
        f"estimating adds {blank_s / given_s - 1:.1%}",
        flush=True,
    )
    ((seconds, megabytes),) = measure(
        _survey(qgis, clips.repeated(60), clips.track(60, pace=0.25), ALL_GIVEN), runs=1
    )
    print(f"an hour at a quarter of the speed: {seconds:.0f} s, {megabytes:.0f} MB")
    clips.repeated(60).unlink()
