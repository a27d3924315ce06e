import csv
import json
import struct
from datetime import UTC, timedelta, timezone
from fractions import Fraction
from functools import reduce

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pavetrace.core.errors import InputError
from pavetrace.core.times import iso, parse_times, to_datetime
from pavetrace.core.tracks import read_track
from pavetrace.core.tracks.gopro import gps_start_s
from qgis.core import QgsProcessingException

moments = st.integers(1_000_000_000, 2_500_000_000)
places = st.lists(st.tuples(st.floats(-179, 179), st.floats(-80, 80)), min_size=2, max_size=6)


def gpx(fixes):
    points = "".join(
        f'<trkpt lat="{y:f}" lon="{x:f}"><time>{iso(t)}</time></trkpt>' for x, y, t in fixes
    )
    return f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>".encode()


def kml(fixes):
    parts = "".join(f"<when>{iso(t)}</when><gx:coord>{x:f} {y:f} 0</gx:coord>" for x, y, t in fixes)
    return f'<kml xmlns="k" xmlns:gx="g"><gx:Track>{parts}</gx:Track></kml>'.encode("utf-16")


def tcx(fixes):
    points = "".join(
        f"<Trackpoint><Time>{iso(t)}</Time><Position><LatitudeDegrees>{y:f}</LatitudeDegrees>"
        f"<LongitudeDegrees>{x:f}</LongitudeDegrees></Position></Trackpoint>"
        for x, y, t in fixes
    )
    return f"<TrainingCenterDatabase>{points}</TrainingCenterDatabase>".encode()


def geojson(fixes):
    points = [
        {"properties": {"Time": t * 1000}, "geometry": {"type": "Point", "coordinates": [x, y]}}
        for x, y, t in fixes
    ]
    return json.dumps({"features": points}).encode()


def nmea(fixes):
    def angle(value, digits, signs):
        degrees, minutes = divmod(round(abs(value) * 60, 5), 60)
        return f"{degrees:0{digits}.0f}{minutes:08.5f},{signs[value < 0]}"

    lines = ["$GPRMC,garbled*00"]
    for x, y, t in fixes:
        when = to_datetime(t)
        body = (
            f"GNRMC,{when:%H%M%S}.00,A,{angle(y, 2, 'NS')},{angle(x, 3, 'EW')},,,{when:%d%m%y},,,A"
        )
        lines.append(f"[{t + 7200}000]${body}*{reduce(int.__xor__, body.encode()):02X}")
    return "\r\n".join(lines).encode()


def spreadsheet(fixes):
    rows = [f"{x:f};{to_datetime(t):%H:%M:%S;%d.%m.%Y};{y:f}" for x, y, t in fixes]
    rows = [row.replace(".", ",", 1) for row in rows]
    return "\n".join(["Drive", "", "LONGITUDE;Time;Date;lat", *rows, ";;;"]).encode("utf-8-sig")


def nanoseconds(fixes):
    rows = (f"{t - fixes[0][2]}\t{t}000000000\t{y:f}\t{x:f}" for x, y, t in fixes)
    return "\n".join(["time_elapsed\ttimestamp\tlatitude\tlng", *rows]).encode()


