"""Layers in, records out."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeatureRequest,
    QgsGeometry,
    QgsProviderRegistry,
    QgsWkbTypes,
)

from ..core.errors import InputError
from ..core.language import tr
from ..core.progress import QUIET, Progress
from ..core.records import SEVERITIES, Crack, Segment, Stretch, columns, condition
from .schema import READERS, WGS84, is_null

MOST_FEATURES = 5_000_000
SHAPEFILE_NAME_LENGTH = 10


def layer_file(layer: Any) -> Path | None:
    if layer is None or layer.providerType() == "memory":
        return None
    path = (
        QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("path")
    )
    return Path(path) if path else None


@dataclass
class Rows:
    """A layer's records, and beside each its feature's id and attributes."""

    records: list[Any]
    ids: list[int]
    attributes: list[list[Any]]

    def only(self, wanted: Sequence[bool]) -> Rows:
        return Rows(
            records=list(compress(self.records, wanted)),
            ids=list(compress(self.ids, wanted)),
            attributes=list(compress(self.attributes, wanted)),
        )


@dataclass
class Source:
    """`features` is a layer or a feature source; `file` is where it is stored, if anywhere."""

    features: Any
    file: Path | None
    context: Any
    progress: Progress = QUIET
    #: The features that the layer's filter hides, where they are to be read too.
    hidden: Sequence[Any] = ()

    @property
    def text_file(self) -> Path | None:
        """For reading a table ourselves: GDAL takes a title row for the headings."""
        return (
            self.file
            if self.file and self.file.suffix.lower() in (".csv", ".tsv", ".txt")
            else None
        )

    def unfiltered(self) -> Source:
        """Of a layer. Its unsaved edits still count."""
        if not self.features.subsetString():
            return self
        whole = self.features.clone()
        whole.setSubsetString("")
        shown = {feature.id() for feature in self.features.dataProvider().getFeatures()}
        every = list(whole.getFeatures())
        if not whole.isValid() or len(every) < max(whole.featureCount(), len(shown), 1):
            raise InputError(
                tr(
                    "Take the filter off {name}, so that all of it is used.",
                    name=self.features.name(),
                )
            )
        return replace(self, hidden=[feature for feature in every if feature.id() not in shown])

    def index(self, name: str) -> int:
        fields = self.features.fields()
        if (whole := fields.lookupField(name)) >= 0:
            return whole
        # GDAL numbers the second of two names that are cut to the same.
        short, second = name[:SHAPEFILE_NAME_LENGTH], f"{name[: SHAPEFILE_NAME_LENGTH - 2]}_1"
        if min(fields.lookupField(short), fields.lookupField(second)) >= 0:
            raise InputError(
                tr(
                    "In the layer {layer}, either {one} or {other} could be {name}, since a "
                    "Shapefile cuts names short. Rename the one that is yours.",
                    layer=self.features.sourceName(),
                    one=short,
                    other=second,
                    name=name,
                )
            )
        return fields.lookupField(short)

    def require(self, names: Sequence[str]) -> None:
        if lacking := [name for name in names if self.index(name) < 0]:
            raise InputError(
                tr(
                    "The layer {layer} lacks the fields {names}. Check that it is the right layer.",
                    layer=self.features.sourceName(),
                    names=", ".join(lacking),
                )
            )

    def _each(self, request: Any) -> Iterator[Any]:
        if self.features.featureCount() > MOST_FEATURES:
            raise InputError(
                tr("A layer has over {limit:,} features. Select fewer.", limit=MOST_FEATURES)
            )
        for feature in chain(
            self.features.getFeatures(request or QgsFeatureRequest()), self.hidden
        ):
            self.progress.check()
            yield feature

    def _shapes(self, request: Any = None) -> Rows:
        """Flat Shapely geometries in WGS 84. Features with none are left out."""
        import shapely

        crs = self.features.sourceCrs()
        wrong_crs = InputError(
            tr(
                "The CRS of the layer {layer} is missing or wrong. Set it "
                "in the layer's properties.",
                layer=self.features.sourceName(),
            )
        )
        transform = QgsCoordinateTransform(crs, WGS84, self.context.transformContext())
        rows = Rows([], [], [])
        for feature in self._each(request):
            geometry = feature.geometry()
            if geometry.isEmpty():
                continue
            if QgsWkbTypes.isCurvedType(geometry.wkbType()):
                geometry = QgsGeometry(geometry.constGet().segmentize())
            if geometry.wkbType() not in (Qgis.WkbType.Point, Qgis.WkbType.LineString):
                geometry.get().dropMValue()
                geometry.get().dropZValue()
            try:
                geometry.transform(transform)
            except QgsCsException as error:
                raise wrong_crs from error
            rows.records.append(bytes(geometry.asWkb()))
            rows.ids.append(feature.id())
            rows.attributes.append(feature.attributes())
        shapes = shapely.from_wkb(rows.records, on_invalid="ignore") if rows.ids else []
        if len(shapes) and not (
            crs.isValid() and (abs(shapely.total_bounds(shapes)) <= (360, 90) * 2).all()
        ):
            raise wrong_crs
        rows.records = list(shapes)
        return rows

    def values(self, record_type: Any, attributes: list[list[Any]]) -> Iterator[dict[str, Any]]:
        present = [
            (c.attribute, i, READERS[c.type])
            for c in columns(record_type)
            if (i := self.index(c.name)) >= 0
        ]
        try:
            for row in attributes:
                yield {
                    name: read(row[i])
                    for name, i, read in present
                    if not is_null(row[i]) and row[i] != ""
                }
        except (ValueError, TypeError) as error:
            raise InputError(
                tr(
                    "The layer {layer} has a value of the wrong type ({detail}). Correct it.",
                    layer=self.features.sourceName(),
                    detail=error,
                )
            ) from error

    def cracks(self, request: Any = None) -> list[Crack]:
        import shapely

        from ..core.defects.layers import with_origin

        self.require(["class"])
        rows = self._shapes(request)
        places = (
            shapely.get_coordinates(shapely.centroid(rows.records)).tolist() if rows.ids else []
        )
        rows_values = zip(places, self.values(Crack, rows.attributes))
        cracks = [Crack(lon, lat, row.pop("kind", ""), **row) for (lon, lat), row in rows_values]
        for crack in cracks:
            crack.kind, crack.status = crack.kind.strip().lower(), crack.status.strip().lower()
            crack.severity = next(
                (s for s in SEVERITIES if s == str(crack.severity).strip().lower()), None
            )
            if crack.snapshot and self.file:
                crack.snapshot = os.path.normpath(self.file.absolute().parent / crack.snapshot)
        return cracks if self.index("found_class") >= 0 else list(map(with_origin, cracks))

    def coverage(self, request: Any = None) -> list[Stretch]:
        self.require(["valid"])
        rows = self._shapes(request)
        values = self.values(Stretch, rows.attributes)
        return [
            Stretch(line, valid=row.pop("valid", False), **row)
            for line, row in zip(rows.records, values)
        ]

    def segments(self) -> Rows:
        from ..core.geodesy import lengths_m

        self.require(["pci_est"])
        rows = self._shapes()
        lines = zip(
            rows.records, rows.ids, lengths_m(rows.records), self.values(Segment, rows.attributes)
        )
        rows.records = []
        for line, fid, length_m, values in lines:
            usual: dict[str, Any] = {
                "road_id": str(fid),
                "from_m": 0.0,
                "to_m": length_m,
                "length_m": length_m,
            }
            values = usual | values
            if not values["length_m"] > 0:
                values["length_m"] = length_m
            # A town's own field of this name has other words, or other limits.
            if values.get("condition") not in ("unsurveyed", "excluded"):
                rated = "pci_est" in values
                values["condition"] = condition(values["pci_est"]) if rated else "unsurveyed"
            rows.records.append(Segment(line=line, road=None, **values))
        return rows

    def lines(self) -> Rows:
        """Features of any other shape are left out."""
        import shapely

        rows = self._shapes()
        return rows.only(shapely.get_dimensions(rows.records) == 1)

    def cells(self) -> list[list[str]]:
        """The whole table as text, field names first."""
        rows = [
            ["" if is_null(v) else str(v).strip() for v in f.attributes()] for f in self._each(None)
        ]
        return [self.features.fields().names(), *rows]
