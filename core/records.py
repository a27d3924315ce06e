"""The records that pass between stages. Positions are WGS 84 longitude and latitude."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from datetime import date, datetime
from typing import Any

from .defect_classes import MENDED, RATED

#: A Shapely geometry. Not imported, so that QGIS can start without loading Shapely.
Geometry = Any

SEVERITIES = ("low", "medium", "high")
STATUSES = ("unreviewed", "confirmed", "rejected", "repaired")
#: A pass this much older than the latest shows how the road was, not how it is.
SAME_SURVEY_S = 90 * 86_400
#: Only asphalt is rated. A surface of None is taken for asphalt; users may name others.
ASPHALT, PAVING, UNPAVED = "asphalt", "paving", "unpaved"
LANE_WIDTH_M = 3.5
#: The width of road that a linear crack is taken to damage.
CREDITED_WIDTH_M = 0.3


def gravity(kind: str, length_m: float | None, area_m2: float | None) -> float:
    """For putting the worst defects first: about its worth in square metres of alligator."""
    if kind == "pothole":
        return 5 + (area_m2 or 0)
    worth = 1 if kind == "alligator" else 0.1 if kind in MENDED else 0.3
    return worth * (area_m2 or CREDITED_WIDTH_M * (length_m or 0))


def condition(pci: float) -> str:
    return "good" if pci > 70 else "fair" if pci > 55 else "poor"


@dataclass
class Crack:
    """One physical defect. `kind` is the layer's `class` field.

    `features` is the detector's description of it, as float16 values, and `shape` its lines or
    outline. Neither is a layer field.
    """

    lon: float
    lat: float
    kind: str
    count: int = 1
    time: datetime | None = None
    snapshot: str | None = None
    sightings: int | None = None
    confidence: float | None = None
    accuracy_m: float | None = None
    length_m: float | None = None
    area_m2: float | None = None
    width_mm: float | None = None
    severity: str | None = None
    video: str | None = None
    video_s: float | None = None
    status: str = "unreviewed"
    box: str | None = None
    passes: int | None = None
    road_id: str | None = None
    chainage_m: float | None = None
    side: str | None = None
    direction: str | None = None
    defect_id: str | None = None
    note: str | None = None
    clip_id: str | None = None
    found_class: str | None = None
    found_severity: str | None = None
    merged_in: str | None = None
    width_max_mm: float | None = None
    #: Only where the frame must be turned to show the road as it is.
    camera_model: str | None = None
    features: bytes | None = field(default=None, repr=False)
    shape: Geometry | None = field(default=None, repr=False)

    @property
    def counted(self) -> int:
        """What it adds to its segment's `count`."""
        standing = self.kind in RATED and self.status not in ("rejected", "repaired")
        return self.count if standing else 0


@dataclass
class Stretch:
    """A piece of the driven path."""

    line: Geometry
    video: str | None = None
    time: datetime | None = None
    width_m: float | None = None
    valid: bool = True
    reason: str | None = None
    clock: str | None = None
    camera: str | None = None
    video_s: float | None = None
    video_end_s: float | None = None
    camera_model: str | None = None
    surface: str | None = None
    clip_id: str | None = None
    clip_defects: int | None = None
    finest_mm: float | None = None


@dataclass
class Strip:
    """Some of a clip's lane, seen from above and straightened, in the file `picture`.

    The points of `line` lie evenly up the picture's middle, in the order of driving.
    """

    line: Geometry
    picture: str
    length_m: float
    video: str | None = None
    clip_id: str | None = None
    time: datetime | None = None
    video_s: float | None = None
    video_end_s: float | None = None


@dataclass
class CrackShape:
    """A defect's lines or outline, with the fields by which they are drawn."""

    line: Geometry
    defect_id: str | None
    kind: str
    status: str
    count: int
    severity: str | None
    length_m: float | None
    area_m2: float | None


@dataclass
class Road:
    """A centre line, in one part or several. One that is not `rated` gets no score.

    A `surface`, where given, holds whatever the footage shows. `oneway` is the only direction in
    which it may be driven, forward or backward. A record copies `attributes` to its blocks.
    """

    line: Geometry
    road_id: str
    width_m: float | None = None
    rated: bool = True
    surface: str | None = None
    street: str | None = None
    oneway: str | None = None
    attributes: dict[str, Any] = field(default_factory=dict)


@dataclass
class Segment:
    """`road` is the index of its road among those given, or None along the driven path."""

    line: Geometry
    road: int | None
    road_id: str
    from_m: float
    to_m: float
    length_m: float
    width_m: float | None = None
    coverage: float = 0.0
    passes: int = 0
    seen_m2: float = 0.0
    count: int = 0
    n_longitudinal: int = 0
    n_transverse: int = 0
    n_alligator: int = 0
    n_block: int = 0
    n_pothole: int = 0
    n_sealed: int = 0
    n_patch: int = 0
    n_other: int = 0
    longitudinal_m: float = 0.0
    transverse_m: float = 0.0
    alligator_m2: float = 0.0
    block_m2: float = 0.0
    pothole_m2: float = 0.0
    sealed_m: float = 0.0
    patch_m2: float = 0.0
    crack_pct: float | None = None
    pci_est: float | None = None
    pci_min: float | None = None
    pci_max: float | None = None
    condition: str = "unsurveyed"
    surveyed: date | None = None
    surface: str | None = None
    rated_by: str | None = None
    finest_mm: float | None = None


@dataclass
class Block(Segment):
    """A street from junction to junction. `pci_set` is the rating that an engineer gave it."""

    block_id: str = ""
    street: str | None = None
    from_street: str | None = None
    to_street: str | None = None
    oneway: str | None = None
    filmed_forward: date | None = None
    filmed_backward: date | None = None
    history: str | None = None
    reviewed: float | None = None
    pci_set: float | None = None
    note: str | None = None


@dataclass
class Box:
    """A region found in a still image, in pixels."""

    image: str
    kind: str
    confidence: float
    xmin: float
    ymin: float
    xmax: float
    ymax: float


@dataclass(frozen=True)
class Column:
    """A record's attribute as a layer's field. `type` is the name of its Python type."""

    attribute: str
    name: str
    type: str


_NOT_FIELDS = ("lon", "lat", "line", "road", "features", "shape", "attributes")


def columns(record_type: Any) -> list[Column]:
    return [
        Column(f.name, "class" if f.name == "kind" else f.name, str(f.type).split(" ")[0])
        for f in fields(record_type)
        if f.name not in _NOT_FIELDS
    ]
