"""Scoring a record's unreviewed findings and candidates again, by what its review has taught.

The scores are kept in a table of their own. A promoted candidate is copied among the observations,
so that it is merged and rated like any other, and that table says which the copies are.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..defects.observations import keys_of
from ..defects.photos import strip_photo
from ..errors import InputError
from ..files import file_name, relative_to
from ..language import tr
from ..mosaic.strips import StripPicture
from ..progress import QUIET, Progress
from ..records import SAME_SURVEY_S
from ..times import seconds_or_nan
from ..town.format import pictures_of
from ..town.laying import lift
from ..town.record import Record, open_record, reading
from ..town.rows import shape_cell, to_row
from .evidence import Candidate, ClipEvidence, StandingDefects
from .learning import (
    DOUBTED_BELOW,
    FEWEST_EXAMPLES,
    PROMOTED_FROM,
    Example,
    Gain,
    Scorer,
    held_back_gain,
)

# More than this many teach little more, and only take longer.
_MOST_EXAMPLES = 4000


def has_learnt(record: Path) -> bool:
    with reading(record) as db:
        return bool(db.value("SELECT 1 FROM scores LIMIT 1"))


def _touch(town: Record, keys: list[str]) -> None:
    sections = town.db.among(
        """SELECT line_id, section FROM observations JOIN defects USING (defect_id)
        WHERE key IN ()""",
        keys,
    )
    town.pending.sections.update(map(tuple, sections))


def _forget(town: Record, clip: str) -> None:
    rows = town.db.select("scores", "clip_id", [clip])
    _touch(town, [row["key"] for row in rows])
    if copies := [row["key"] for row in rows if row["promoted"]]:
        lift(town.db, clip, town.pending)
        photos = (row["snapshot"] for row in town.db.select("observations", "key", copies))
        town.pending.pictures.update(filter(None, photos))
        town.db.delete("observations", "key", copies)
        town.pending.clips.add(clip)
    town.db.delete("scores", "clip_id", [clip])


def forget(record: Path, progress: Progress = QUIET) -> str:
    """What was decided since stays, about promoted candidates too. Returns what to say."""
    with open_record(record, progress) as town:
        for (clip,) in town.db.run("SELECT DISTINCT clip_id FROM scores").fetchall():
            _forget(town, clip)
    return tr("The findings have the detector's own scores again.")


def _examples(town: Record, clips: list[str], progress: Progress) -> tuple[list[Example], int]:
    """And how many of them were decided outright."""
    decided: list[Example] = []
    passed_over: list[Example] = []
    reviewed = town.db.run(
        """SELECT clip_id FROM reviews UNION SELECT clip_id FROM decisions
        UNION SELECT observations.clip_id FROM decisions JOIN observations USING (defect_id)"""
    )
    clips, standing = sorted({clip for (clip,) in reviewed} & set(clips)), StandingDefects(town.db)
    for number, clip in enumerate(clips):
        progress.reach(number / len(clips))
        evidence = ClipEvidence(town.db, clip)
        decided += evidence.decided()
        passed_over += evidence.passed_over(standing)
    examples = decided + passed_over
    drawn = np.random.default_rng(0).permutation(len(examples))[:_MOST_EXAMPLES]
    return [examples[index] for index in drawn], len(decided)


def _promoted(candidates: list[Candidate], scores: np.ndarray) -> list[tuple[Candidate, float]]:
    """Of two on the same spot, the likelier."""
    kept: list[tuple[Candidate, float]] = []
    for index in np.argsort(-scores)[: np.count_nonzero(scores >= PROMOTED_FROM)]:
        candidate = candidates[index]
        near = (other.zone for other, _ in kept if other.zone.intersects(candidate.zone))
        if not any(map(candidate.repeats, near)):
            kept.append((candidate, float(scores[index])))
    return sorted(kept, key=lambda pair: pair[0].strip or 0)


def _promote(
    town: Record, clip: str, evidence: ClipEvidence, chosen: list[tuple[Candidate, float]]
) -> None:
    cracks = [replace(each.crack, clip_id=clip, found_class=each.crack.kind) for each, _ in chosen]
    keys = keys_of([*evidence.findings.values(), *cracks])[len(evidence.findings) :]
    view = None
    for (candidate, score), crack, key in zip(chosen, cracks, keys):
        town.progress.check()
        crack.defect_id, crack.found_severity = key, crack.severity
        if strip := evidence.strips.get(candidate.strip or 0):
            view = view if view and view.strip is strip else StripPicture(strip, town.path.parent)
            name = f"{Path(file_name(crack.video)).stem[:60]}_promoted"
            photo = strip_photo(view, crack, pictures_of(town.path) / clip, name)
            crack.snapshot = relative_to(photo, town.path.parent)
        row = to_row(crack) | shape_cell(crack) | {"key": key, "features": crack.features}
        town.db.insert("observations", [row])
        town.db.insert("scores", [_score_row(clip, key, score) | {"promoted": True}])
        town.pending.clips.add(clip)


def _score_row(clip: str, key: str, score: float) -> dict[str, object]:
    doubted = score < DOUBTED_BELOW
    return {
        "clip_id": clip,
        "key": key,
        "score": round(score, 3),
        "doubted": doubted,
        "promoted": False,
    }


def _rescore(
    town: Record, clip: str, scorer: Scorer, added: StandingDefects, current: bool
) -> Counter[str]:
    """With no strips to tell by, only a `current` clip's candidates are of the latest survey."""
    evidence = ClipEvidence(town.db, clip)
    findings = evidence.open_findings()
    candidates = evidence.open_candidates(added) if current or evidence.strips else []
    _forget(town, clip)
    scores = scorer.scores(list(findings.values()), [True] * len(findings))
    town.db.insert("scores", (_score_row(clip, *pair) for pair in zip(findings, scores.tolist())))
    _touch(town, list(findings))
    faint = scorer.scores([candidate.crack for candidate in candidates], [False] * len(candidates))
    chosen = _promoted(candidates, faint)
    _promote(town, clip, evidence, chosen)
    return Counter(doubted=int((scores < DOUBTED_BELOW).sum()), promoted=len(chosen))


