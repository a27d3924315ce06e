"""The errors that users are meant to read."""

from .language import tr


class InputError(Exception):
    """Something the user can put right. The message names the cause and the cure."""


def not_real_time() -> InputError:
    return InputError(
        tr("The video is time-lapse or slow motion. Record in the normal video mode.")
    )


class Cancelled(Exception):
    """The user stopped the run."""
