"""What the algorithms that rate roads share: the roads input and the three layers out."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from qgis.core import QgsFeatureRequest, QgsProcessingUtils, QgsVectorLayer

from ..core.defect_classes import KINDS
from ..core.language import tr
from ..core.publishing.palette import label
from ..core.records import Crack, Stretch
from . import styles
from .inputs import Inputs
from .outputs import Outputs
from .reading import Source, layer_file
from .writing import table_of, write, write_cracks, write_segments

#: The property in which a segments layer records the inputs that would rate it again.
RATED_WITH = "pavetrace/rated_with"
_FIELDS = ("ROAD_ID_FIELD", "WIDTH_FIELD", "EXCLUDE_FIELD")


class RoadRating:
    """Reads the roads at once, so that a fault in them shows before hours of video are read."""

    def __init__(self, inputs: Inputs, outputs: Outputs) -> None:
        self._inputs, self._outputs = inputs, outputs
        source = inputs.optional_source("ROADS")
        fields = {name: inputs.text(name) for name in _FIELDS}
        self._roads = (source, source.roads(*fields.values())) if source else None
        self._length_m = inputs.number("SEGMENT_LENGTH") or 50
        self._recipe: dict[str, object] = {"SEGMENT_LENGTH": self._length_m}
        if source and (layer := inputs.layer("ROADS")):
            # A database's address may hold a password, so only a file's is stored.
            self._recipe |= fields | {"ROADS": layer.source() if source.file else layer.id()}

    def _style(self, layer: QgsVectorLayer) -> None:
        styles.segments(layer)
        layer.setCustomProperty(RATED_WITH, json.dumps(self._recipe))

    def write(
        self, cracks: list[Crack], coverage: list[Stretch], cracks_output: str, done: float
    ) -> None:
        """`done` is the share of the whole run that has already passed."""
        from ..core.rating import rate

        progress = self._inputs.progress.part(done, 1)
        roads = self._roads[1].records if self._roads else []
        rating = rate(
            cracks,
            coverage,
            roads,
            self._length_m,
            progress.part(0, 0.6),
        )
        write_segments(self._outputs, rating.segments, self._roads, self._style)
        progress.reach(0.8)
        write_cracks(self._outputs, cracks_output, rating.cracks)
        rated_km = sum(s.length_m for s in rating.segments if s.pci_est is not None) / 1000
        progress.info(tr("Road rated: {length:.2f} km", length=rated_km))
        counts: Counter[str] = Counter()
        for crack in rating.cracks:
            counts[crack.kind] += crack.count * (crack.status != "rejected")
        progress.info(", ".join(f"{label(kind)}: {counts[kind]}" for kind in KINDS))


class SurveyLayers:
    def __init__(self, inputs: Inputs, outputs: Outputs) -> None:
        self._inputs, self._outputs = inputs, outputs
        self._rating = RoadRating(inputs, outputs)
        self._cracks_file = outputs.files.get("CRACKS")
        if outputs.is_temporary("SNAPSHOTS") and self._cracks_file:
            outputs.add(
                "SNAPSHOTS",
                self._cracks_file.with_name(f"{self._cracks_file.stem}_snapshots"),
                True,
            )
        elif "SNAPSHOTS" not in outputs.files:
            outputs.add(
                "SNAPSHOTS", Path(QgsProcessingUtils.generateTempFilename("snapshots")), True
            )

    def reviewed(self) -> list[Crack]:
        """The reviewed cracks in the file that this run would replace."""
        uri = self._outputs.existing("CRACKS")
        options = QgsVectorLayer.LayerOptions(False)
        options.forceReadOnly = True
        layer = QgsVectorLayer(uri, "cracks", "ogr", options) if uri else None
        if not (layer and layer.isValid() and {"class", "status"} <= set(layer.fields().names())):
            return []
        request = QgsFeatureRequest().setFilterExpression("\"status\" in ('confirmed', 'rejected')")
        return Source(layer, layer_file(layer), self._inputs.context).cracks(request)

    def check_reviews(self, video: Path) -> None:
        """Refuses now what `write` would refuse only after the whole survey."""
        if reviewed := self.reviewed():
            from ..core.town.review import keep_reviews
            from ..core.video.recording import open_recording

            keep_reviews([], reviewed, {str(clip.path) for clip in open_recording(video).clips})

    def write(self, cracks: list[Crack], coverage: list[Stretch]) -> None:
        folder = self._outputs.files["SNAPSHOTS"]
        cracks = [replace(c, snapshot=str(folder / Path(c.snapshot or "").name)) for c in cracks]
        if reviewed := self.reviewed():
            from ..core.town.review import keep_reviews

            cracks = keep_reviews(cracks, reviewed, {stretch.video for stretch in coverage})
            self._inputs.progress.info(
                tr("Kept {count} reviewed cracks from the earlier run.", count=len(reviewed))
            )
        self._rating.write(cracks, coverage, "CRACKS", 0.95)
        write(self._outputs, "COVERAGE", table_of(Stretch, coverage), styles.coverage)
