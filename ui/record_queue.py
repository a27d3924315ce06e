"""A record's cracks in review order. Each decision is saved, and its block rated, at once."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingUtils, QgsProject, QgsVectorLayer

from ..core.defects.decisions import Decision
from ..core.records import Crack
from ..core.town import looking
from ..core.town.record import Record, open_record
from ..processing import record_layers
from .crack_queue import CrackQueue


class RecordQueue(CrackQueue):
    """The layer's filter chooses what is reviewed. The ratings always rest on the whole record."""

    def __init__(self, layer: QgsVectorLayer, worst_first: bool, record: Path) -> None:
        super().__init__(layer, worst_first)
        self.record = record
        self._taken: list[tuple[int, str, Decision | None]] = []

    @contextmanager
    def _changing(self) -> Iterator[Record]:
        with open_record(self.record) as town:
            yield town
        record_layers.refresh(self.record, QgsProject.instance())

    def crack(self) -> Crack | None:
        return looking.crack(self.record, self.ids[self.position]) if self.ids else None

    def change(self, values: dict[str, Any]) -> None:
        if (crack := self.crack()) and crack.defect_id:
            with self._changing() as town:
                before = town.decide(crack.defect_id, **values)
            self._taken.append((self.ids[self.position], crack.defect_id, before))

    def undo(self) -> None:
        if self._taken:
            fid, defect_id, before = self._taken[-1]
            with self._changing() as town:
                town.restore(defect_id, before)
            self._taken.pop()
            if fid not in self.ids:  # saving an edit has since put it outside the layer's filter
                self.ids.insert(self.position, fid)
            self.position = self.ids.index(fid)
            if self.crack() is None:
                self.ids.remove(fid)
            self.move(0)

    def snapshot_folder(self) -> Path:
        return Path(QgsProcessingUtils.tempFolder())

    def add(self, crack: Crack) -> None:
        with self._changing() as town:
            defect_id = town.add_defect(crack)
        self.ids.insert(self.position, looking.feature_of(self.record, defect_id))
        self._taken.append((self.ids[self.position], defect_id, None))

    def coverage(self) -> QgsVectorLayer:
        return QgsVectorLayer(f"{self.record}|layername=coverage", "coverage", "ogr")
