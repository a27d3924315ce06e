import csv
import gzip
import io
import json
import struct
import zipfile
from datetime import UTC, datetime, timedelta, timezone
from fractions import Fraction
from functools import reduce
from pathlib import Path

import av
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from osgeo import gdal
from pavetrace.core.errors import InputError
from pavetrace.core.tables import decode
from pavetrace.core.times import iso, parse_times, to_datetime
from pavetrace.core.tracks import read_track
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


def entry(key, body):
    return key + struct.pack(">cBH", b"?", 4, len(body) // 4) + body


def gpmf(fixes):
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


def table(heading, row):
    def write(fixes):
        return "\n".join([heading, *(row(x, y, to_datetime(t)) for x, y, t in fixes)]).encode(
            "cp1252"
        )

    return write


def sexagesimal(value, letters):
    minutes, seconds = divmod(round(abs(value) * 3600, 4), 60)
    return f"{minutes // 60:.0f}°{minutes % 60:02.0f}'{seconds:07.4f}\" {letters[value < 0]}"


hemispheres = table(
    "GPSDateTime,Latitude,N/S,Longitude,E/W",
    lambda x, y, t: f"{t:%Y:%m:%d %H:%M:%S}Z,{abs(y):f},{'NS'[y < 0]},{abs(x):f},{'EW'[x < 0]}",
)
degrees_minutes_seconds = table(
    "Zeit;Breitengrad;Längengrad",
    lambda x, y, t: f"{t:%Y%m%d%H%M%S};{sexagesimal(y, 'NS')};{sexagesimal(x, 'EW')}",
)
seconds_of_day = table(
    "date,utc_time_s,lat,lon",
    lambda x, y, t: f"{t:%Y-%m-%d},{t.timestamp() % 86_400 or 0.0001},{y:f},{x:f}",
)


def elapsed(fixes):
    rows = (f"{1000 * (t - fixes[0][2])},{y:f},{x:f}" for x, y, t in fixes)
    return "\n".join([f"# Start: {iso(fixes[0][2])}", "Elapsed (ms),lat,lng", *rows]).encode()


def subtitles(fixes):
    return "".join(
        f"{i + 1}\n00:00:0{i},000 --> 00:00:0{i},999\n{to_datetime(t):%Y-%m-%d %H:%M:%S}\n"
        f"[iso: 100] [latitude: {y:f}] [longitude: {x:f}] [rel_alt: 1.2]\n\n"
        for i, (x, y, t) in enumerate(fixes)
    ).encode()


def card_log(fixes):
    rows = (f"{t - 28_800:010},A,{y:f},{x:f},0,0,0,0,0,NO1F.MP4,0,0,0" for x, y, t in fixes)
    return "\n".join(["$V02", *rows]).encode()


def gzipped(fixes):
    return gzip.compress(gpx(fixes))


def zipped(fixes):
    """In two parts, with the files that a Mac and a logger add."""
    with zipfile.ZipFile(raw := io.BytesIO(), "w") as archive:
        archive.writestr("day/a.gpx", gpx(fixes[:1]))
        archive.writestr("day/b.csv", hemispheres(fixes[1:]))
        archive.writestr("day/readme.txt", "Tracks")
        archive.writestr("__MACOSX/day/._a.gpx", b"\0\5")
    return raw.getvalue()


WRITERS = [
    *(gpx, kml, tcx, geojson, nmea, spreadsheet, nanoseconds, gpmf, hemispheres),
    *(degrees_minutes_seconds, seconds_of_day, elapsed, subtitles, card_log, gzipped, zipped),
]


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
    assert fixes.time_s - start_s == pytest.approx(np.arange(len(lonlat)), abs=1e-3)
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


@pytest.mark.parametrize(
    "text", ["10:15:00", "2026-03-04", "12.5", "2026-03-04 10:00 CST", "50525.00", "soon"]
)
def test_part_of_a_time_is_refused(text):
    with pytest.raises(InputError, match="not a full date and time"):
        parse_times([text])


DENVER = (-104.9651, 39.7412)


@pytest.mark.parametrize(
    ("heading", "row", "time"),
    [
        ("time,lat,ns,lon,ew", "2026-06-17 04:12:05,3944.472,N,10457.906,W", "04:12:05"),
        ("time,lat ref,lat,lon ref,lon", "2026-06-17 04:12:05,N,39.7412,W,104.9651", "04:12:05"),
        ("time,lat,Dir,lon,Dir", "2026-06-17 04:12:05,39.7412,Norte,104.9651,Oeste", "04:12:05"),
        ("time,lat,lon,course", "2026-06-17 04:12:05,{},S", "04:12:05"),
        ("GPSDateStamp,GPSTimeStamp,lat,lon", "2026:06:17,04:12:05,{}", "04:12:05"),
        ("Started Jun 17 2026 04:12:00\nt,lat,lon", "5,{}", "04:12:05"),
        ("time,lat,lon,E/W", "2026-06-17 04:12:05,39.7412,-104.9651,W", "04:12:05"),
        ("time,lat,lon", "2026-06-17 04:12:05,N 39 44.472,W 104 57.906", "04:12:05"),
        ("time,latitudeE7,longitudeE7", "2026-06-17 04:12:05,397412000,-1049651000", "04:12:05"),
        ("DATE,TIME,LATITUDE N/S,LONGITUDE E/W", "260617,041205,39.7412N,104.9651W", "04:12:05"),
        ("date ddmmyy,time,lat,lon", "170626,041205,{}", "04:12:05"),
        ("date;time;lat;lon", "20,260,617;15,165.0;39.7412;-104.9651", "04:12:45"),
        ("date,time,lat,lon", "20260617,15165,{}", "04:12:45"),
        ("date,time,lat,lon", "46190,0.175057870,{}", "04:12:05"),
        ("time,lat,lon", "46190.175057870,{}", "04:12:05"),
        ("Data,Ora,Latitudine,Longitudine", "17/06/2026,04.12.05,{}", "04:12:05"),
        ("time,lat,lon", "Wed Jun 17 04:12:05 MDT 2026,{}", "10:12:05"),
        ("time,lat,lon", "2026-06-17 04:12:05 CST,{}", "10:12:05"),
        ("time,lat,lon", "2026-06-17 04:12:05 America/Denver,{}", "10:12:05"),
        ("time (UTC-6),lat,lon", "2026-06-17 04:12:05,{}", "10:12:05"),
        (
            "Local date,Local time,UTC date,UTC time,lat,lon",
            "2026-06-16,22:12:05,2026-06-17,04:12:05,{}",
            "04:12:05",
        ),
        (
            "time,lat,lon,valid",
            "2026-06-17 04:00:00,1,1,NO FIX\n2026-06-17 04:12:05,{},SPS",
            "04:12:05",
        ),
    ],
)
def test_a_table_as_a_logger_writes_it(read, heading, row, time):
    fixes = read(f"{heading}\n{row.format('39.7412,-104.9651')}".encode())
    assert [iso(seconds) for seconds in fixes.time_s] == [f"2026-06-17T{time}.000Z"]
    assert fixes.lonlat[0] == pytest.approx(DENVER, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,time,lat,lon\n260617,041205,1,2", "date 260617 is ambiguous"),
        (
            "date,time,lat,lon\n2026-06-17,41205,1,2\n2026-06-17,41206,1,2",
            "time 41206 is ambiguous",
        ),
        ("time,lat,lon\n50525,1,2\n50526,1,2", "a start or a date that the file does not give"),
        ("date,time,lat,lon\n2026-06-17,0,1,2\n2026-06-17,1,1,2", "counts from a start"),
        ("time,lat,lon,E/O\n2026-06-17 04:12:05,1,2,O", "not a clear hemisphere"),
        ("time,lat,lon,E/W\n2026-06-17 04:12:05,1,2,Väst", "not a clear hemisphere"),
        ("date,time,lat,lon\n2026-06-17,58805000,1,2", "time 58805000 is ambiguous"),
        ("time,x,y\n2026-06-17 04:12:05,10457.9,3944.4", "not latitude and longitude"),
        (
            "time,lat,lon" + "\n2026-06-17 04:12,1,2" * 3 + "\n2026-06-17 04:13,1,2" * 3,
            "dropped the times' seconds",
        ),
    ],
)
def test_an_unclear_table_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text.encode())


