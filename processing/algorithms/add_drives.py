"""pavetrace:adddrives"""

from pathlib import Path
from typing import Any

from ...core.language import tr
from .. import parameters as define
from ..inputs import Inputs
from ..mosaics import check_mosaic, mosaic_file, write_shapes
from ..outputs import Outputs
from ..record_algorithm import RecordAlgorithm
from ..roads import read_roads, segment_length_m
from ..surveying import clip_counts


class AddDrives(RecordAlgorithm):
    NAME = "adddrives"

    def displayName(self) -> str:
        return tr("Add drives")

    def shortHelpString(self) -> str:
        return tr(
            "Surveys the videos in a folder and adds them to a record, all together or not at "
            "all. A clip that is in the record already is skipped, whatever it is called now. A "
            "stopped run resumes. Give the roads only the first time, or to replace them."
        )

    def parameters(self) -> list[Any]:
        return [
            define.record(tr("It is created if it is not there.")),
            define.videos_folder(),
            *define.roads(),
            *define.survey_settings(),
            define.advanced(
                define.switch(
                    "RESURVEY",
                    tr("Survey known clips again"),
                    tr("For a newer model or corrected options. Your decisions are kept."),
                    False,
                )
            ),
            define.advanced(
                define.switch(
                    "KEEP_MOSAIC",
                    tr("Keep the road from above"),
                    tr("For the record's mosaic and the strip review."),
                    True,
                )
            ),
            define.scheduler(),
            *define.from_above(),
        ]

    def counts(self) -> list[Any]:
        return define.clip_counts()

    def change(self, record: Path, inputs: Inputs) -> dict[str, Any]:
        from ...core.town.adding import add_drives

        roads = read_roads(inputs)
        found = add_drives(
            record,
            inputs.path("INPUT"),
            settings=inputs.settings(),
            roads=roads.with_attributes() if roads else None,
            segment_length_m=segment_length_m(inputs),
            again=inputs.switch("RESURVEY"),
            scheduler=inputs.text("SCHEDULER"),
            progress=inputs.progress,
            mosaic=inputs.switch("KEEP_MOSAIC"),
        )
        return clip_counts(found)

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.town.mosaics import copy_mosaic, shaped_cracks

        check_mosaic(outputs)
        figures = super().execute(inputs, outputs)
        with mosaic_file(outputs) as mosaic:
            if mosaic:
                copy_mosaic(inputs.record(), mosaic, inputs.progress)
        if outputs.wanted("CRACK_LINES") or outputs.wanted("CRACK_AREAS"):
            write_shapes(outputs, shaped_cracks(inputs.record()))
        return figures
