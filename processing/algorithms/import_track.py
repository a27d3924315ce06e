"""pavetrace:importtrack"""

from typing import Any

from qgis.core import Qgis, QgsGeometry, QgsPointXY

from ...core.language import tr
from ...core.records import Column
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..schema import make_fields, to_qt
from ..writing import Table, write


class ImportTrack(Algorithm):
    NAME = "importtrack"

    def displayName(self) -> str:
        return tr("Import a GPS track")

    def shortHelpString(self) -> str:
        return tr(
            "Loads every timed position in a track file or a video as a point, exactly as "
            "logged. Times with no zone are taken as UTC."
        )

    def parameters(self) -> list[Any]:
        return [
            define.file(
                "INPUT",
                tr("GPS track"),
                tr("GPX, NMEA, KML, TCX, FIT, a table, a point layer, or a video with GPS."),
            ),
            define.sink(
                "OUTPUT", tr("Track"), tr("A point with a time for each fix."), define.POINTS
            ),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.times import to_datetime
        from ...core.tracks import read_track

        fixes = read_track(inputs.path("INPUT"))
        rows = (
            (QgsGeometry.fromPointXY(QgsPointXY(*place)), [to_qt(to_datetime(time_s)), *place])
            for place, time_s in zip(fixes.lonlat.tolist(), fixes.time_s.tolist())
        )
        # The place is in fields too, since a CSV file or a workbook keeps no geometry.
        types = {"time": "datetime", "longitude": "float", "latitude": "float"}
        fields = make_fields([Column(name, name, kind) for name, kind in types.items()])
        write(outputs, "OUTPUT", Table(fields, Qgis.WkbType.Point, rows))
        return {}
