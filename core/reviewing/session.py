"""A review under way: its screens, the one in view, and the steps that can be taken back."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..language import tr
from ..planning.treatments import Treatment
from ..town.record import take_in_edits
from . import queue, steps
from .queue import Filter
from .screen import Screen, read_screen


class Session:
    """`numbers` are the screens in order. With no `screen` in view, `message` says why."""

    def __init__(self, record: Path) -> None:
        self.record, self.chosen = record, Filter()
        self.numbers: list[int] = []
        self.position, self.message = 0, ""
        self.screen: Screen | None = None
        self._treatments: Sequence[Treatment] | None = None
        self._taken: list[steps.Step] = []

    def choose(
        self, chosen: Filter, treatments: Sequence[Treatment] | None = None, stay: bool = False
    ) -> None:
        """Starts from the first screen or, to `stay`, from the one in view if it is among them."""
        stay = stay or (chosen, treatments) == (self.chosen, self._treatments)
        in_view = self.screen.number if self.screen and stay else None
        take_in_edits(self.record)
        self.chosen, self._treatments = chosen, treatments
        self.numbers = queue.screens(self.record, chosen, treatments)
        self.position = self.numbers.index(in_view) if in_view in self.numbers else 0
        self._read()

    def _read(self) -> None:
        last, self.screen = self.screen, None
        if not self.numbers:
            self.message = self._nothing_left()
            return
        try:
            self.screen = read_screen(self.record, self.numbers[self.position], last)
        except InputError as error:  # one lost picture must not stop the review of the rest
            self.message = str(error)

    def _nothing_left(self) -> str:
        if self.chosen != Filter():
            return tr("No screen is left with these filters.")
        if count := queue.without_strips(self.record):
            return tr(
                "Every strip is reviewed. {count} findings have no strip: review them one by one.",
                count=count,
            )
        return tr("Every strip is reviewed.")

    def read_again(self) -> None:
        take_in_edits(self.record)
        if self.screen:
            self.screen = read_screen(self.record, self.screen.number, self.screen)

    def progress_m(self) -> tuple[float, float]:
        return queue.progress_m(self.record)

    def move(self, screens: int) -> None:
        self.position = max(0, min(self.position + screens, len(self.numbers) - 1))
        self._read()

    def go_to(self, number: int) -> None:
        if number not in self.numbers:
            self.numbers.insert(self.position, number)
        self.position = self.numbers.index(number)
        self._read()

    def _in_view(self) -> Screen:
        if self.screen is None:
            raise InputError(self.message)
        return self.screen

    def accept(self) -> None:
        """After the last screen come those that were skipped."""
        self._taken.append(steps.accept(self.record, self._in_view(), self.chosen))
        if self.position + 1 < len(self.numbers):
            self.move(1)
        else:
            self.screen = None
            self.choose(self.chosen, self._treatments)

    def decide(self, defect_id: str, values: dict[str, Any]) -> None:
        self._taken.append(steps.decide(self.record, self._in_view(), defect_id, values))
        self.read_again()

    def add_stroke(self, pixels: np.ndarray, kind: str | None) -> str:
        """Returns the new defect's id."""
        self._taken.append(steps.add_stroke(self.record, self._in_view(), pixels, kind))
        self.read_again()
        return next(iter(self._taken[-1].before))

    def undo(self) -> None:
        if self._taken:
            steps.take_back(self.record, self._taken[-1])
            self.go_to(self._taken.pop().screen)
