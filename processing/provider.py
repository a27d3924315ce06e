"""The list of algorithms."""

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..core.units import use_units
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
from .algorithms.programme import Programme
from .algorithms.rate_roads import RateRoads
from .algorithms.record_work import RecordWork
from .algorithms.remove_drives import RemoveDrives
from .algorithms.report import Report
from .algorithms.set_units import SetUnits
from .algorithms.survey import Survey
from .algorithms.survey_folder import SurveyFolder
from .algorithms.train import Train
from .algorithms.update_record import UpdateRecord
from .algorithms.web_map import WebMap
from .algorithms.work_list import WorkList
from .chosen_units import stored_units

ALGORITHMS = (
    NewRecord,
    AddDrives,
    RemoveDrives,
    ImportLayers,
    ImportRatings,
    RecordWork,
    UpdateRecord,
    CheckSetup,
    Survey,
    SurveyFolder,
    ImportTrack,
    RateRoads,
    Compare,
    Plan,
    Programme,
    Report,
    WorkList,
    WebMap,
    SetUnits,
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
        use_units(stored_units)
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())
