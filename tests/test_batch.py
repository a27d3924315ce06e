import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from pavetrace.core.batch import survey_folder
from pavetrace.core.errors import Cancelled
from pavetrace.core.progress import Progress
from pavetrace.core.rating import rate
from pavetrace.core.scanning.camera import Camera
from pavetrace.core.settings import Settings
from pavetrace.tools.simulator.filming import Film
from pavetrace.tools.simulator.surface import Defect
from pavetrace.tools.simulator.trip import START_S, Trip, write_gpx

SETTINGS = Settings(0, None, 1.5, 20, 70, False, None, 0)
INPUTS = {
    "CAMERA_HEIGHT": 1.5,
    "CAMERA_PITCH": 20,
    "CAMERA_FOV": 70,
    "CAMERA_FACING": 0,
    "TIME_OFFSET": 0,
}


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """Three chapters with a crack in each and one at a join, and two tracks of which one fits."""
    folder, trip = tmp_path_factory.mktemp("card"), Trip(12, speed_change=0.1, seed=3)
    places_m = [15, trip.distance_m(4) + 3, 58, 90]
    film = Film(
        trip,
        Camera((960, 540), 1.5, 20, 70),
        [Defect("transverse", m, 0, 2.4, 0.1, 20) for m in places_m],
    )
    for chapter in range(3):
        film.write(
            folder / f"GX0{chapter + 1}0042.MP4", 10, times_s=4 * chapter + np.arange(40) / 10
        )
    time_s, lonlat = trip.fixes()
    write_gpx(folder / "today.gpx", time_s, lonlat)
    write_gpx(folder / "last week.gpx", time_s - 7 * 86_400, lonlat + 0.1)
    return folder


@pytest.fixture
def folder(card, tmp_path):
    return shutil.copytree(card, tmp_path / "vídeos 道路")


def essence(found):
    return [replace(c, snapshot=os.path.basename(c.snapshot)) for c in found.cracks], found.coverage


def test_a_folder_equals_one_survey_and_a_bad_clip_does_not_stop_it(
    run, log, folder, tmp_path, features
):
    (folder / "broken.mp4").write_bytes(b"nothing")
    results = run(
        "surveyfolder", INPUT=folder, **INPUTS, CRACKS=tmp_path / "c.gpkg", SEGMENTS="memory:"
    )
    assert (results["CLIPS_SURVEYED"], results["CLIPS_FAILED"]) == (3, 1)
    assert "broken.mp4" in log.warnings[0]
    single = run(
        "survey",
        VIDEO=folder / "GX020042.MP4",
        TRACK=folder / "today.gpx",
        **INPUTS,
        CRACKS="memory:",
    )
    ours, theirs = features(results["CRACKS"]), features(single["CRACKS"])
    assert len(ours) == len(theirs) == sum(s["count"] for s in features(results["SEGMENTS"])) == 4
    assert (
        max(a.geometry().distance(b.geometry()) for a, b in zip(ours, theirs, strict=True)) < 5e-6
    )


def test_only_new_or_changed_work_is_done(folder, tmp_path):
    def counts(settings=SETTINGS):
        found = survey_folder(folder, tmp_path / "out", settings)
        return found.surveyed, found.reused

    (folder / "GX030042.MP4").rename(tmp_path / "later.mp4")
    assert counts() == (2, 0)
    (tmp_path / "later.mp4").rename(folder / "GX030042.MP4")
    assert counts() == (1, 2)
    next((tmp_path / "out").glob("GX03*.jpg")).unlink()
    assert counts() == (1, 2)
    assert counts(replace(SETTINGS, height_m=1.6)) == (3, 0)
    os.utime(folder / "today.gpx", (START_S, START_S))
    assert counts() == (3, 0)


def test_a_cancelled_run_resumes_to_the_same_result(folder, tmp_path):
    said = []
    stopping = Progress(
        info=said.append, cancelled=lambda: any("Finished" in line for line in said)
    )
    with pytest.raises(Cancelled):
        survey_folder(folder, tmp_path / "a", SETTINGS, progress=stopping)
    resumed = survey_folder(folder, tmp_path / "a", SETTINGS)
    assert resumed.reused == 1
    assert essence(resumed) == essence(survey_folder(folder, tmp_path / "b", SETTINGS))


def test_a_video_removed_mid_run_is_reported_and_its_road_not_rated(folder, tmp_path):
    def remove(line):
        if "Finished GX01" in line:
            (folder / "GX020042.MP4").unlink()

    found = survey_folder(folder, tmp_path / "out", SETTINGS, progress=Progress(info=remove))
    assert [path.name for path in found.failed] == ["GX020042.MP4"]
    assert sum(s.length_m * s.coverage for s in rate(found.cracks, found.coverage).segments) < 90


def test_a_cluster_gives_the_local_result_though_a_worker_is_killed(folder, tmp_path):
    from distributed import Client, LocalCluster

    local = survey_folder(folder, tmp_path / "local", SETTINGS)
    with LocalCluster(
        n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0"
    ) as cluster:
        address = cluster.scheduler_address
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--host=127.0.0.1",
            "--nthreads=1",
            "--no-nanny",
            "--no-dashboard",
        ]
        without_qgis = os.environ | {"PYTHONPATH": os.getcwd()}
        workers = [subprocess.Popen(command, env=without_qgis, cwd=tmp_path) for _ in range(2)]
        try:
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
                pids = client.run(os.getpid)

                def kill_a_busy_worker(line):
                    busy = [worker for worker, tasks in client.processing().items() if tasks]
                    if "Finished" in line and busy and all(w.poll() is None for w in workers):
                        os.kill(pids[busy[0]], signal.SIGKILL)
                        time.sleep(0.3)

                remote = survey_folder(
                    folder,
                    tmp_path / "remote",
                    SETTINGS,
                    address,
                    Progress(info=kill_a_busy_worker),
                )
            assert [worker.poll() for worker in workers].count(-signal.SIGKILL) == 1
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert essence(remote) == essence(local)


def test_killing_a_survey_at_any_moment_leaves_whole_results(
    qgis_process, drive, tmp_path, features, layers_in, qgis_app
):
    layers = layers_in(tmp_path)
    started = time.monotonic()
    qgis_process.run("survey", **drive.inputs, **layers)
    whole_s = time.monotonic() - started
    counts = [len(features(path)) for path in layers.values()]
    for share in np.random.default_rng(0).uniform(0.5, 1, 5):
        process = qgis_process.launch("survey", drive.inputs | layers)
        time.sleep(share * whole_s)
        process.kill()
        process.communicate()
        assert [len(features(path)) for path in layers.values()] == counts
        assert all((tmp_path / crack["snapshot"]).is_file() for crack in features(layers["CRACKS"]))


@pytest.mark.parametrize("room_bytes", [20_000, 100_000, 125_000])
def test_running_out_of_room_leaves_earlier_results(
    qgis_process, surveyed, drive, tmp_path, layers_in, room_bytes
):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, room_bytes))

    layers = layers_in(tmp_path / "results")
    before = [path.read_bytes() for path in layers.values()]
    process = qgis_process.launch("survey", drive.inputs | layers, preexec_fn=limit_files)
    said = "".join(process.communicate())
    assert process.returncode and "has room" in said and "Traceback" not in said
    assert [path.read_bytes() for path in layers.values()] == before
