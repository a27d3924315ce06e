"""Rating again the sections of a record that changed, and writing its layers."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from ..defects.grouping import Defect
from ..defects.observations import Observation
from ..defects.photos import labelled_photo
from ..defects.voting import FEWEST_VOTERS, MOST_COINCIDENCES, Ballot, Verdicts
from ..geopackage import GeoPackage, Row, stored
from ..progress import Progress
from ..rating.blocks import score_block
from ..rating.ratings import sections_of
from ..rating.scoring import BORROWED_M, Settled, Span, score_segment
from ..rating.sections import Finding, Section
from ..rating.segments import blank_segment
from ..rating.visits import SectionKey, Visit, metres_of
from ..records import Block, Segment, columns
from . import given
from .pending import Pending
from .regrouping import folder_of, members_of
from .roads import block_spans
from .rows import read_decisions, read_lines, to_row, to_visit
from .screens import note_screens, place_strips, reviewed_share

# As many as fit easily in memory, with their defects.
_SECTIONS_AT_ONCE = 400
_FIXED = {
    "road_id",
    "from_m",
    "to_m",
    "length_m",
    "block_id",
    "street",
    "from_street",
    "to_street",
    "oneway",
}
_SEGMENT_SCORES, _BLOCK_SCORES = (
    [column.name for column in columns(record_type) if column.name not in _FIXED]
    for record_type in (Segment, Block)
)


def _batches(keys: Iterable[SectionKey]) -> Iterator[list[SectionKey]]:
    ordered = sorted(keys)
    for first in range(0, len(ordered), _SECTIONS_AT_ONCE):
        yield ordered[first : first + _SECTIONS_AT_ONCE]


def _rescore(db: GeoPackage, observations: list[Observation]) -> set[str]:
    """Gives them the confidence that was learnt, if any was. Returns the keys of the doubted."""
    scores = {row["key"]: row for row in db.select("scores", "key", (o.key for o in observations))}
    for seen in (seen for seen in observations if seen.key in scores):
        seen.crack.confidence = scores[seen.key]["score"]
    return {key for key, row in scores.items() if row["doubted"]}


def _read_sections(db: GeoPackage, keys: Iterable[SectionKey]) -> dict[SectionKey, Section]:
    visits: list[Visit] = []
    placed: list[sqlite3.Row] = []
    for key in keys:
        visits += map(
            to_visit, db.run("SELECT * FROM visits WHERE line_id = ? AND section = ?", *key)
        )
        placed += db.run("SELECT * FROM defects WHERE line_id = ? AND section = ?", *key)
    defect_ids = [row["defect_id"] for row in placed]
    members, decisions = members_of(db, defect_ids), read_decisions(db, defect_ids)
    doubted = _rescore(db, [seen for own in members.values() for seen in own])
    defects = [
        Defect(
            defect_id=row["defect_id"],
            members=members[row["defect_id"]],
            decision=decisions.get(row["defect_id"]),
            line_id=row["line_id"],
            along_m=row["along_m"],
            right_m=row["right_m"],
            forward=None if row["forward"] is None else bool(row["forward"]),
            doubted=all(seen.key in doubted for seen in members[row["defect_id"]]),
        )
        for row in placed
    ]
    line_ids = {visit.line_id for visit in visits} | {defect.line_id for defect in defects}
    return sections_of(read_lines(db, line_ids), visits, defects)


def _count_ballots(db: GeoPackage, keys: Sequence[SectionKey]) -> bool:
    """Returns whether any changed."""
    sections, changed = _read_sections(db, keys), False
    for key in keys:
        ballots = sections[key].ballots if key in sections else {}
        now = sorted((*ballot, len(defects)) for (_, ballot), defects in ballots.items())
        before = db.run(
            "SELECT family, chances, passes, count FROM ballots WHERE line_id = ? AND section = ?",
            *key,
        )
        if sorted(map(tuple, before)) != now:
            changed = True
            db.run("DELETE FROM ballots WHERE line_id = ? AND section = ?", *key)
            names = ("line_id", "section", *Ballot._fields, "count")
            db.insert("ballots", (dict(zip(names, (*key, *ballot))) for ballot in now))
    return changed


def _verdicts(db: GeoPackage, pending: Pending, progress: Progress) -> Verdicts:
    """A new pass tells more about the detector, which may tip a vote anywhere in town."""
    before = Verdicts(
        {
            Ballot(row["family"], row["chances"], row["passes"]): row["real_share"]
            for row in db.every("verdicts")
        }
    )
    changed = pending.lines_changed
    for keys in _batches(pending.sections):
        progress.check()
        changed |= _count_ballots(db, keys)
    if not changed:
        return before
    totals = db.run("SELECT family, chances, passes, sum(count) FROM ballots GROUP BY 1, 2, 3")
    now = Verdicts.of({Ballot(*row[:3]): row[3] for row in totals})
    db.clear("verdicts")
    db.insert(
        "verdicts",
        (ballot._asdict() | {"real_share": share} for ballot, share in now.real_shares.items()),
    )
    for line_id, section, count, *facts in db.run(
        """SELECT line_id, section, count, family, chances, passes FROM ballots
        WHERE chances >= ? AND passes <= ?""",
        FEWEST_VOTERS,
        MOST_COINCIDENCES,
    ):
        if now.believed(Ballot(*facts), count) != before.believed(Ballot(*facts), count):
            pending.sections.add((line_id, section))
    return now


def _write_changes(db: GeoPackage, table: str, before: sqlite3.Row, row: Row) -> None:
    if changes := {name: value for name, value in row.items() if stored(value) != before[name]}:
        db.update(table, before["fid"], changes)


def _write_cracks(db: GeoPackage, findings: list[Finding], pending: Pending) -> None:
    """An earlier survey's defects leave the layer, unless something was decided about them."""
    rows = db.select("cracks", "defect_id", (finding.crack.defect_id for finding in findings))
    before = {row["defect_id"]: row for row in rows}
    folder = folder_of(db)
    for finding in findings:
        row = before.get(finding.crack.defect_id)
        if finding.decided:
            finding.crack.snapshot = labelled_photo(finding.crack, folder)
        if row and row["snapshot"] not in (None, finding.crack.snapshot):
            pending.pictures.add(row["snapshot"])
        if finding.outdated and not finding.decided:
            db.delete("cracks", "fid", [row["fid"]] if row else [])
        elif row:
            _write_changes(db, "cracks", row, to_row(finding.crack))
        else:
            db.insert("cracks", [to_row(finding.crack)])


