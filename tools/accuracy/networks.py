"""Matching drives to roads, and merging several passes."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import shapely
from osgeo import ogr
from scipy.optimize import linear_sum_assignment

from ...core.defect_classes import KINDS
from ...core.geodesy import LocalPlane, step_lengths
from ...core.rating import rate
from ...core.records import Crack, Road, Stretch
from ..simulator import town
from ..simulator.trip import PLANE, correlated_noise

_NOISE_MEMORY_M = 200
_TRIES = 5
_PASSES = (1, 2, 3, 5)


def _roads(path: Path) -> list[Road]:
    source = ogr.Open(str(path))
    return [
        Road(
            shapely.from_wkt(f.GetGeometryRef().ExportToWkt()),
            str(f.items().get("edge_id", f.GetFID())),
        )
        for f in source.GetLayer()
    ]


def _reference(folder: Path, trace: Path, roads: list[Road]) -> list[shapely.Geometry]:
    if (folder / "reference_route.geojson").exists():
        features = json.loads((folder / "reference_route.geojson").read_text())["features"]
        return [shapely.geometry.shape(feature["geometry"]) for feature in features]
    with (folder / "reference_routes.csv").open() as file:
        edges = [row["edge_id"] for row in csv.DictReader(file) if row["trace"] == trace.name]
    lines = {road.road_id: road.line for road in roads}
    return [lines[edge] for edge in edges]


def _as_driven(reference: list, lonlat: np.ndarray) -> list:
    """The reference lists whole edges, though a trace starts, ends and turns back midway."""
    if len(reference) == 1:
        return reference
    near = shapely.LineString(lonlat).buffer(1e-4)
    turns = [a for a, b in zip(reference, reference[1:], strict=False) if a is b]
    ends = (reference[0], reference[-1], *turns)
    return [line.intersection(near) if line in ends else line for line in reference]


def _agreement(
    lonlat: np.ndarray, roads: list[Road], reference: list, plane: LocalPlane
) -> tuple[float, float]:
    """The share of the reference that was matched, and of the matched that is in the reference."""
    segments = rate([], [Stretch(shapely.LineString(lonlat))], roads, 5).segments
    matched = [s.line for s in segments if s.road is not None and s.coverage >= 0.5]
    ours, theirs = (
        shapely.union_all(shapely.transform(lines, plane.to_metres))
        for lines in (matched, reference)
    )
    return theirs.intersection(ours.buffer(1)).length / theirs.length, ours.intersection(
        theirs.buffer(1)
    ).length / ours.length


def matching(data: Path, work: Path) -> None:
    for trace in sorted((data / "networks").glob("*/traces/*.gpx")):
        folder = trace.parents[1]
        roads = _roads(folder / "roads.gpkg")
        points = ElementTree.parse(trace).iterfind(".//{*}trkpt")
        lonlat = np.array([(point.get("lon"), point.get("lat")) for point in points], float)
        reference, plane = _as_driven(_reference(folder, trace, roads), lonlat), LocalPlane(lonlat)
        xy = plane.to_metres(lonlat)
        memory = _NOISE_MEMORY_M / step_lengths(xy).mean()
        noises = (
            correlated_noise(len(xy), 5, memory, np.random.default_rng(seed))
            for seed in range(_TRIES)
        )
        noisy = np.array(
            [_agreement(plane.to_lonlat(xy + noise), roads, reference, plane) for noise in noises]
        )
        found, right = _agreement(lonlat, roads, reference, plane)
        print(
            f"{trace.name}: {found:.1%} of the reference, {right:.1%} of the match right;",
            f"with 5 m of noise {noisy[:, 0].mean():.1%} (worst {noisy[:, 0].min():.1%}), "
            f"{noisy[:, 1].mean():.1%} right",
        )


def _f1(cracks: list[Crack], truth: np.ndarray, path: town.Path) -> float:
    found = PLANE.to_metres(np.array([(crack.lon, crack.lat) for crack in cracks]))
    near = np.linalg.norm(path.xy(truth[:, 0], truth[:, 1])[:, None] - found, axis=2) < 10
    near &= truth[:, 2:] == [KINDS.index(crack.kind) for crack in cracks]
    return float(2 * near[linear_sum_assignment(near, maximize=True)].sum() / sum(near.shape))


def _counted(surveys: list[tuple[list[Crack], list[Stretch]]], roads: list[Road]) -> list[Crack]:
    cracks = [crack for found, _ in surveys for crack in found]
    coverage = [stretch for _, driven in surveys for stretch in driven]
    return [crack for crack in rate(cracks, coverage, roads).cracks if crack.count]


def passes(data: Path, work: Path) -> None:
    """3 m of GPS drift, 20% missed, and false alarms of 15% on each pass of 4 km."""
    path, roads = town.Path(np.array([[0, 0], [1500, 0], [1500, 1000], [0, 1000]])), town.grid(15)
    for count in (100, 400, 1000):
        truth = path.defects(count, np.random.default_rng(count))
        surveys = [path.survey(truth, 10 + n, 3, 0.2, round(0.15 * count)) for n in range(5)]
        for used in (1, 5):
            counted = _counted(surveys[:used], roads)
            print(
                f"{count} cracks, {used} pass(es): count {len(counted) / count - 1:+.1%}, F1 "
                f"{_f1(counted, truth, path):.3f}"
            )
    _by_recall(path, roads)


def _by_recall(path: town.Path, roads: list[Road]) -> None:
    """The mean count of 200 potholes, with 3 m of GPS drift and no false alarms."""
    for recall in (0.3, 0.5, 0.7, 0.9):
        counts = np.zeros(len(_PASSES))
        for seed in range(_TRIES):
            truth = path.defects(200, np.random.default_rng(100 + seed))
            truth[:, 2] = KINDS.index("pothole")
            surveys = [
                path.survey(truth, 100 + 10 * seed + n, 3, 1 - recall) for n in range(max(_PASSES))
            ]
            counts += [len(_counted(surveys[:used], roads)) for used in _PASSES]
        print(f"recall {recall:.0%}, after {_PASSES} passes: {(counts / _TRIES).round(1).tolist()}")
