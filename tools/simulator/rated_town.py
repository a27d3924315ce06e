"""A street grid whose blocks have ratings, for planning with no survey."""

from collections.abc import Sequence

import numpy as np

from ...core.records import Block, condition
from . import town

_BLOCK_M = 130


def rated_blocks(pcis: Sequence[float], seed: int = 0) -> list[Block]:
    """One for each PCI. They are 6 to 12 m wide, and each rating is uncertain by 3 points."""
    side = int(np.ceil(np.sqrt(len(pcis) / 2)))
    widths_m = np.random.default_rng(seed).uniform(6, 12, len(pcis)).round(1).tolist()
    blocks = []
    for number, (road, pci, width_m) in enumerate(
        zip(town.grid(side, _BLOCK_M), pcis, widths_m, strict=False)
    ):
        is_avenue, place = divmod(number, side * (side + 1))
        along, across = divmod(place, side + 1)
        own, cross = ("Avenue", "Street") if is_avenue else ("Street", "Avenue")
        blocks.append(
            Block(
                line=road.line,
                road=None,
                road_id=f"{own} {across + 1}",
                from_m=along * _BLOCK_M,
                to_m=(along + 1) * _BLOCK_M,
                length_m=_BLOCK_M,
                width_m=width_m,
                pci_est=pci,
                pci_min=max(0, pci - 3),
                pci_max=min(100, pci + 3),
                condition=condition(pci),
                rated_by="import",
                block_id=f"{own} {across + 1}/{along + 1}",
                street=f"{own} {across + 1}",
                from_street=f"{cross} {along + 1}",
                to_street=f"{cross} {along + 2}",
            )
        )
    return blocks


def usual_pcis(count: int, seed: int = 0) -> list[float]:
    """A mean of about 67, with a tail of failed roads."""
    return (100 * np.random.default_rng(seed).beta(2.4, 1.2, count)).round(1).tolist()