def _features_on(db: GeoPackage, keys: Sequence[SectionKey]) -> tuple[set[str], set[int]]:
    """The blocks and segments whose ratings rest on the sections."""
    lines = read_lines(db, (line_id for line_id, _ in keys))
    block_ids, segments = set(), set()
    for line_id, section in (key for key in keys if key[0] in lines):
        metres = metres_of(lines[line_id], section)
        for block_id, feature, start_m, end_m in db.run(
            "SELECT block_id, feature, start_m, end_m FROM spans WHERE line_id = ? AND start_m "
            "<= ? AND end_m >= ?",
            line_id,
            metres.stop + BORROWED_M,
            metres.start - BORROWED_M,
        ):
            if not block_id:
                segments.add(feature)
            elif start_m <= metres.stop and end_m >= metres.start:
                block_ids.add(block_id)
    of_blocks = db.among("SELECT fid FROM segments WHERE block_id IN ()", block_ids)
    return block_ids, segments | {fid for (fid,) in of_blocks}


def _write_blocks(db: GeoPackage, spans: dict[str, list[Span]], settled: Settled) -> None:
    ratings = given.ratings_of(db, spans)
    db.delete("history", "block_id", spans)
    for row in db.select("blocks", "block_id", spans):
        block, surveys = score_block(spans[row["block_id"]], settled)
        block.block_id, block.reviewed = row["block_id"], reviewed_share(db, row["block_id"])
        history = given.history(block, surveys, ratings[block.block_id])
        given.apply(block, spans[block.block_id][0].line, ratings[block.block_id])
        block.history = (
            "; ".join(f"{past.surveyed}: {past.pci_est:.0f}" for past in history) or None
        )
        db.insert("history", map(to_row, history))
        _write_changes(db, "blocks", row, {name: getattr(block, name) for name in _BLOCK_SCORES})


def _write_segments(db: GeoPackage, spans: dict[int, Span], settled: Settled) -> None:
    rows = db.select("segments", "fid", spans)
    blocks = {
        b["block_id"]: b for b in db.select("blocks", "block_id", (row["block_id"] for row in rows))
    }
    ratings = given.ratings_of(db, blocks)
    for row in rows:
        segment, block = blank_segment(spans[row["fid"]], None), blocks.get(row["block_id"])
        score_segment(segment, spans[row["fid"]], settled)
        if any(r.pci and given.WorkNote.of(r).is_part for r in ratings[row["block_id"]]):
            given.rate(segment, spans[row["fid"]].line, ratings[row["block_id"]])
        elif block and block["rated_by"] not in (None, "survey"):
            given.overrule(
                segment, block["pci_est"], block["rated_by"], date.fromisoformat(block["surveyed"])
            )
        _write_changes(
            db, "segments", row, {name: getattr(segment, name) for name in _SEGMENT_SCORES}
        )


def rate_sections(db: GeoPackage, pending: Pending, progress: Progress) -> None:
    place_strips(db, pending)
    verdicts, done = _verdicts(db, pending, progress), 0
    for keys in _batches(pending.sections):
        progress.reach(done / len(pending.sections))
        done += len(keys)
        block_ids, segment_fids = _features_on(db, keys)
        blocks = block_spans(db, block_ids)
        rows = [row for row in db.select("spans", "feature", segment_fids) if not row["block_id"]]
        lines = read_lines(db, (row["line_id"] for row in rows))
        segments = {
            row["feature"]: Span(lines[row["line_id"]], row["start_m"], row["end_m"])
            for row in rows
        }
        spans = [span for parts in blocks.values() for span in parts]
        spans += [span.widened(BORROWED_M + 1) for span in segments.values()]
        sections = _read_sections(
            db, {key for span in spans for key in span.sections()} | set(keys)
        )
        settled = {key: (section, section.findings(verdicts)) for key, section in sections.items()}
        changed = [settled[key] for key in keys if key in settled]
        _write_cracks(db, [finding for _, findings in changed for finding in findings], pending)
        note_screens(db, keys, settled)
        _write_blocks(db, blocks, settled)
        _write_segments(db, segments, settled)
