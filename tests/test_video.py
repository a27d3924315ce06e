from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from pavetrace.core.errors import InputError
from pavetrace.core.progress import Progress
from pavetrace.core.scanning.sampling import AtTimes
from pavetrace.core.times import iso, parse_times
from pavetrace.core.town.review import frame_at
from pavetrace.core.video.clip import open_clip
from pavetrace.core.video.frames import map_frames
from pavetrace.core.video.recording import open_recording

NOON = parse_times(["2026-05-20T12:00:00Z"])[0]


def write(
    path, codec="h264", ticks=range(0, 600, 10), options=None, tags=None, rotation=0, **context
):
    """Frame i has the grey level 4 i, with a white top-left corner. Ticks are hundredths."""
    muxing = {"movflags": "use_metadata_tags+faststart"} if path.suffix == ".mov" else {}
    with av.open(str(path), "w", container_options=muxing) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, 10, {"g": "10"} | (options or {}))
        stream.codec_context.width, stream.codec_context.height = 160, 96
        if path.suffix != ".avi":
            stream.codec_context.time_base = Fraction(1, 100)
        for name, value in context.items():
            setattr(stream.codec_context, name, value)
        if rotation:
            stream.set_display_rotation(rotation)
        for number, tick in enumerate(ticks):
            picture = np.full((96, 160, 3), 4 * number, np.uint8)
            picture[:16, :16] = 255
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = tick, Fraction(1, 100)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def test_tags_that_are_not_utf8(tmp_path):
    video = write(tmp_path / "a.mp4", tags={"comment": "ABCD"})
    video.write_bytes(video.read_bytes().replace(b"ABCD", b"A\xff\xe9D"))
    assert open_recording(video).clips[0].tags["comment"].endswith("D")


def number_of(frame):
    return round(frame.picture()[48, 80, 1] / 4 + 0.35)


def numbers_at(path, times_s, progress=Progress()):  # noqa: B008
    def read(frames):
        return [(round(f.time_s, 2), number_of(f)) for f in frames]

    return list(map_frames(open_recording(path), AtTimes(times_s), read, progress))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.mp4", {}),
        ("a.mov", {"options": {"bf": "0"}}),
        ("a.mkv", {}),
        ("a.ts", {}),
        ("a.webm", {"codec": "vp9"}),
        ("a.avi", {"options": {"bf": "0"}}),
        ("a.avi", {"codec": "mpeg4", "bit_rate": 10**6}),
        ("a.avi", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}),
        ("a.mp4", {"codec": "hevc", "options": {"x265-params": "log-level=none"}}),
        (
            "a.mov",
            {
                "codec": "hevc",
                "pix_fmt": "yuv420p10le",
                "options": {"x265-params": "log-level=none"},
            },
        ),
    ],
)
def test_frames_are_read_by_their_own_time(tmp_path, name, settings):
    video = write(tmp_path / name, **settings)
    assert numbers_at(video, [0, 0.3, 1.4, 5.2]) == [(0, 0), (0.3, 3), (1.4, 14), (5.2, 52)]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.avi", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}),
        ("a.mp4", {"options": {"g": "1", "qp": "1"}}),
        ("a.mp4", {"options": {"g": "3", "qp": "1"}}),
    ],
)
def test_neighbours_can_be_chosen_where_keyframes_are_close(tmp_path, name, settings):
    recording = open_recording(write(tmp_path / name, **settings))
    chooser = AtTimes([0.2, 0.3, 3.2, 3.3])
    pairs = map_frames(recording, chooser, lambda frames: [[number_of(f) for f in frames]])
    assert list(pairs) == [[2, 3], [32, 33]]


def test_variable_frame_rate(tmp_path):
    video = write(tmp_path / "a.mp4", ticks=[*range(0, 100, 4), *range(100, 500, 20)])
    assert numbers_at(video, [0.4, 3.0]) == [(0.4, 10), (3.0, 35)]


