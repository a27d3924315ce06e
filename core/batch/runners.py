"""Running jobs here or on a Dask cluster. A job that fails gives its error as its result."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..errors import Cancelled, InputError
from ..language import tr
from ..progress import Progress

#: Takes a function, its arguments for each job and a progress; gives job numbers and results.
Runner = Callable[[Callable[..., Any], Sequence[tuple], Progress], Iterator[tuple[int, Any]]]
_PATIENCE_S = 120
_POLL_S = 0.05


def _attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Cancelled:
        raise
    except Exception as error:  # one clip's failure, of any kind, must not lose the night's run
        return InputError(str(error) or repr(error))


def _run_here(
    function: Callable[..., Any], jobs: Sequence[tuple], progress: Progress
) -> Iterator[tuple[int, Any]]:
    for number, job in enumerate(jobs):
        yield (
            number,
            _attempt(function, *job, progress.part(number / len(jobs), (number + 1) / len(jobs))),
        )


def _run_on_cluster(
    client: Any, function: Callable[..., Any], jobs: Sequence[tuple], progress: Progress
) -> Iterator[tuple[int, Any]]:
    # Wrapped whole, so that Dask does not take the arguments apart looking for tasks.
    waiting = {
        client.submit(partial(_attempt, function, *job), pure=False): i
        for i, job in enumerate(jobs)
    }
    idle_s = 0.0
    while waiting:
        progress.reach(1 - len(waiting) / len(jobs))
        time.sleep(_POLL_S)
        for future in [future for future in waiting if future.done()]:
            try:
                result = future.result()
            except Exception as error:  # a worker without the package, or killed again and again
                result = InputError(repr(error))
            yield waiting.pop(future), result
        idle_s = 0 if client.nthreads() else idle_s + _POLL_S
        if idle_s > _PATIENCE_S:
            raise InputError(tr("The cluster has no workers. Start some and run again to resume."))


@contextmanager
def runner(scheduler: str | None) -> Iterator[Runner]:
    if not scheduler:
        yield _run_here
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            tr(
                "A scheduler needs the Python package 'distributed'. Install it, or "
                "leave the scheduler blank."
            )
        ) from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            tr(
                "No Dask scheduler answers at {address}. Check that it is running.",
                address=scheduler,
            )
        ) from error
    with client:
        yield partial(_run_on_cluster, client)
