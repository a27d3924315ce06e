"""pavetrace:exportreviewed"""

from typing import Any

from ...core.errors import InputError
from ...core.language import tr
from ...core.records import Crack, Stretch
from ...core.town.format import is_record
from .. import parameters as define
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..reading import Source


def _surroundings(inputs: Inputs, chosen: Source) -> tuple[list[Crack], list[Stretch]]:
    """All the defects, whatever filter or selection is on, and the coverage."""
    from ...core.town.exporting import in_record

    if chosen.file and is_record(chosen.file):
        return in_record(chosen.file)
    layer, coverage = inputs.layer("CRACKS"), inputs.optional_source("COVERAGE")
    whole = Source(layer, chosen.file, inputs.context).unfiltered() if layer else chosen
    return whole.cracks(), coverage.coverage() if coverage else []


class ExportReviewed(Algorithm):
    NAME = "exportreviewed"
    GROUP = "detectors"

    def displayName(self) -> str:
        return tr("Export reviewed cracks as images")

    def shortHelpString(self) -> str:
        return tr(
            "Cuts each confirmed or rejected crack out of its video, and writes the images with a"
            " boxes.csv that training reads. Rejected cracks become examples of sound road."
        )

    def parameters(self) -> list[Any]:
        return [
            define.layer(
                "CRACKS",
                tr("Cracks"),
                tr("A reviewed cracks layer, whose videos are still in place."),
                define.POINTS,
            ),
            define.layer(
                "COVERAGE",
                tr("Coverage"),
                tr(
                    "The same survey's, to place the other defects in a crop. A record has its own."
                ),
                define.LINES,
                optional=True,
            ),
            define.folder_out(
                "OUTPUT", tr("Folder of labelled images"), tr("A new or empty folder.")
            ),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.town.exporting import export_reviewed
        from ...core.town.videos import Videos

        if (outputs.files["OUTPUT"] / "boxes.csv").exists():
            raise InputError(tr("That folder already has a boxes.csv. Choose a new folder."))
        source = inputs.source("CRACKS")
        videos = Videos(source.file)
        count = export_reviewed(
            source.cracks(),
            *_surroundings(inputs, source),
            lambda crack: videos.find(crack.video, crack.clip_id),
            outputs.staged("OUTPUT"),
            inputs.progress,
        )
        inputs.progress.info(tr("Images written: {count}", count=count))
        return {}
