"""Colours and names that maps, snapshots and reports share. All suit colour-blind readers."""

from ..defect_classes import CLASSES
from ..language import tr

CONDITION_COLOURS = {
    "good": "#4393c3",
    "fair": "#fdb863",
    "poor": "#b2182b",
    "unsurveyed": "#bdbdbd",
    "excluded": "#636363",
}


def label(value: str) -> str:
    """How a stored value reads in the user's language."""
    if value in CLASSES:
        return CLASSES[value].title()
    names = {
        "none": tr("No crack"),
        "good": tr("Good"),
        "fair": tr("Fair"),
        "poor": tr("Poor"),
        "unsurveyed": tr("Not surveyed"),
        "excluded": tr("Excluded"),
        "asphalt": tr("Asphalt"),
        "paving": tr("Paving"),
        "unpaved": tr("Unpaved"),
        "low": tr("Low"),
        "medium": tr("Medium"),
        "high": tr("High"),
        "unreviewed": tr("Unreviewed"),
        "confirmed": tr("Confirmed"),
        "rejected": tr("Rejected"),
        "repaired": tr("Repaired"),
        "dark": tr("Too dark"),
        "glare": tr("Glare"),
        "blurred": tr("Blurred"),
        "blocked": tr("View blocked"),
        "coarse": tr("Picture too coarse"),
        "hazy": tr("Too little contrast"),
        "noisy": tr("Grainy picture"),
        "wet or dirty": tr("Wet road, or drops, dirt or reflections on the glass"),
        "frozen": tr("Frozen picture"),
        "reversing": tr("Reversing"),
        "no GPS": tr("No GPS"),
        "not filmed": tr("Not filmed"),
        "worse": tr("Worse"),
        "better": tr("Better"),
        "same": tr("About the same"),
        "unseen_before": tr("Not seen in the earlier survey"),
        "unseen_after": tr("Not seen in the later survey"),
        "unseen": tr("Seen in neither"),
    }
    return names.get(value, value)
