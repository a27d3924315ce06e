"""What the algorithms that rate roads share: stored surveys in, and the three layers out."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingUtils, QgsVectorLayer

from ..core.defect_classes import KINDS
from ..core.errors import InputError
from ..core.language import tr
from ..core.publishing.palette import label
from ..core.records import Crack, Stretch
from . import styles
from .inputs import Inputs
from .mosaics import write_shapes
from .outputs import Outputs
from .reading import Source, layer_file
from .roads import OPTIONS, read_roads, segment_length_m
from .writing import Style, table_of, write, write_cracks, write_segments

#: The property in which a segments layer records the inputs that would rate it again.
RATED_WITH = "pavetrace/rated_with"
#: The property that is the same in the layers of one survey.
SURVEY_MARK = "pavetrace/survey"


def clip_counts(found: Any) -> dict[str, int]:
    return {
        "CLIPS_SURVEYED": found.surveyed,
        "CLIPS_REUSED": found.reused,
        "CLIPS_FAILED": len(found.failed),
    }


def stored_surveys(inputs: Inputs) -> tuple[list[Crack], list[Stretch]]:
    """Whole, whatever filter is on. Coverage without its cracks would pass for sound road."""
    from ..core.defects.layers import from_one_survey

    found = [source.unfiltered().cracks() for source in inputs.sources("CRACKS")]
    cracks, coverage = [crack for layer in found for crack in layer], []
    spare = sum(not layer for layer in found)
    for source in inputs.sources("COVERAGE"):
        stretches = source.coverage()
        coverage += stretches
        sound = all(stretch.clip_defects == 0 for stretch in stretches)
        if not sound and not from_one_survey(cracks, stretches) and (spare := spare - 1) < 0:
            raise InputError(
                tr(
                    "None of the cracks is from the drives in {layer}. Give that survey's cracks "
                    "layer too, even if it is empty.",
                    layer=source.file or source.features.sourceName(),
                )
            )
    return cracks, coverage


def _marked(style: Style, coverage: Sequence[Stretch]) -> Callable[[QgsVectorLayer], None]:
    from ..core.rating.ratings import survey_mark

    def style_and_mark(layer: QgsVectorLayer) -> None:
        styles.on_the_map(style)(layer)
        styles.name_fields(layer)
        layer.setCustomProperty(SURVEY_MARK, survey_mark(coverage))

    return style_and_mark


class RoadRating:
    """Reads the roads at once, so that a fault in them shows before hours of video are read."""

    def __init__(self, inputs: Inputs, outputs: Outputs) -> None:
        self._inputs, self._outputs = inputs, outputs
        self._roads, self._length_m = read_roads(inputs), segment_length_m(inputs)
        self._recipe: dict[str, object] = {"SEGMENT_LENGTH": self._length_m}
        if self._roads and (layer := inputs.layer("ROADS")):
            self._recipe |= {name: inputs.text(name) for name in OPTIONS if inputs.text(name)}
            # A database's address may hold a password, so only a file's is stored.
            self._recipe["ROADS"] = layer.source() if self._roads.source.file else layer.id()

    def _style(self, layer: QgsVectorLayer) -> None:
        styles.segments(layer)
        layer.setCustomProperty(RATED_WITH, json.dumps(self._recipe))

    def write(
        self, cracks: list[Crack], coverage: list[Stretch], cracks_output: str, done: float
    ) -> list[Crack]:
        """`done` is the share of the whole run that has passed. Returns the rated cracks."""
        from ..core.rating import rate
        from ..core.rating.ratings import why_none_rated

        progress = self._inputs.progress.part(done, 1)
        roads = (self._roads.source, self._roads.rows) if self._roads else None
        rating = rate(
            cracks,
            coverage,
            roads[1].records if roads else [],
            self._length_m,
            progress.part(0, 0.6),
        )
        write_segments(self._outputs, rating.segments, roads, _marked(self._style, coverage))
        progress.reach(0.8)
        write_cracks(self._outputs, cracks_output, rating.cracks, _marked(styles.cracks, coverage))
        rated_km = sum(s.length_m for s in rating.segments if s.pci_est is not None) / 1000
        progress.info(tr("Road rated: {length:.2f} km", length=rated_km))
        if not rated_km:
            progress.warn(why_none_rated(rating.segments))
        counts: Counter[str] = Counter()
        for crack in rating.cracks:
            counts[crack.kind] += crack.counted
        progress.info(", ".join(f"{label(kind)}: {counts[kind]}" for kind in KINDS))
        return rating.cracks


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

    def _earlier(self) -> list[Crack]:
        """The cracks in the file that this run would replace."""
        uri = self._outputs.existing("CRACKS")
        options = QgsVectorLayer.LayerOptions(False)
        options.forceReadOnly = True
        layer = QgsVectorLayer(uri, "cracks", "ogr", options) if uri else None
        if not (layer and layer.isValid() and {"class", "status"} <= set(layer.fields().names())):
            return []
        cracks = Source(layer, layer_file(layer), self._inputs.context).cracks()
        # Or QGIS's connection pool keeps the file open, and Windows refuses to replace it.
        layer.dataProvider().reloadData()
        return cracks

    def check_reviews(self, video: Path) -> None:
        """Refuses now what `write` would refuse only after the whole survey."""
        from ..core.defects.decisions import decision_in

        if earlier := list(filter(decision_in, self._earlier())):
            from ..core.defects.layers import check_clips
            from ..core.video.identity import clip_id
            from ..core.video.recording import open_recording

            check_clips(earlier, {clip_id(clip.path) for clip in open_recording(video).clips})

    def write(self, cracks: list[Crack], coverage: list[Stretch]) -> None:
        from ..core.defects.decisions import decision_in
        from ..core.defects.layers import keep_reviews
        from ..core.rating.ratings import with_defect_counts

        folder = self._outputs.files["SNAPSHOTS"]
        cracks = [replace(c, snapshot=str(folder / Path(c.snapshot or "").name)) for c in cracks]
        earlier = self._earlier()
        cracks = keep_reviews(cracks, earlier, coverage)
        if reviewed := sum(bool(decision_in(row)) for row in earlier):
            self._inputs.progress.info(
                tr("Kept {count} reviewed cracks from the earlier run.", count=reviewed)
            )
        rated = self._rating.write(cracks, coverage, "CRACKS", 0.95)
        write_shapes(self._outputs, rated)
        table = table_of(Stretch, with_defect_counts(coverage, rated))
        write(self._outputs, "COVERAGE", table, _marked(styles.coverage, coverage))
