"""pavetrace:webmap"""

from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.language import tr
from ...core.town.format import is_record
from .. import parameters as define
from .. import planning_parameters as planning
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs


class WebMap(Algorithm):
    NAME = "webmap"
    GROUP = "manage"

    def displayName(self) -> str:
        return tr("Make a web map")

    def shortHelpString(self) -> str:
        return tr(
            "Writes one page with the ratings, a street search, a photograph of each block and the "
            "programme by year. Put it on the town's web site, to be opened on any phone."
        )

    def parameters(self) -> list[Any]:
        return [
            *planning.record_or_layers(),
            planning.plan_in(tr("For the work programme.")),
            define.text("TITLE", tr("Title"), tr("Shown at the top of the page.")),
            define.web_page(),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.publishing import photos, web_map
        from ...core.records import Strip
        from ...core.town.record import reading
        from ...core.town.rows import from_row
        from ..planning_layers import read_blocks, read_works
        from ..publishing_inputs import check_same_town, cracks_on, layer_or_record

        roads, found = (layer_or_record(inputs, name) for name in ("SEGMENTS", "CRACKS"))
        blocks = read_blocks(roads).records if roads else []
        if not (roads and 0 < len(blocks) <= web_map.MOST_BLOCKS):
            raise InputError(
                tr(
                    "Give a record, or a road condition layer, with 1 to {limit:,} blocks.",
                    limit=web_map.MOST_BLOCKS,
                )
            )
        works = read_works(inputs.optional_source("PLAN"))
        check_same_town(inputs, works, blocks)
        strips, folder = [], Path()
        if roads.file and is_record(roads.file):
            with reading(roads.file) as db:
                strips, folder = (
                    [from_row(Strip, row) for row in db.every("strips")],
                    roads.file.parent,
                )
        chosen = photos.choose_photos(blocks, cracks_on(inputs, found, blocks), strips, folder)
        page = web_map.web_page(
            inputs.text("TITLE") or tr("Road condition"),
            blocks,
            works,
            chosen,
            photos.thumbnails(chosen, blocks, inputs.progress.part(0.2, 0.9)),
        )
        outputs.staged("OUTPUT").write_text(page, "utf-8")
        return {}
