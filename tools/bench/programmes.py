"""A programme with all of its outputs, then its report and web map, for a town and a city."""

from ...core.records import Block
from ..qgis_process import QgisProcess
from ..simulator.rated_town import rated_blocks, usual_pcis
from .clips import Clips
from .others import save
from .timing import algorithm, measure

# A little under what holds their PCI.
_BUDGET_A_BLOCK = 800


def town_and_city(qgis: QgisProcess, clips: Clips) -> None:
    out = clips.folder / "out"
    for count, years in ((3000, 5), (30_000, 10)):
        blocks = clips.folder / f"blocks_{count}.gpkg"
        save(blocks, Block, rated_blocks(usual_pcis(count)))
        tables = {name: out / f"{name.lower()}.gpkg" for name in ("FORECAST", "SCENARIOS")}
        jobs, more = (
            out / "jobs.gpkg",
            {"UNFUNDED": out / "unfunded.gpkg", "CHARTS": out / "c.html"},
        )
        runs: dict[str, dict] = {
            "programme": {
                "BUDGET": _BUDGET_A_BLOCK * count,
                "YEARS": years,
                "OUTPUT": jobs,
                **tables,
                **more,
            },
            "report": {"PLAN": jobs, "OUTPUT": out / "report.pdf", **tables},
            "webmap": {"PLAN": jobs, "OUTPUT": out / "map.html"},
        }
        for name, parameters in runs.items():
            started = algorithm(qgis, name, SEGMENTS=blocks, **parameters)
            ((seconds, megabytes),) = measure(started, runs=1)
            print(f"{name}, {count:,} blocks, {years} years: {seconds:.1f} s, {megabytes:.0f} MB")
