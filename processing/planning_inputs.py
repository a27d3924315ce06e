"""The values of the planning parameters, as the core wants them."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date

from ..core.errors import InputError
from ..core.language import tr
from ..core.numbers import read_counts, read_numbers
from ..core.planning import deterioration
from ..core.planning.lots import families
from ..core.planning.policy import LEAST_JOB, Policy
from ..core.planning.treatments import (
    Treatment,
    are_examples,
    read_treatments,
    treatments_from_rows,
)
from ..core.progress import Progress
from ..core.records import Block
from ..core.tables import listed
from ..core.town import past_work
from ..core.town.format import is_record
from ..core.town.given import WORK
from ..core.units import units
from .inputs import Inputs
from .planning_layers import read_blocks
from .reading import Rows, Source
from .schema import is_null

# More than this, and the field is a name or a number, not a class.
_MOST_CLASSES = 60


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split("[;\n]", text) if part.strip()]


def amounts(inputs: Inputs, name: str) -> list[float]:
    """No budget has three decimals, so "12,500" is thousands."""
    return [amount or 0 for amount in read_numbers(_parts(inputs.text(name)), name, None, "")]


def _forced(text: str) -> dict[str, int | None]:
    found = ((part, re.fullmatch(r"(.*?)\s*:\s*(\d{4})", part)) for part in _parts(text))
    return dict((dated[1], int(dated[2])) if dated else (part, None) for part, dated in found)


def _cells(source: Source, rows: Rows, field: str) -> list:
    source.require([field])
    index = source.index(field)
    return [None if is_null(row[index]) else row[index] for row in rows.attributes]


def _weights(source: Source, rows: Rows, field: str) -> list[float | None]:
    cells = _cells(source, rows, field)
    if all(cell is None or isinstance(cell, (int, float)) for cell in cells):
        return cells
    return read_counts(["" if cell is None else str(cell) for cell in cells], field)


def _classes(source: Source, rows: Rows, field: str) -> list[str]:
    cells = ("" if cell is None else str(cell) for cell in _cells(source, rows, field))
    classes = [cell.strip().casefold().removesuffix(".0") for cell in cells]
    if len(set(classes)) > _MOST_CLASSES:
        raise InputError(
            tr(
                "The field {field} has too many values to be a class of road: {values}. Choose "
                "another.",
                field=field,
                values=listed(classes),
            )
        )
    return classes


def price_table(inputs: Inputs) -> list[Treatment]:
    table = inputs.optional_source("TREATMENTS")
    if table is None:
        return read_treatments()
    if table.text_file:
        return read_treatments(table.text_file, inputs.progress)
    return treatments_from_rows(table.cells(), inputs.progress)


def _treatments(inputs: Inputs) -> list[Treatment]:
    treatments = price_table(inputs)
    if are_examples(treatments):
        inputs.progress.warn(tr("The costs use example prices in US dollars. Give your own table."))
    return treatments


def _check_classes(policy: Policy, progress: Progress) -> None:
    named = {name for rule in policy.treatments for name in rule.classes}
    if policy.classes and (absent := sorted(named - set(policy.classes))):
        progress.warn(
            tr(
                "No road is of these classes of the treatments table: {absent}. The roads have: "
                "{present}.",
                absent=listed(absent),
                present=listed(policy.classes),
            )
        )


def _with_history(policy: Policy, source: Source, blocks: list[Block]) -> Policy:
    """A record knows how fast its roads have worn, and which were treated lately."""
    if not (source.file and is_record(source.file)):
        return policy
    family_of = dict(zip((block.block_id for block in blocks), families(blocks, policy.classes)))
    observed: dict[deterioration.Family, list] = defaultdict(list)
    for family in family_of.values():
        observed[family] = []
    for block_id, history in past_work.histories(source.file).items():
        family = family_of.get(block_id, deterioration.Family())
        observed[family] += deterioration.declines(history, WORK)
    return replace(
        policy,
        curves=deterioration.fit_families(observed),
        last_treatments=past_work.last_treatments(source.file, blocks, source.progress),
    )


def _tell_curves(policy: Policy, blocks: list[Block], progress: Progress) -> None:
    for family in sorted(set(families(blocks, policy.classes))):
        curve = policy.curves.get(family) or deterioration.default_curve(family)
        basis = (
            tr("fitted to {count:,} pairs of your ratings", count=curve.blocks)
            if curve.blocks
            else tr("the default, until there are two surveys to fit")
        )
        progress.info(
            tr(
                "{family}: from PCI 100 to 60 in {years:.0f} years, {basis}.",
                family=", ".join(filter(None, family)),
                years=curve.years_to_60,
                basis=basis,
            )
        )


def read_network(inputs: Inputs, start: date) -> tuple[Source, Rows, Policy]:
    source = inputs.source("SEGMENTS")
    rows = read_blocks(source, to_price=True)
    weight_field, class_field = inputs.text("WEIGHT_FIELD"), inputs.text("CLASS_FIELD")
    least_job = inputs.number("LEAST_JOB")
    policy = Policy(
        treatments=_treatments(inputs),
        importance=_weights(source, rows, weight_field) if weight_field else (),
        classes=_classes(source, rows, class_field) if class_field else (),
        start=start,
        least_job=LEAST_JOB if least_job is None else least_job,
        forced=_forced(inputs.text("FORCE_IN")),
        kept_out=_parts(inputs.text("KEEP_OUT")),
        currency=units().currency,
    )
    _check_classes(policy, inputs.progress)
    policy = _with_history(policy, source, rows.records)
    _tell_curves(policy, rows.records, inputs.progress)
    return source, rows, policy
