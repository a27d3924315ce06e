"""Create a conda-forge environment without conda: make_env.py PREFIX SPEC..."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve

# What the QGIS installer for Windows also brings.
BUNDLED_WITH_QGIS = ["pip", "numpy", "scipy", "shapely", "pyproj"]
# Left free, the solver may pick a 2020 build that overwrites the library that GDAL needs.
SQLITE = "sqlite >=3.45"


async def create(prefix: str, specs: list[str]) -> None:
    wanted = [*specs, *BUNDLED_WITH_QGIS, SQLITE] if specs[0].startswith("qgis") else specs
    records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
