"""The fields of a roads layer, as towns and OpenStreetMap fill them in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from statistics import median

from ..errors import InputError
from ..language import tr
from ..numbers import EITHER_MARK, read_numbers
from ..progress import Progress
from ..records import ASPHALT
from ..tables import listed, words

METRES, FEET = 1.0, 0.3048
_UNITS = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters", "metros"), METRES),
    **dict.fromkeys(("ft", "feet", "foot", "'", "′"), FEET),
}
_WIDTH = re.compile(
    r"""(\d+(?:[.,]\d+)?)\s*([a-z]+|['′])?\.?\s*(?:(\d+(?:\.\d+)?)\s*(?:"|″|''|in))?"""
)
# A town's usual street is never this wide in metres, nor narrower than this in feet.
_WIDEST_USUAL_M, _NARROWEST_USUAL_FT = 22, 14
_WIDEST_M = 100

_YES = {
    "1",
    "-1",
    "true",
    "t",
    "yes",
    "y",
    "x",
    "ja",
    "j",
    "si",
    "sí",
    "sim",
    "s",
    "oui",
    "wahr",
    "vrai",
    "verdadero",
}
_NO = {
    "",
    "0",
    "false",
    "f",
    "no",
    "n",
    "nein",
    "nee",
    "nej",
    "non",
    "não",
    "nao",
    "falsch",
    "faux",
    "falso",
}
_ASPHALT_WORDS = {
    "ac",
    "aac",
    "acp",
    "hma",
    "bit",
    "blacktop",
    "tarmac",
    "chipseal",
    "enrobé",
    "enrobe",
    "aglomerado",
}
_ASPHALT_STEMS = ("asph", "asfal", "bitum")
_OTHER_SURFACES = {
    *(
        "concrete",
        "pcc",
        "gravel",
        "dirt",
        "ground",
        "earth",
        "sand",
        "grass",
        "compacted",
        "unpaved",
    ),
    *("sett", "setts", "paving", "cobblestone", "cobbles", "brick", "pebblestone"),
}
#: These leave it to the footage.
_VAGUE_SURFACES = {"", "paved", "unknown", "n/a", "na", "none", "null", "?", "-"}
_ONE_WAY = {
    **dict.fromkeys((_YES - {"-1"}) | {"ft", "forward"}, "forward"),
    **dict.fromkeys(("-1", "tf", "backward", "reverse"), "backward"),
}
#: OpenStreetMap's `highway` values, less any "_link", on which cars are driven.
DRIVEN_HIGHWAYS = {
    *("motorway", "trunk", "primary", "secondary", "tertiary", "unclassified"),
    *("residential", "living_street", "service", "road", "busway"),
}


def _plain(value: str) -> str:
    return re.sub(r"\.0*$", "", " ".join(value.split()).casefold())


def _measure(text: str) -> tuple[float, float | None] | None:
    """The number, and the metres in its unit if it has one."""
    match = _WIDTH.fullmatch(text.strip().lower())
    if not match or (match[2] and match[2] not in _UNITS):
        return None
    size, inches = read_numbers([match[1], match[3] or ""], text, None, EITHER_MARK)
    return (size or 0) + (inches or 0) / 12, _UNITS.get(match[2])


def _unit_of(field: str, bare: list[float], progress: Progress) -> float:
    named = [_UNITS[word] for word in words(field) if word in _UNITS]
    if named or not bare or median(bare) < _NARROWEST_USUAL_FT:
        return named[0] if named else METRES
    if median(bare) < _WIDEST_USUAL_M:
        raise InputError(
            tr(
                "The widths in {field} are about {width:g}, which could be metres or feet. Set "
                "the width unit (WIDTH_UNIT).",
                field=field,
                width=median(bare),
            )
        )
    progress.warn(
        tr(
            "The widths in {field} are about {width:g}, so they are read as feet.",
            field=field,
            width=median(bare),
        )
    )
    return FEET


def widths_m(
    values: Sequence[str], field: str, unit: float | None, progress: Progress
) -> list[float | None]:
    """`unit` is for numbers that name none. If None, the field's name or their size must tell."""
    measures = [_measure(value) for value in values]
    bare = [number for number, own in filter(None, measures) if number and own is None]
    unit = unit or _unit_of(field, bare, progress)
    widths = [measure and measure[0] * (measure[1] or unit) for measure in measures]
    wrong = [
        v for v, width in zip(values, widths) if v.strip() and (width is None or width > _WIDEST_M)
    ]
    if 2 * len(wrong) > sum(bool(value.strip()) for value in values):
        raise InputError(
            tr(
                "The field {field} does not hold road widths: {values}. Choose another.",
                field=field,
                values=listed(wrong),
            )
        )
    if wrong:
        progress.warn(
            tr("These are no road widths, and are left out: {values}", values=listed(wrong))
        )
    return [round(width, 3) if width and width <= _WIDEST_M else None for width in widths]


def is_asphalt(value: str) -> bool:
    return any(word in _ASPHALT_WORDS or word.startswith(_ASPHALT_STEMS) for word in words(value))


def surfaces(
    values: Sequence[str], asphalt: Iterable[str], field: str, progress: Progress
) -> list[str | None]:
    """`asphalt` are the values that mean it; with none, the usual words for it do."""
    picked = {_plain(value) for value in asphalt} - {""}
    meaning: dict[str, str | None] = {}
    for value in dict.fromkeys(values):
        if (
            _plain(value) in picked
            or (is_asphalt(value) and not picked)
            or _plain(value) == ASPHALT
        ):
            meaning[value] = ASPHALT
        else:
            meaning[value] = None if _plain(value) in _VAGUE_SURFACES else value.strip()
    others = [surface for surface in meaning.values() if surface not in (None, ASPHALT)]
    unheard_of = [
        other for other in others if other and not _OTHER_SURFACES.intersection(words(other))
    ]
    if ASPHALT not in meaning.values() and (picked or unheard_of):
        raise InputError(
            tr(
                "None of the values of {field} is known as asphalt: {values}. List those that "
                "are in ASPHALT_VALUES.",
                field=field,
                values=listed(meaning),
            )
        )
    if others:
        say = progress.warn if unheard_of and not picked else progress.info
        say(
            tr(
                "These surfaces are not asphalt, and are not rated: {values}",
                values=listed(map(str, others)),
            )
        )
    return [meaning[value] for value in values]


def are_surfaces(values: Iterable[str]) -> bool:
    return any(
        is_asphalt(value) or _OTHER_SURFACES.intersection(words(value)) for value in set(values)
    )


def switches(values: Sequence[str], field: str) -> list[bool]:
    if unclear := [value for value in values if _plain(value) not in _YES | _NO]:
        raise InputError(
            tr(
                "The field {field} must say yes or no, but has: {values}. If it names surfaces, "
                "give it as the surface field (SURFACE_FIELD).",
                field=field,
                values=listed(unclear),
            )
        )
    return [_plain(value) in _YES for value in values]


def one_way(value: str) -> str | None:
    return _ONE_WAY.get(_plain(value))
