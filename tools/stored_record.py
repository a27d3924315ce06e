"""A small record as this checkout writes it, for the upgrade tests: stored_record ZIP."""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from ..core.records import Road
from ..core.town.record import open_record
from .simulator import town


def main(archive: Path) -> None:
    path = town.Path(np.array([[0, -1.7], [300, -1.7]]))
    defects = path.defects(20, np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        with open_record(Path(folder) / "town.gpkg", create=True) as record:
            record.set_roads([Road(town.line([[0, 0], [300, 0]]), "High Street")])
            record.add(path.footage(defects, number, noise_m=1) for number in range(2))
            record.settle()
            record.decide(record.db.value("SELECT defect_id FROM cracks"), status="rejected")
        shutil.make_archive(str(archive.with_suffix("")), "zip", folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
