import csv
import shutil
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.batch import survey_folder
from pavetrace.core.errors import InputError
from pavetrace.core.progress import Progress
from pavetrace.core.settings import Settings
from pavetrace.core.times import iso, parse_times, to_datetime
from pavetrace.core.tracks import read_track
from pavetrace.core.tracks.embedded import from_payloads
from pavetrace.core.tracks.onboard import onboard_gps
from pavetrace.core.video.recording import open_recording
from pavetrace.core.video.telemetry import Payload
from pavetrace.tools.simulator.trip import START_S, write_gpx
from test_tracks import gpmf, moments, nmea, places
from test_video import write

FIXES = [(-3.93, 40.42 + second / 10_000, int(START_S) + second) for second in range(12)]


def box(kind, content):
    return struct.pack(">I4s", 8 + len(content), kind) + content


def novatek(lon, lat, time_s, status="A", knots=20):
    at = to_datetime(time_s)
    letters = f"{status}{'NS'[int(lat < 0)]}{'EW'[int(lon < 0)]}".encode()
    angles = (abs(angle) // 1 * 100 + abs(angle) % 1 * 60 for angle in (lat, lon))
    clock = (at.hour, at.minute, at.second, at.year % 100, at.month, at.day)
    return struct.pack("<6I3sx4f", *clock, letters, *angles, knots, 0)


def camm(lon, lat, time_s, epoch_s=315_964_782):
    return struct.pack("<HHdidd7f", 0, 6, time_s - epoch_s, 3, lat, lon, *[0] * 7)


def with_blocks(video, records):
    blocks = (box(b"free", b"freeGPS " + bytes(36) + record + bytes(99)) for record in records)
    video.write_bytes(video.read_bytes() + b"".join(blocks))


def with_listed_blocks(video, records):
    """So far into the file that only the list finds them."""
    raw = video.read_bytes() + box(b"free", bytes(33 * 2**20))
    entries = b""
    for record in records:
        entries += struct.pack(">II", len(raw), 256)
        raw += box(b"free", (b"freeGPS " + record).ljust(248, b"\0"))
    video.write_bytes(raw + box(b"free", box(b"gps ", bytes(8) + entries)))


def with_stream(video, payloads, every_s=1):
    plain = video.rename(video.with_name("plain" + video.suffix))
    with av.open(str(plain)) as source, av.open(str(video), "w") as target:
        pictures = target.add_stream_from_template(source.streams.video[0])
        telemetry = target.add_data_stream("bin_data")
        telemetry.time_base = tick = Fraction(1, 1000)
        for packet in list(source.demux())[:-1]:
            packet.stream = pictures
            target.mux(packet)
        for number, payload in enumerate(payloads):
            packet = av.Packet(payload)
            packet.stream, packet.time_base = telemetry, tick
            packet.pts = packet.dts = round(1000 * every_s * number)
            packet.duration = round(1000 * every_s)
            target.mux(packet)
    plain.unlink()


def store_gps(kind, video, fixes):
    records = [novatek(*fix) for fix in fixes]
    if kind == "novatek":
        with_blocks(video, records)
    elif kind == "listed":
        with_listed_blocks(video, records)
    elif kind == "blackvue":
        video.write_bytes(video.read_bytes() + box(b"free", box(b"gps ", nmea(fixes))))
    elif kind in ("camm", "gopro"):
        with_stream(video, [camm(*fix) if kind == "camm" else gpmf([fix]) for fix in fixes])
    elif kind == "gps file":
        video.with_name(video.stem[:-1] + ".gps").write_bytes(nmea(fixes))
    elif kind == "gpx":
        write_gpx(video.with_suffix(".GPX"), np.array(fixes)[:, 2], np.array(fixes)[:, :2])
    else:
        with (video.parents[2] / "GPSData000001.txt").open("a") as log:
            for lon, lat, time_s in fixes:
                log.write(f"{time_s - 28_800},A,{lat:f},{lon:f},0,0,0,0,0,{video.name},0,0,0\n")


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return write(tmp_path_factory.mktemp("blank") / "a.mp4")


@pytest.mark.parametrize(
    "kind", ["novatek", "listed", "blackvue", "camm", "gopro", "gps file", "gpx", "70mai"]
)
def test_a_cards_clips_bring_their_track_and_lend_it_to_the_rear(blank, tmp_path, kind):
    front, rear = tmp_path / "Normal/Front", tmp_path / "Normal/Back"
    for folder in (front, rear):
        folder.mkdir(parents=True)
    for first in (0, 6):
        shutil.copy(blank, video := front / f"20260602_1115{first:02}_00{first}F.mp4")
        store_gps(kind, video, FIXES[first : first + 6])
        shutil.copy(blank, rear / f"20260602_1115{first + 1:02}_00{first + 1}R.mp4")
    for folder in (front, rear):
        gps = onboard_gps(open_recording(min(folder.glob("*.mp4"))))
        assert gps.start_s == pytest.approx(START_S, abs=0.01, rel=0)
        assert gps.exact == (kind in ("camm", "gopro"))
        found = np.column_stack([gps.fixes.lonlat, gps.fixes.time_s])
        assert found == pytest.approx(np.array(FIXES), abs=1e-5, rel=0)


@pytest.mark.parametrize("pack", [lambda *fix: novatek(*fix, knots=0), camm])
@given(places, moments)
def test_binary_records_read_back(pack, lonlat, start_s):
    payloads = [Payload(i, pack(x, y, start_s + i)) for i, (x, y) in enumerate(lonlat)]
    fixes = from_payloads(payloads, start_s).fixes
    assert fixes.time_s[0] == start_s and fixes.lonlat == pytest.approx(np.array(lonlat), abs=2e-5)


@pytest.mark.parametrize("pack", [novatek, camm])
@given(at=st.integers(0, 60), junk=st.binary(max_size=8))
def test_a_damaged_record_is_read_or_plainly_refused(tmp_path_factory, pack, at, junk):
    record = pack(*FIXES[0])
    path = tmp_path_factory.getbasetemp() / "damaged.mp4"
    path.write_bytes(box(b"ftyp", b"isom"))
    with_blocks(path, [record[:at] + junk + record[at + len(junk) :], novatek(*FIXES[1])])
    try:
        assert np.isfinite(read_track(path).lonlat).all()
    except InputError as error:
        assert str(error).startswith("damaged.mp4")


@pytest.mark.parametrize("epoch_s", [0, 315_964_782])
def test_camm_counts_from_either_epoch(epoch_s):
    payloads = [Payload(0, camm(*FIXES[0], epoch_s))]
    assert from_payloads(payloads, START_S + 7200).fixes.time_s.tolist() == [START_S]


def test_subtitles_inside_a_video_spell_out_the_track():
    cues = (f"\0D{to_datetime(t):%Y/%m/%d %H:%M:%S} 52 km/h N{y:f} W{-x:f}" for x, y, t in FIXES)
    fixes = from_payloads([Payload(0, cue.encode(), is_subtitle=True) for cue in cues]).fixes
    assert np.column_stack([fixes.lonlat, fixes.time_s]) == pytest.approx(np.array(FIXES), rel=1e-9)


def test_scrambled_positions_are_refused():
    payloads = [Payload(None, novatek(x / 30, y / 30, t)) for x, y, t in FIXES]
    with pytest.raises(InputError, match="maker's player"):
        from_payloads(payloads)


def test_the_clock_outlasts_a_cold_start(blank, tmp_path):
    shutil.copy(blank, video := tmp_path / "a.mp4")
    with_blocks(video, [novatek(*fix, "AV"[i < 3]) for i, fix in enumerate(FIXES[:6])])
    assert onboard_gps(open_recording(video)).start_s == START_S
    shutil.copy(blank, video := tmp_path / "b.mp4")
    with_stream(video, [gpmf([(x, y, t + 2 * (t < START_S + 2))]) for x, y, t in FIXES[:6]])
    assert onboard_gps(open_recording(video)).start_s == pytest.approx(START_S, abs=0.01, rel=0)


def test_time_lapse_is_refused(blank, tmp_path):
    shutil.copy(blank, video := tmp_path / "a.mp4")
    with_stream(video, [gpmf([fix]) for fix in FIXES], every_s=0.5)
    with pytest.raises(InputError, match="time-lapse"):
        onboard_gps(open_recording(video))


def test_a_memory_card_is_all_that_is_needed(drive, tmp_path):
    (card := tmp_path / "card").mkdir()
    time_s, lonlat = drive.film.trip.fixes()
    shutil.copy(drive.video, front := card / "2026_0602_111500_001F.MP4")
    with_blocks(front, [novatek(*lonlat[i], time_s[i]) for i in range(10, 20)])
    write(card / "2026_0602_111500_002I.MP4")
    said = []
    camera = drive.film.camera
    settings = Settings(3, None, camera.height_m, camera.pitch_deg, camera.fov_deg, False)
    found = survey_folder(card, tmp_path / "out", settings, progress=Progress(info=said.append))
    assert not found.failed and any("002I.MP4 is of the cabin" in line for line in said)
    places = np.array([(crack.lon, crack.lat) for crack in found.cracks])
    assert places == pytest.approx(drive.film.true_lonlat(), abs=3e-5)


def test_every_real_dashcam_gives_its_expected_answer(data):
    with (data / "dashcam_gps/expected.csv").open() as file:
        for row in csv.DictReader(file):
            fixes = read_track(data / "dashcam_gps" / row["file"])
            assert len(fixes.time_s) == int(row["fixes"]), row["file"]
            assert iso(fixes.time_s[0]) == iso(parse_times([row["first_time"]])[0])
            assert fixes.lonlat[0] == pytest.approx([int(row["first_lon"]), int(row["first_lat"])])
