"""Model files: plain arrays and a JSON header, in NumPy's .npz."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..language import tr

FORMAT_VERSION = 2
_LARGEST_UNPACKED_BYTES = 2**30


@dataclass(frozen=True)
class Model:
    """`method` is lbp, hierarchy or large. `trained_on` has a fingerprint of each image."""

    method: str
    classes: list[str]
    training_data: str
    trained_on: list[str]
    arrays: dict[str, np.ndarray]


def is_model_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def write_model(model: Model, path: Path) -> None:
    header = {"format_version": FORMAT_VERSION} | vars(model)
    del header["arrays"]
    with path.open("wb") as file:
        np.savez_compressed(file, header=np.array(json.dumps(header)), **model.arrays)  # type: ignore[arg-type]


def read_model(path: Path) -> Model:
    try:
        with np.load(path, allow_pickle=False) as archive:
            if sum(entry.file_size for entry in archive.zip.infolist()) > _LARGEST_UNPACKED_BYTES:
                raise ValueError
            header = json.loads(str(archive["header"]))
            if header.pop("format_version") > FORMAT_VERSION:
                raise InputError(
                    tr("{name} was made by a newer PaveTrace. Update the plugin.", name=path.name)
                )
            return Model(**header, arrays={k: archive[k] for k in archive.files if k != "header"})
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            tr(
                "{name} is not a PaveTrace model file. Use one made by the train algorithm.",
                name=path.name,
            )
        ) from error
