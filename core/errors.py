"""The errors that users are meant to read."""


class InputError(Exception):
    """Something the user can put right. The message names the cause and the cure."""


class Cancelled(Exception):
    """The user stopped the run."""