@pytest.mark.parametrize(("degrees", "corner"), [(90, (-1, 0)), (180, (-1, -1)), (-90, (0, -1))])
def test_rotation_is_applied_anticlockwise_as_ffmpeg_defines_it(tmp_path, degrees, corner):
    picture, _ = frame_at(write(tmp_path / "a.mp4", rotation=degrees), 0)
    assert picture.shape[:2] == ((96, 160) if degrees == 180 else (160, 96))
    assert picture[corner].min() > 240


@pytest.mark.parametrize(("transfer", "frame_of_white"), [(16, 37), (18, 48)])
def test_hdr_reference_white_comes_out_white(tmp_path, transfer, frame_of_white):
    video = write(tmp_path / "a.mp4", "hevc", pix_fmt="yuv420p10le", color_trc=transfer)
    assert frame_at(video, frame_of_white / 10)[0][48, 80].min() > 230


@pytest.mark.parametrize("name", ["a.mov", "a.mkv"])
def test_a_file_cut_short_reads_up_to_the_damage_and_says_where(tmp_path, name):
    video, warnings = write(tmp_path / name, options={"bf": "0"}), []
    with av.open(str(video)) as container:
        cut = next(p.pos for p in container.demux() if p.pts * p.time_base >= 3.5)
    video.write_bytes(video.read_bytes()[: cut + 3])
    assert numbers_at(video, [1, 2, 3, 4, 5], Progress(warn=warnings.append))[:3] == [
        (1, 10),
        (2, 20),
        (3, 30),
    ]
    assert "reading stopped at 3." in warnings[0]


def test_a_playlist_is_not_followed(tmp_path):
    write(tmp_path / "a.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    with pytest.raises(InputError, match="no video frame"):
        open_recording(tmp_path / "list.mp4")


def test_gopro_chapters_are_one_recording_up_to_a_missing_one(tmp_path):
    for name in ("GX010117", "GX020117", "GX010118", "GX040117"):
        write(tmp_path / f"{name}.MP4", tags={"creation_time": iso(NOON)})
    recording = open_recording(tmp_path / "GX020117.MP4")
    assert [clip.path.stem for clip in recording.clips] == ["GX010117", "GX020117"]
    assert numbers_at(tmp_path / "GX010117.MP4", [5, 7]) == [(5, 50), (7, 10)]
    assert open_recording(tmp_path / "GX040117.MP4").begins_midway


def test_dashcam_clips_join_only_where_they_follow_on(tmp_path):
    for name in ("120000_1F", "120006_2F", "120014_3F", "120006_2R", "130000_4F"):
        write(tmp_path / f"20260520_{name}.mp4")
    assert open_recording(tmp_path / "20260520_120000_1F.mp4").offsets_s == pytest.approx(
        (0, 6, 14)
    )


@pytest.mark.parametrize(
    ("second", "offsets_s"), [("111506", (0, 6)), ("111501", (0, 1)), ("111504", (0, 4))]
)
def test_untagged_clips_join_by_short_names_and_an_overlap_is_shown_once(
    tmp_path, second, offsets_s
):
    for clock in ("111500", second):
        write(tmp_path / f"FILE260602-{clock}F.mp4")
    recording = open_recording(tmp_path / "FILE260602-111500F.mp4")
    assert recording.offsets_s == pytest.approx(offsets_s)
    every = np.arange(0, recording.duration_s - 0.05, 0.1).round(1).tolist()
    shown = map_frames(recording, AtTimes(every), lambda frames: [f.time_s for f in frames])
    assert list(shown) == pytest.approx(every)


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (("FILE260602-111500F", "FILE260602-111520F"), "14 s are missing between them"),
        (("MOVI0001", "MOVI0002"), "neither their names nor their tags tell"),
        (("GX010117", "GX030117"), "a chapter between them is missing"),
    ],
)
def test_neighbours_that_are_not_joined_are_named(tmp_path, names, reason):
    first, _ = (write(tmp_path / f"{name}.mp4") for name in names)
    (note,) = open_recording(first).notes
    assert f"{names[1]}.mp4 are separate recordings, because {reason}" in note