def _outcome(gain: Gain, decisions: int, changes: Counter[str]) -> str:
    figures = tr(
        "From {count} decisions: average precision on those held back went from {before:.2f} to "
        "{after:.2f}.",
        count=decisions,
        before=gain.before,
        after=gain.after,
    )
    if not gain.is_real:
        return f"{figures} {tr('That is no sure gain, so nothing was changed.')}"
    effect = tr(
        "{doubted} findings no longer count, and {promoted} candidates now do.",
        doubted=changes["doubted"],
        promoted=changes["promoted"],
    )
    return f"{figures} {effect}"


def learn(record: Path, progress: Progress = QUIET) -> str:
    """For each model apart, as their features do not compare. Returns what to tell the user."""
    outcomes = []
    with open_record(record, progress.part(0.6, 1)) as town:
        by_model, times_s = defaultdict(list), {}
        for drive in town.drives():
            by_model[drive.model].append(drive.clip_id)
            times_s[drive.clip_id] = seconds_or_nan(drive.time)
        since_s = np.fmax.reduce(list(times_s.values()), initial=np.nan) - SAME_SURVEY_S
        added = StandingDefects(town.db, only_added=True)
        for number, (model, clips) in enumerate(by_model.items()):
            own = progress.part(0.6 * number / len(by_model), 0.6 * (number + 1) / len(by_model))
            examples, decisions = _examples(town, clips, own.part(0, 0.3))
            if decisions < FEWEST_EXAMPLES or (gain := held_back_gain(examples)) is None:
                continue
            scorer, changes = Scorer(examples, gain.odds), Counter[str]()
            for done, clip in enumerate(clips if gain.is_real else []):
                own.reach(0.3 + 0.7 * done / len(clips))
                changes += _rescore(town, clip, scorer, added, not times_s[clip] < since_s)
            outcome = _outcome(gain, decisions, changes)
            outcomes.append(f"{model}: {outcome}" if len(by_model) > 1 else outcome)
        if not outcomes:
            raise InputError(
                tr(
                    "There is too little to learn from. Decide on at least {count} findings of a "
                    "network detector, along several streets, with some rejected among them.",
                    count=FEWEST_EXAMPLES,
                )
            )
    return " ".join(outcomes)
