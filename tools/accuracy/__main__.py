"""Print accuracy figures."""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import (
    cameras,
    detectors,
    drives,
    finest,
    footage,
    frames,
    manoeuvres,
    methods,
    mosaics,
    networks,
    planning,
    reviews,
    spoiled,
)
from .chosen import Chosen


def sections(chosen: Chosen) -> dict[str, Callable[[Path, Path], None]]:
    of_a_detector = {
        "network": detectors.network,
        "lens": detectors.wide_lens,
        "masks": detectors.masks,
        "views": frames.views,
        "highway": frames.highway,
        "surfaces": frames.surfaces,
        "footage": footage.footage,
        "photos": drives.photos,
        "drawn": drives.drawn,
        "finest": finest.finest,
        "spoiled": spoiled.spoiled,
        "mosaics": mosaics.mosaics,
        "cameras": cameras.cameras,
    }
    return {name: partial(section, chosen=chosen) for name, section in of_a_detector.items()} | {
        "methods": methods.methods,
        "manoeuvres": manoeuvres.manoeuvres,
        "geometry": drives.geometry,
        "setup": drives.setup,
        "matching": networks.matching,
        "passes": networks.passes,
        "deterioration": planning.deterioration,
        "programmes": planning.programmes,
        "learning": reviews.learning,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("sections", nargs="*", help=", ".join(sections(Chosen())))
    parser.add_argument("--detector", type=int, default=0)
    parser.add_argument("--model", type=Path, help="a full path")
    parser.add_argument("--part", choices=("val", "tune"), default="val")
    args = parser.parse_intermixed_args()
    logging.disable(logging.WARNING)
    known = sections(Chosen(args.detector, args.model, args.part))
    for name in args.sections or known:
        print(f"\n## {name}", flush=True)
        (args.work / name).mkdir(parents=True, exist_ok=True)
        known[name](args.data, args.work / name)
