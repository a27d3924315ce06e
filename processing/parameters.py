"""Parameter definitions, each with its help text."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingOutputNumber,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterString,
)

from ..core.language import tr
from ..core.units import FOOT_M, units

POINTS = Qgis.ProcessingSourceType.VectorPoint
LINES = Qgis.ProcessingSourceType.VectorLine
TABLE = Qgis.ProcessingSourceType.Vector


def helped(parameter: Any, help_text: str) -> Any:
    parameter.setHelp(help_text)
    return parameter


def advanced(parameter: Any) -> Any:
    parameter.setFlags(parameter.flags() | Qgis.ProcessingParameterFlag.Advanced)
    return parameter


def hidden(parameter: Any) -> Any:
    """Accepted from scripts, and left out of dialogs."""
    parameter.setFlags(parameter.flags() | Qgis.ProcessingParameterFlag.Hidden)
    return parameter


def file(name: str, title: str, help_text: str, optional: bool = False) -> Any:
    # QGIS's own "all files" is *.*, which turns away a logger's file that has no extension.
    parameter = QgsProcessingParameterFile(
        name, title, optional=optional, fileFilter=tr("All files") + " (*)"
    )
    return helped(parameter, help_text)


def folder(name: str, title: str, help_text: str) -> Any:
    behaviour = Qgis.ProcessingFileParameterBehavior.Folder
    return helped(QgsProcessingParameterFile(name, title, behaviour), help_text)


def layer(name: str, title: str, help_text: str, kind: Any, optional: bool = False) -> Any:
    return helped(
        QgsProcessingParameterFeatureSource(name, title, [kind], optional=optional), help_text
    )


def layers(name: str, title: str, help_text: str, kind: Any) -> Any:
    return helped(QgsProcessingParameterMultipleLayers(name, title, kind), help_text)


def field(name: str, title: str, help_text: str, parent: str, optional: bool = True) -> Any:
    return helped(
        QgsProcessingParameterField(name, title, None, parent, optional=optional), help_text
    )


def text(name: str, title: str, help_text: str, optional: bool = True) -> Any:
    return helped(QgsProcessingParameterString(name, title, optional=optional), help_text)


def switch(name: str, title: str, help_text: str, default: bool) -> Any:
    return helped(QgsProcessingParameterBoolean(name, title, default), help_text)


def choice(name: str, title: str, help_text: str, options: list[str], default: int | None) -> Any:
    parameter = QgsProcessingParameterEnum(name, title, options, False, default, default is None)
    return helped(parameter, help_text)


def number(
    name: str,
    title: str,
    help_text: str,
    limits: tuple[float, float],
    default: float | None = None,
    optional: bool = True,
) -> Any:
    kind = Qgis.ProcessingNumberParameterType.Double
    parameter = QgsProcessingParameterNumber(name, title, kind, default, optional, *limits)
    parameter.setMetadata({"widget_wrapper": {"decimals": 2}})
    return helped(parameter, help_text)


def length(
    name: str, title: str, help_text: str, limits: tuple[float, float], default: float | None = None
) -> list[Any]:
    """In metres, and as NAME_FT in feet. Dialogs show the user's; scripts may give either."""
    metres = number(name, f"{title} (m)", help_text, limits, default)
    limits_ft = round(limits[0] / FOOT_M), round(limits[1] / FOOT_M)
    usual = f" {tr('Blank is {feet:.0f} ft.', feet=default / FOOT_M)}" if default else ""
    feet = number(f"{name}_FT", f"{title} (ft)", help_text + usual, limits_ft)
    hidden(metres if units().us else feet)
    return [metres, feet]


def sink(
    name: str, title: str, help_text: str, kind: Any, optional: bool = False, usual: bool = True
) -> Any:
    return helped(
        QgsProcessingParameterFeatureSink(name, title, kind, None, optional, usual), help_text
    )


def file_out(
    name: str, title: str, help_text: str, pattern: str, optional: bool = False, usual: bool = True
) -> Any:
    return helped(
        QgsProcessingParameterFileDestination(name, title, pattern, None, optional, usual),
        help_text,
    )


