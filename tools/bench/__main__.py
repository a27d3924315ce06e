"""Print timings: bench WORK FFMPEG [SECTION ...], when idle."""

import sys
import tempfile
from pathlib import Path

from qgis.core import QgsApplication

from ..qgis_process import QgisProcess
from . import others, programmes, record, review, surveys
from .clips import Clips

if __name__ == "__main__":
    work, ffmpeg = Path(sys.argv[1]), sys.argv[2]
    application = QgsApplication([], False)
    application.initQgis()
    work.mkdir(parents=True, exist_ok=True)
    sections = {
        "default": surveys.default_detector,
        "mosaic": surveys.with_mosaic,
        "survey": surveys.against_peers,
        "long": surveys.long_drives,
        "others": others.every_algorithm,
        "record": record.large_town,
        "programmes": programmes.town_and_city,
        "review": review.strips,
    }
    with tempfile.TemporaryDirectory() as home:
        for name in sys.argv[3:] or sections:
            sections[name](QgisProcess(Path(home)), Clips(work, ffmpeg))
