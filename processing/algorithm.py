"""What every algorithm shares: its names, plain errors, and outputs that appear only when whole."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingException
from qgis.PyQt.QtGui import QIcon

from .. import libraries
from ..core.errors import Cancelled, InputError
from ..core.language import tr
from .inputs import Inputs
from .open_layers import reopen
from .outputs import Outputs

ICON = str(Path(__file__).parents[1] / "icon.svg")


def explain(error: InputError | OSError) -> str:
    if isinstance(error, InputError):
        return str(error)
    return tr(
        "A file could not be read or written: {reason} ({path}). Check that it is there, that its "
        "folder may be written to, that no other program has it open, and that the disk has room.",
        reason=error.strerror or error,
        path=error.filename2 or error.filename or "?",
    )


class Algorithm(QgsProcessingAlgorithm):
    NAME = ""
    GROUP = "survey"
    NEEDS_LIBRARIES = True
    #: Set once the work is kept, and it is too late to cancel.
    committed = False
    _written: tuple[Path, ...] = ()

    def parameters(self) -> list[Any]:
        raise NotImplementedError

    def figures(self) -> list[Any]:
        """Output definitions besides the files and layers."""
        return []

    def execute(self, inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
        """Does the work, and returns the values of `figures`."""
        raise NotImplementedError

    def name(self) -> str:
        return self.NAME

    def groupId(self) -> str:
        return self.GROUP

    def group(self) -> str:
        groups = {
            "record": tr("Town record"),
            "survey": tr("Survey"),
            "manage": tr("Rate and plan"),
            "detectors": tr("Detectors"),
        }
        return groups[self.GROUP]

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def createInstance(self) -> Algorithm:
        return type(self)()

    def initAlgorithm(self, configuration: Any = None) -> None:
        for parameter in self.parameters():
            self.addParameter(parameter)
        for figure in self.figures():
            self.addOutput(figure)

    def processAlgorithm(
        self, parameters: dict[str, Any], context: Any, feedback: Any
    ) -> dict[str, Any]:
        inputs = Inputs(self, parameters, context, feedback)
        try:
            if self.NEEDS_LIBRARIES and (lacking := libraries.missing()):
                raise InputError(
                    tr(
                        "PaveTrace needs these Python libraries: {names}. "
                        "Choose Plugins > PaveTrace "
                        "> Install libraries, or run pavetrace:installlibraries.",
                        names=", ".join(lacking),
                    )
                )
            with Outputs(inputs) as outputs:
                figures = self.execute(inputs, outputs)
                if not self.committed:
                    inputs.progress.check()
                results = outputs.commit() | figures
                self._written = tuple(outputs.files.values())
                return results
        except Cancelled:
            message = tr("Cancelled. Earlier results are untouched.")
        except (InputError, OSError) as error:
            message = explain(error)
        # Raised out here, with no cause attached, since QGIS would print that as a traceback.
        raise QgsProcessingException(message)

    def postProcessAlgorithm(self, context: Any, feedback: Any) -> dict[str, Any]:
        reopen(self._written, context.project())
        return {}