def texture(seed=0):
    coarse = np.random.default_rng(seed).integers(0, 255, (24, 40, 3), np.uint8)
    return cv2.resize(coarse, (160, 96), interpolation=cv2.INTER_CUBIC)


def encode(path, *films, options=None):
    with av.open(str(path), "w") as container:
        streams = [container.add_stream("h264", 10, options or {"g": "10"}) for _ in films]
        for stream in streams:
            stream.codec_context.width, stream.codec_context.height = 160, 96
        for pictures in [*zip(*films, strict=True), [None] * len(films)]:
            for stream, picture in zip(streams, pictures, strict=True):
                frame = None if picture is None else av.VideoFrame.from_ndarray(picture, "bgr24")
                container.mux(stream.encode(frame))
    return path


@pytest.mark.parametrize("place", [0, 1, 2])
def test_of_several_videos_in_a_file_the_road_ahead_is_read(tmp_path, place):
    def zoomed(step):
        zoom = cv2.getRotationMatrix2D((80, 30), 0, 1.03**step)
        return cv2.warpAffine(texture(), zoom, (160, 96))

    ahead = [zoomed(step) for step in range(30)]
    films = [[texture(seed) for seed in range(30)], ahead[::-1] if place else [texture()] * 30]
    films.insert(place, ahead)
    video = encode(tmp_path / "a.mp4", *films)
    assert cv2.absdiff(frame_at(video, 1.2)[0], ahead[12]).mean() < 15
    assert f"3 videos. Number {place + 1} is surveyed" in open_recording(video).notes[0]


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_intra_refresh_video_gives_the_right_pictures(tmp_path, name):
    film = [np.roll(texture(), 2 * step, 0) for step in range(60)]
    options = {"x264-params": "intra-refresh=1:keyint=10:bframes=0:scenecut=0"}
    video = encode(tmp_path / name, film, options=options)
    with av.open(str(video)) as container:
        in_order = [frame.to_ndarray(format="bgr24") for frame in container.decode()]
    for number in (0, 10, 13, 41, 59):
        assert cv2.absdiff(frame_at(video, number / 10)[0], in_order[number]).mean() < 1


def test_interlaced_video_shows_one_moment(tmp_path):
    woven = np.zeros((96, 160, 3), np.uint8)
    woven[::2, 40:48] = woven[1::2, 100:108] = 255
    video = encode(tmp_path / "a.ts", [woven] * 20, options={"x264-params": "tff=1"})
    picture, _ = frame_at(video, 1)
    assert open_clip(video).interlaced and picture.shape == woven.shape
    assert picture[:, 42:46].min() > 200 and picture[:, 100:108].max() < 50


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("a.mp4", {"creation_time": iso(NOON)}),
        ("a.mov", {"creation_time": iso(NOON + 6), "com.android.version": "14"}),
        ("20260520_140000.mp4", {"creation_time": iso(NOON + 6)}),
        ("PXL_20260520_120000000.mp4", {"creation_time": "1970-01-01T00:00:09Z"}),
        (
            "a.mov",
            {
                "creation_time": iso(NOON + 9e4),
                "com.apple.quicktime.creationdate": "2026-05-20T19:00:00+0700",
            },
        ),
    ],
)
def test_the_likeliest_start(tmp_path, name, tags):
    hints_s = open_recording(write(tmp_path / name, tags=tags)).start_hints_s()
    assert hints_s[0] == pytest.approx(NOON, abs=0.01, rel=0)


def test_a_phones_time_lapse_is_refused(tmp_path):
    with pytest.raises(InputError, match="time-lapse"):
        open_recording(write(tmp_path / "a.mov", tags={"com.android.capture.fps": "2.000000"}))