def folder_out(name: str, title: str, help_text: str, optional: bool = False) -> Any:
    return helped(
        QgsProcessingParameterFolderDestination(name, title, None, optional, True), help_text
    )


def web_page() -> Any:
    return file_out("OUTPUT", tr("Page"), tr("An HTML page to open in a browser."), "HTML (*.html)")


def labelled_images() -> list[Any]:
    return [
        folder(
            "INPUT",
            tr("Folder of labelled images"),
            tr("With boxes.csv, COCO, Pascal VOC or YOLO files, or one folder per class."),
        ),
        advanced(
            file("LABELS", tr("Table of boxes"), tr("A boxes.csv that is not in the folder."), True)
        ),
    ]


def detector() -> list[Any]:
    names = [
        tr("Neural network (most accurate)"),
        "LBP-PCA-SVM",
        tr("Region/wavelet hierarchy"),
        tr("Quick neural network"),
    ]
    return [
        choice(
            "DETECTOR",
            tr("Detector"),
            tr(
                "The quick network finds less. LBP and the hierarchy are published methods, "
                "for comparison."
            ),
            names,
            0,
        ),
        file("MODEL", tr("Model file"), tr("Your own model, in place of the bundled one."), True),
    ]


def recording() -> list[Any]:
    return [
        file(
            "VIDEO", tr("Video"), tr("The camera's original MP4, MOV, AVI, MKV, WebM or TS file.")
        ),
        file(
            "TRACK",
            tr("GPS track"),
            tr(
                "GPX, NMEA, KML, TCX, FIT, a table or a point layer. Leave blank if the camera has "
                "GPS, or if the track lies beside the video under its name."
            ),
            True,
        ),
    ]


def survey_settings() -> list[Any]:
    blank = tr("Leave blank to have it estimated.")
    settings = [
        *length("CAMERA_HEIGHT", tr("Camera height above the road"), blank, (0.3, 6)),
        number("CAMERA_PITCH", tr("Camera pitch (degrees below horizontal)"), blank, (-30, 90)),
        number("CAMERA_FOV", tr("Horizontal field of view (degrees)"), blank, (20, 170)),
        choice("CAMERA_FACING", tr("Camera facing"), blank, [tr("Forward"), tr("Rear")], None),
        text(
            "VIDEO_START",
            tr("Video start"),
            tr(
                "The time of the first frame, such as 2026-03-04T15:06:07Z; UTC unless a zone is "
                "given. Leave this and the offset blank to have it estimated."
            ),
        ),
        number(
            "TIME_OFFSET",
            tr("Time offset (s)"),
            tr("Added to the video start, or to the video's own date if that is blank."),
            (-1e9, 1e9),
        ),
        switch(
            "WHOLE_RECORDING",
            tr("Join the recording's other chapters"),
            tr(
                "GoPro chapters and dashcam clips that follow on, in the "
                "same folder, are one drive."
            ),
            True,
        ),
        *detector(),
    ]
    return [advanced(parameter) for parameter in settings]


