"""The steps of a rating, in order, for cracks and coverage that are all in memory."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..defects.decisions import decision_in, prevailing
from ..defects.grouping import Defect, group
from ..defects.linking import find_links
from ..defects.observations import Observation, digest
from ..defects.voting import Ballot, Verdicts
from ..errors import InputError
from ..files import file_name
from ..language import tr
from ..progress import QUIET, Progress
from ..records import Crack, Road, Segment, Stretch
from ..scanning.reasons import COARSEST_RATED_MM
from .drives import clip_of, usable_stretches
from .network import RoadLine, road_lines
from .scoring import LEAST_COVERAGE, score_segment
from .sections import Section
from .segments import check_segment_count, cut_segments
from .visits import SectionKey, Visit, lay_on_roads, section_at


@dataclass
class Rating:
    """The segments' counts add up to those of the cracks that are not rejected."""

    segments: list[Segment]
    cracks: list[Crack]


def survey_mark(coverage: Iterable[Stretch]) -> str:
    """The same for the same drives, however often their layers are saved."""
    return digest(*sorted({str(clip_of(stretch)) for stretch in coverage}))


def with_defect_counts(coverage: Iterable[Stretch], cracks: Iterable[Crack]) -> list[Stretch]:
    """The coverage, noting how many of the cracks are from each clip, so that they are missed."""
    counts = Counter(map(clip_of, cracks))
    return [replace(stretch, clip_defects=counts[clip_of(stretch)]) for stretch in coverage]


def _where_cracks_are_known(
    coverage: list[Stretch], cracks: Sequence[Crack], progress: Progress
) -> list[Stretch]:
    """A clip whose cracks were left out would pass for sound road."""
    given = {name for crack in cracks for name in (crack.clip_id, crack.video)}
    lacking = [bool(s.clip_defects) and clip_of(s) not in given for s in coverage]
    for video in sorted({s.video or "" for s, lacks in zip(coverage, lacking) if lacks}):
        progress.warn(
            tr(
                "The cracks of {name} were not given, so its road is not rated. Add that "
                "survey's cracks layer.",
                name=file_name(video),
            )
        )
    return [replace(s, valid=False) if lacks else s for s, lacks in zip(coverage, lacking)]


def _defects(observations: list[Observation], progress: Progress) -> list[Defect]:
    """A review of any pass's crack holds for the whole defect, and so does an earlier run's id."""
    defects: dict[str, Defect] = {}
    for first_id, members in group(observations, find_links(observations, None, progress)).items():
        decision = prevailing(decision_in(seen.crack) for seen in members)
        earlier_ids = [decision and decision.crack.defect_id]
        earlier_ids += [seen.defect_id for seen in members if seen.defect_id != seen.key]
        choices = (*earlier_ids, first_id, digest(first_id, len(defects)))
        defect_id = next(choice for choice in choices if choice and choice not in defects)
        defects[defect_id] = Defect.seen_as(defect_id, members, decision)
    return list(defects.values())


def sections_of(
    lines: Mapping[str, RoadLine], visits: Iterable[Visit], defects: Iterable[Defect]
) -> dict[SectionKey, Section]:
    contents: dict[SectionKey, tuple[list[Visit], list[Defect]]] = defaultdict(lambda: ([], []))
    for visit in visits:
        contents[visit.line_id, visit.section][0].append(visit)
    for defect in defects:
        contents[section_at(lines[defect.line_id], defect.along_m)][1].append(defect)
    return {key: Section(lines[key[0]], key[1], *inside) for key, inside in contents.items()}


def _verdicts(sections: Iterable[Section]) -> Verdicts:
    tally: Counter[Ballot] = Counter()
    for section in sections:
        for (_, ballot), defects in section.ballots.items():
            tally[ballot] += len(defects)
    return Verdicts.of(tally)


def rate(
    cracks: Sequence[Crack],
    coverage: Sequence[Stretch],
    roads: Sequence[Road] = (),
    segment_length_m: float = 50.0,
    progress: Progress = QUIET,
) -> Rating:
    """Rate `roads`, and the driven path wherever it leaves them, from one or many drives."""
    stretches = _where_cracks_are_known(usable_stretches(coverage), cracks, progress)
    if not stretches:
        raise InputError(tr("The coverage has no lines. Give the coverage layer of a survey."))
    own = road_lines(roads, progress)
    check_segment_count(own, segment_length_m)
    laid = lay_on_roads(cracks, stretches, own, progress.part(0, 0.5))
    lines = {line.line_id: line for line in own + laid.drawn}
    if roads and laid.visits and all(lines[visit.line_id].road is None for visit in laid.visits):
        progress.warn(
            tr("The drive does not follow any of the roads. Check the roads layer's CRS.")
        )
    if lost := sum(bool(crack.counted) for crack in laid.strays):
        progress.warn(
            tr(
                "{count} cracks lie away from all the coverage and are not counted. "
                "Give the coverage of every drive that they came from.",
                count=lost,
            )
        )
    defects = _defects(laid.observations, progress)
    progress.reach(0.7)
    sections = sections_of(lines, laid.visits, defects)
    mark = survey_mark(coverage)
    voted = all(crack.merged_in == mark or decision_in(crack) for crack in cracks)
    verdicts = None if voted else _verdicts(sections.values())
    settled = {key: (section, section.findings(verdicts)) for key, section in sections.items()}
    segments = cut_segments(list(lines.values()), segment_length_m)
    driven = {line_id for line_id, _ in settled}
    for segment, span in segments:
        if span.line.line_id in driven:
            progress.check()
            score_segment(segment, span, settled)
    order = {defect.defect_id: index for index, defect in enumerate(defects)}
    rated = [finding.crack for _, findings in settled.values() for finding in findings]
    rated.sort(key=lambda crack: order[str(crack.defect_id)])
    for crack in rated:
        crack.merged_in = mark
    strays = [replace(crack, count=0) for crack in laid.strays]
    return Rating(segments=[segment for segment, _ in segments], cracks=rated + strays)


def why_none_rated(segments: Iterable[Segment]) -> str:
    passed = [segment for segment in segments if segment.coverage or segment.finest_mm]
    if any(segment.condition == "excluded" for segment in passed):
        return tr(
            "No road was rated: what was driven is not asphalt, or the roads layer excludes it."
        )
    if (
        passed
        and all(segment.coverage < LEAST_COVERAGE for segment in passed)
        and all((segment.finest_mm or 0) <= COARSEST_RATED_MM for segment in passed)
    ):
        return tr(
            "No road was rated: no segment was seen for half its length. Drive "
            "farther, or shorten the segments."
        )
    return tr(
        "No road was rated: too little of it was seen well. The coverage layer's reason says why."
    )
