"""The list of algorithms."""

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .algorithm import ICON
from .algorithms.add_drives import AddDrives
from .algorithms.check_setup import CheckSetup
from .algorithms.compare import Compare
from .algorithms.detect_images import DetectImages
from .algorithms.evaluate import Evaluate
from .algorithms.export_reviewed import ExportReviewed
from .algorithms.import_layers import ImportLayers
from .algorithms.import_ratings import ImportRatings
from .algorithms.import_track import ImportTrack
from .algorithms.install_libraries import InstallLibraries
from .algorithms.new_record import NewRecord
from .algorithms.plan import Plan
from .algorithms.rate_roads import RateRoads
from .algorithms.remove_drives import RemoveDrives
from .algorithms.report import Report
from .algorithms.survey import Survey
from .algorithms.survey_folder import SurveyFolder
from .algorithms.train import Train
from .algorithms.update_record import UpdateRecord

ALGORITHMS = (
    NewRecord,
    AddDrives,
    RemoveDrives,
    ImportLayers,
    ImportRatings,
    UpdateRecord,
    CheckSetup,
    Survey,
    SurveyFolder,
    ImportTrack,
    RateRoads,
    Compare,
    Plan,
    Report,
    DetectImages,
    Train,
    Evaluate,
    ExportReviewed,
    InstallLibraries,
)


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "pavetrace"

    def name(self) -> str:
        return "PaveTrace"

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def loadAlgorithms(self) -> None:
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())
