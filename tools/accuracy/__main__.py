"""Print accuracy figures: accuracy DATA WORK [SECTION ...]."""

import logging
import sys
from pathlib import Path

from . import detectors, drives, methods, networks

SECTIONS = {
    "methods": methods.methods,
    "network": detectors.network,
    "footage": drives.footage,
    "photos": drives.photos,
    "geometry": drives.geometry,
    "setup": drives.setup,
    "matching": networks.matching,
    "passes": networks.passes,
}

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    data, work = Path(sys.argv[1]), Path(sys.argv[2])
    for name in sys.argv[3:] or SECTIONS:
        print(f"\n## {name}", flush=True)
        (work / name).mkdir(parents=True, exist_ok=True)
        SECTIONS[name](data, work / name)
