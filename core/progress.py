"""How long-running work reports, and learns that it should stop."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from .errors import Cancelled

_log = logging.getLogger("pavetrace")


@dataclass(frozen=True)
class Progress:
    info: Callable[[str], None] = _log.info
    warn: Callable[[str], None] = _log.warning
    show: Callable[[float], None] = lambda fraction: None
    cancelled: Callable[[], bool] = lambda: False

    def check(self) -> None:
        if self.cancelled():
            raise Cancelled

    def reach(self, fraction: float) -> None:
        self.check()
        self.show(min(max(fraction, 0.0), 1.0))

    def part(self, start: float, end: float) -> "Progress":
        """A progress whose 0 to 1 is this one's `start` to `end`."""
        return replace(self, show=lambda fraction: self.show(start + fraction * (end - start)))


QUIET = Progress()
