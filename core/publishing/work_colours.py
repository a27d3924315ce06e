"""The programme's colours: greens, purples and browns, which no rating has."""

_COLOURS = (
    *("#1b7837", "#762a83", "#e7298a", "#000000", "#00c2a0"),
    *("#8c510a", "#a6d854", "#c2a5cf", "#004d40", "#ff9ed2"),
)


def work_colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]
