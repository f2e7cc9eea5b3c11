"""What a running script tells the report that is being made of it."""

from collections.abc import Callable

from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.state import owned


class Publishing:
    """The `listener` hears of each snapshot, with the number of any section that it begins."""

    listener: Callable[[int | None], None] | None = None


@builtin(Gives.NOTHING)
def snapnow(*, beginCell: int | None = None) -> None:
    """Put the output and the figures so far into the page of nntoolbox run --report."""
    if listener := owned(Publishing).listener:
        listener(beginCell)
