"""How the layers' fields read in forms and attribute tables."""

from ..defect_classes import BY_LENGTH, CLASSES, KINDS, total_field
from ..language import tr


def field_titles() -> dict[str, str]:
    totals = {}
    for kind in KINDS:
        title = CLASSES[kind].title()
        totals[f"n_{kind}"] = tr("{defect} (count)", defect=title)
        totals[total_field(kind)] = f"{title} ({'m' if kind in BY_LENGTH else 'm²'})"
    return totals | {
        "accuracy_m": tr("Position error (m)"),
        "area_m2": tr("Area (m²)"),
        "block_id": tr("Block id"),
        "camera": tr("Camera settings"),
        "chainage_m": tr("Chainage (m)"),
        "class": tr("Defect"),
        "clip_id": tr("Clip id"),
        "clock": tr("Clock"),
        "condition": tr("Condition"),
        "confidence": tr("Confidence"),
        "count": tr("Count"),
        "coverage": tr("Share seen"),
        "crack_pct": tr("Cracked %"),
        "day": tr("Date"),
        "defect_id": tr("Defect id"),
        "direction": tr("Direction"),
        "end_time": tr("End time"),
        "filmed_backward": tr("Filmed backward"),
        "filmed_forward": tr("Filmed forward"),
        "finest_mm": tr("Narrowest crack that would show (mm)"),
        "found_class": tr("Found as"),
        "from_m": tr("From (m)"),
        "from_street": tr("From street"),
        "history": tr("History"),
        "last_filmed": tr("Last filmed"),
        "length_m": tr("Length (m)"),
        "model": tr("Model"),
        "n_other": tr("Recorded by an engineer"),
        "name": tr("Name"),
        "note": tr("Note"),
        "oneway": tr("One way"),
        "passes": tr("Passes"),
        "pci": "PCI",
        "pci_est": "PCI",
        "pci_max": tr("PCI at best"),
        "pci_min": tr("PCI at worst"),
        "reviewed": tr("Share reviewed"),
        "pci_set": tr("PCI set by the engineer"),
        "rated_by": tr("Rated by"),
        "reason": tr("Reason"),
        "road_id": tr("Road"),
        "seen_m2": tr("Area seen (m²)"),
        "severity": tr("Severity"),
        "side": tr("Side"),
        "sightings": tr("Frames"),
        "snapshot": tr("Photograph"),
        "status": tr("Status"),
        "street": tr("Street"),
        "surface": tr("Surface"),
        "surveyed": tr("Surveyed"),
        "time": tr("Time"),
        "to_m": tr("To (m)"),
        "to_street": tr("To street"),
        "valid": tr("Seen well"),
        "video": tr("Video"),
        "video_end_s": tr("Video time at the end (s)"),
        "video_s": tr("Video time (s)"),
        "width_m": tr("Width (m)"),
        "width_max_mm": tr("Crack width at most (mm)"),
        "width_mm": tr("Crack width (mm)"),
    }