def gpmf(fixes):
    def entry(key, body):
        return key + struct.pack(">cBH", b"?", 4, len(body) // 4) + body

    scale = struct.pack(">9i", 10**7, 10**7, 1, 1, 1, 1, 1000, 1, 1)
    samples = b""
    for x, y, t in fixes:
        days, seconds = divmod(t - 946_684_800, 86_400)
        samples += struct.pack(
            ">7i2H", round(y * 1e7), round(x * 1e7), 0, 0, 0, days, seconds * 1000, 1, 3
        )
    return entry(
        b"DEVC", entry(b"STRM", entry(b"SCAL", scale) + entry(b"GPS9", samples + bytes(32)))
    )


WRITERS = [gpx, kml, tcx, geojson, nmea, spreadsheet, nanoseconds, gpmf]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tracks") / "track"

    def read_bytes(raw):
        path.write_bytes(raw)
        return read_track(path)

    return read_bytes


@pytest.mark.parametrize("write", WRITERS)
@given(places, moments)
def test_each_format_reads_back(read, write, lonlat, start_s):
    fixes = read(write([(x, y, start_s + i) for i, (x, y) in enumerate(lonlat)]))
    assert fixes.time_s.tolist() == [start_s + i for i in range(len(lonlat))]
    assert fixes.lonlat == pytest.approx(np.array(lonlat), abs=2e-6)


@pytest.mark.parametrize("write", WRITERS)
@given(st.integers(0, 400), st.binary(max_size=6), st.booleans())
def test_a_damaged_file_is_read_or_plainly_refused(read, write, at, junk, cut):
    raw = write([(10.0, 50.0 + i / 1000, 1_700_000_000 + i) for i in range(4)])
    try:
        assert np.isfinite(read(raw[:at] + junk + (b"" if cut else raw[at + 3 :])).time_s).all()
    except InputError as error:
        assert str(error).startswith("track")


@given(
    moments,
    st.integers(-48, 56),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S%z", "%d %b %Y %I:%M:%S %p UTC%z", "%Y/%m/%d %H:%M:%S %z"]),
)
def test_times_in_any_zone(seconds, quarters, layout):
    text = (
        to_datetime(seconds).astimezone(timezone(timedelta(minutes=15 * quarters))).strftime(layout)
    )
    assert parse_times([text]) == [seconds]


def test_day_and_month_are_never_guessed():
    with pytest.raises(InputError, match="ambiguous"):
        parse_times(["03/04/2026 10:00:00"])
    assert iso(parse_times(["12/04/2026 23:59", "13/04/2026 00:00"])[0]).startswith("2026-04-12")
    assert iso(parse_times(["04/12/2026 23:59", "04/13/2026 00:00"])[0]).startswith("2026-04-12")


@pytest.mark.parametrize("text", ["10:15:00", "2026-03-04", "12.5", "2026-03-04 10:00 CET", "soon"])
def test_part_of_a_time_is_refused(text):
    with pytest.raises(InputError, match="not a full date and time"):
        parse_times([text])


def test_gopro_clock_ignores_a_cold_start_and_refuses_time_lapse():
    payloads = [(i, gpmf([(10, 50, 1_700_000_000 + i + 2 * (i < 2))])) for i in range(9)]
    assert gps_start_s(payloads) == 1_700_000_000
    with pytest.raises(InputError, match="time-lapse"):
        gps_start_s([(i / 15, payload) for i, payload in payloads])


def test_a_gopro_video_needs_no_track_and_no_date(data, drive, run, features, tmp_path):
    time_s, lonlat = drive.film.trip.fixes()
    with av.open(str(drive.video)) as source, av.open(str(tmp_path / "gopro.mov"), "w") as target:
        video = target.add_stream_from_template(source.streams.video[0])
        # PyAV cannot make a telemetry stream from nothing, so a real one lends its description.
        with av.open(str(data / "tracks/video_gopro_hero5_gps5_2s.mp4")) as real:
            (model,) = (s for s in real.streams.data if "MET" in s.metadata["handler_name"])
            telemetry = target.add_stream_from_template(model)
        telemetry.metadata["handler_name"], telemetry.time_base = "GoPro MET", Fraction(1, 1000)
        for packet in list(source.demux())[:-1]:
            packet.stream = video
            target.mux(packet)
        for second in range(11):
            packet = av.Packet(gpmf([(*lonlat[10 + second], int(time_s[10 + second]))]))
            packet.stream, packet.time_base = telemetry, telemetry.time_base
            packet.pts = packet.dts = 1000 * second
            packet.duration = 1000
            target.mux(packet)
    blank = {"VIDEO": tmp_path / "gopro.mov", "TRACK": None, "VIDEO_START": None}
    results = run("survey", **drive.inputs | blank, CRACKS="memory:")
    assert results["VIDEO_START"] == drive.inputs["VIDEO_START"]
    assert len(features(results["CRACKS"])) == 3


def test_every_real_track_gives_its_expected_answer(data, run, features):
    with (data / "tracks/expected.csv").open() as file:
        for row in csv.DictReader(file):
            inputs = {"INPUT": data / "tracks" / row["file"], "OUTPUT": "memory:"}
            if row["outcome"] != "ok":
                with pytest.raises(QgsProcessingException) as refusal:
                    run("importtrack", **inputs)
                assert row["outcome"].removeprefix("refuse:") in str(refusal.value)
                continue
            points = features(run("importtrack", **inputs)["OUTPUT"])
            assert len(points) == int(row["timed_points"]), row["file"]
            for point, end in ((points[0], "first"), (points[-1], "last")):
                seconds = point["time"].toPyDateTime().replace(tzinfo=UTC).timestamp()
                slack_s = 1.1 if "gps5." in row["file"] or "hero5" in row["file"] else 0.002
                assert abs(seconds - parse_times([row[f"{end}_utc"]])[0]) <= slack_s
                place = [float(row[f"{end}_{axis}"]) for axis in ("lon", "lat")]
                assert list(point.geometry().asPoint()) == pytest.approx(place, abs=1e-6)