@pytest.mark.parametrize("word", ["reposición", "£", "°", "m²", "–104 €", "São João", "Søndergade"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_small_files_decode(word, encoding):
    text = f"treatment;cost\n{word};0,80\n"
    assert decode(text.encode(encoding)) == text


def test_an_nmea_log_outlasts_makers_sentences_and_stray_bytes(read):
    lines = nmea([(10, 50, 1_700_000_000 + i) for i in range(30)]).split(b"\r\n")
    noise = np.random.default_rng(0)
    raw = b"$PGRMC,A,218.8,100,,,,,,A,3,1,2,4,30*50\r\n" + b"".join(
        line + noise.bytes(40) for line in lines
    )
    assert len(read(raw).time_s) == 30


@pytest.mark.parametrize(
    "ending", ["gpkg", "shp", "geojson", "kml", "fgb", "gml", "csv", "xlsx", "ods"]
)
def test_our_own_output_is_a_track(run, tmp_path, ending):
    fixes = [(*DENVER, 1_700_000_000 + i) for i in range(3)]
    (tmp_path / "a.gpx").write_bytes(gpx(fixes))
    run("importtrack", INPUT=tmp_path / "a.gpx", OUTPUT=tmp_path / f"b.{ending}")
    again = read_track(tmp_path / f"b.{ending}")
    assert np.column_stack([again.lonlat, again.time_s]) == pytest.approx(np.array(fixes), abs=1e-6)


@pytest.mark.parametrize("name", ["b.gpkg", "b.geojson", "b.shp.zip"])
@pytest.mark.parametrize("crs", ["EPSG:2232", "EPSG:4269"])
def test_a_point_layer_in_any_crs(tmp_path, name, crs):
    (tmp_path / "a.geojson").write_bytes(
        geojson([(*DENVER, 1_700_000_000 + i) for i in range(3)])
        .replace(b'{"features', b'{"type":"FeatureCollection","features')
        .replace(b'{"properties', b'{"type":"Feature","properties')
    )
    gdal.VectorTranslate(tmp_path / name, tmp_path / "a.geojson", dstSRS=crs).Close()
    fixes = read_track(tmp_path / name)
    assert fixes.lonlat[0] == pytest.approx(DENVER, abs=2e-5) and fixes.time_s[2] == 1_700_000_002


def test_a_workbook_that_counts_from_1904(tmp_path):
    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    for row in (["Van 2"], ["Time", "Lon", "Lat"], [datetime(2026, 6, 17, 4, 12, 5), *DENVER]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert iso(read_track(tmp_path / "a.xlsx").time_s[0]) == "2026-06-17T04:12:05.000Z"


def test_our_cracks_are_not_taken_for_a_track(surveyed):
    with pytest.raises(InputError, match="not a GPS track"):
        read_track(Path(surveyed["CRACKS"]))


def test_two_tracks_of_one_time_are_not_mixed(read):
    with zipfile.ZipFile(raw := io.BytesIO(), "w") as archive:
        for car in (1, 2):
            archive.writestr(f"{car}.gpx", gpx([(car, 50, 1_700_000_000 + i) for i in range(3)]))
    with pytest.raises(InputError, match=r"several tracks of the same time: 1\.gpx, 2\.gpx"):
        read(raw.getvalue())


@pytest.mark.parametrize("rate_hz", [10, 18])
def test_gps5_is_timed_by_its_own_rate_and_knows_its_precision(read, rate_hz):
    def payload(second):
        parts = {
            b"GPSF": struct.pack(">I", 3),
            b"GPSU": f"2606171000{second:02}.000".encode(),
            b"GPSP": struct.pack(">I", 1200 if second == 1 else 150),
            b"SCAL": struct.pack(">5i", 1, 1, 1, 1, 1),
            b"GPS5": struct.pack(">5i", 50, 10, 0, 0, 0) * rate_hz,
        }
        return entry(b"DEVC", entry(b"STRM", b"".join(entry(*part) for part in parts.items())))

    fixes = read(b"".join(map(payload, range(3))))
    assert np.diff(fixes.time_s) == pytest.approx(1 / rate_hz, abs=1e-5)
    assert set(fixes.precise().time_s // 1 % 60) == {0, 2}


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


@pytest.mark.parametrize("folder", ["tracks", "reported"])
def test_every_shared_track_gives_its_expected_answer(data, run, features, folder):
    with (data / folder / "expected.csv").open() as file:
        for row in csv.DictReader(file):
            inputs = {"INPUT": data / folder / row["file"], "OUTPUT": "memory:"}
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