def roads() -> list[Any]:
    return [
        layer(
            "ROADS",
            tr("Roads"),
            tr("Centre lines in any CRS. Without them, segments follow the drive."),
            LINES,
            True,
        ),
        field(
            "ROAD_ID_FIELD",
            tr("Road name or id field"),
            tr("Names each road in the results."),
            "ROADS",
        ),
        advanced(
            field(
                "NAME_FIELD",
                tr("Street name field"),
                tr("Names the blocks and their cross streets, if the field above is an id."),
                "ROADS",
            )
        ),
        advanced(
            field(
                "WIDTH_FIELD",
                tr("Road width field"),
                tr(
                    "Such as 5.5, 5.5 m or 18 ft. Without it, a road is 3.5 m wide for each lane "
                    "surveyed."
                ),
                "ROADS",
            )
        ),
        advanced(
            choice(
                "WIDTH_UNIT",
                tr("Width unit"),
                tr("For widths that name none. Leave blank to have it worked out."),
                [tr("Metres"), tr("Feet")],
                None,
            )
        ),
        advanced(
            field(
                "SURFACE_FIELD",
                tr("Surface field"),
                tr("Only asphalt is rated. Where it is empty, the footage decides."),
                "ROADS",
            )
        ),
        advanced(
            text(
                "ASPHALT_VALUES",
                tr("Values that mean asphalt"),
                tr(
                    "With commas between them. Leave blank for the usual words, such as asphalt "
                    "or AC."
                ),
            )
        ),
        advanced(
            field(
                "ONEWAY_FIELD",
                tr("One-way field"),
                tr(
                    "Yes, 1 or FT along the line; -1 or TF against it. The other way is not "
                    "listed to drive."
                ),
                "ROADS",
            )
        ),
        advanced(
            field(
                "EXCLUDE_FIELD",
                tr("Field that marks roads to leave unrated"),
                tr("True or 1 for concrete, setts or gravel: the rating is for asphalt."),
                "ROADS",
            )
        ),
        *map(
            advanced,
            length(
                "SEGMENT_LENGTH",
                tr("Segment length"),
                tr("Roads are cut at this length."),
                (5, 100_000),
                50,
            ),
        ),
    ]


def record(help_text: str = "") -> Any:
    parameter = QgsProcessingParameterFile(
        "RECORD", tr("Record"), fileFilter="GeoPackage (*.gpkg *.GPKG)"
    )
    return helped(
        parameter,
        f"{tr('The GeoPackage of your roads, drives and decisions.')} {help_text}".strip(),
    )


def videos_folder() -> Any:
    return folder(
        "INPUT",
        tr("Folder of videos and tracks"),
        tr("A memory card, or geotagged photographs too. Folders inside it are searched."),
    )


def scheduler() -> Any:
    return advanced(
        text(
            "SCHEDULER",
            tr("Dask scheduler"),
            tr("An address such as tcp://host:8786, to share the clips among its workers."),
        )
    )


def clip_counts() -> list[Any]:
    return [
        QgsProcessingOutputNumber("CLIPS_SURVEYED", tr("Clips surveyed")),
        QgsProcessingOutputNumber("CLIPS_REUSED", tr("Clips kept from an earlier run")),
        QgsProcessingOutputNumber("CLIPS_FAILED", tr("Clips that failed")),
    ]


def surveys_in() -> list[Any]:
    return [
        layers("CRACKS", tr("Cracks"), tr("The cracks of each drive."), POINTS),
        layers("COVERAGE", tr("Coverage"), tr("The coverage of the same drives."), LINES),
    ]


def segments_in() -> Any:
    return layer(
        "SEGMENTS",
        tr("Road condition"),
        tr("A record's blocks, or the segments of a survey or a rating."),
        LINES,
    )


def segments_out(optional: bool) -> Any:
    return sink(
        "SEGMENTS",
        tr("Road condition"),
        tr("Segments with counts, PCI and condition."),
        LINES,
        optional,
    )


def from_above() -> list[Any]:
    mosaic = QgsProcessingParameterRasterDestination("MOSAIC", tr("Mosaic"), None, True, False)
    return [
        helped(
            mosaic,
            tr("The driven lanes from straight above, 1 cm a pixel. Save it as .gpkg or .tif."),
        ),
        sink(
            "CRACK_AREAS",
            tr("Crack areas"),
            tr("The outline of each pattern, patch and pothole."),
            Qgis.ProcessingSourceType.VectorPolygon,
            True,
            False,
        ),
        sink(
            "CRACK_LINES", tr("Crack lines"), tr("Each crack as it was traced."), LINES, True, False
        ),
    ]


def survey_outputs() -> list[Any]:
    return [
        *from_above(),
        sink(
            "COVERAGE",
            tr("Coverage"),
            tr("The path driven, and where the road was really seen."),
            LINES,
            True,
        ),
        segments_out(True),
        sink("CRACKS", tr("Cracks"), tr("One point per defect."), POINTS, True),
        folder_out(
            "SNAPSHOTS",
            tr("Snapshots folder"),
            tr("A JPEG per defect. If not chosen, it goes beside a saved cracks layer."),
            True,
        ),
    ]
