"""pavetrace:compare"""

from typing import Any

from ...core.language import tr
from .. import parameters as define
from .. import styles
from ..algorithm import Algorithm
from ..inputs import Inputs
from ..outputs import Outputs
from ..writing import table_of, write


class Compare(Algorithm):
    NAME = "compare"
    GROUP = "manage"

    def displayName(self) -> str:
        return tr("Compare two surveys")

    def shortHelpString(self) -> str:
        return tr(
            "Shows which segments got worse, got better or stayed within 5 PCI points, with the "
            "rate per year, and marks road that either survey did not see."
        )

    def parameters(self) -> list[Any]:
        return [
            define.layer(
                "BEFORE",
                tr("Earlier segments"),
                tr("The road condition layer of the earlier survey."),
                define.LINES,
            ),
            define.layer(
                "AFTER",
                tr("Later segments"),
                tr("The road condition layer of the later survey."),
                define.LINES,
            ),
            define.sink(
                "OUTPUT", tr("Change"), tr("The later segments with their change."), define.LINES
            ),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        from ...core.rating.comparison import Change, compare

        before, after = inputs.source("BEFORE"), inputs.source("AFTER")
        table = table_of(Change, compare(before.segments().records, after.segments().records))
        table.crs = after.features.sourceCrs()
        write(outputs, "OUTPUT", table, styles.changes)
        return {}
