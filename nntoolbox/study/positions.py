"""The search through positions of the random stream, which `findrun` and `find` share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from nntoolbox.streams import Stream
from nntoolbox.study.parallel_runs import Workers

Result = TypeVar("Result")
AnyStream = TypeVar("AnyStream", bound=Stream)

Scan = Callable[[range], Result]
"""Tries the run that begins at each of some positions. A worker may be asked to call it."""


def streams_at(start: AnyStream, positions: Iterable[int]) -> Iterator[tuple[int, AnyStream]]:
    """Give each of some rising positions with a stream that is there, by moving `start` on."""
    reached = 0
    for position in positions:
        start.skip(position - reached)
        reached = position
        yield position, start.copy()


def sweep(
    workers: Workers,
    description: str,
    scans: Sequence[tuple[Scan[Result], range]],
    block: int,
    take: Callable[[int, range, Result], bool],
) -> None:
    """Give each scan its positions, a `block` at a time and by turns.

    `take` gets the scan's index, the positions and the result, in that order whatever the workers
    do, until it returns True.
    """
    longest = max((len(positions) for _, positions in scans), default=0)
    parts = [
        (k, part)
        for first in range(0, longest, block)
        for k, (_, positions) in enumerate(scans)
        if (part := positions[first : first + block])
    ]
    jobs, done = [partial(scans[k][0], part) for k, part in parts], iter(parts)
    if jobs:
        workers.each(description, jobs, lambda result: take(*next(done), result), size=block)
