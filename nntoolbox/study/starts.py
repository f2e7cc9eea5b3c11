"""Where runs start: the networks that one MATLAB would make, one after another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from nntoolbox import releases, streams
from nntoolbox.arrays import Array
from nntoolbox.engine.memory import require_memory
from nntoolbox.errors import CallError, SettingError
from nntoolbox.model.choices import DIVIDE, TRAIN, Choice, ChoiceKind
from nntoolbox.model.configuration import initialised
from nntoolbox.model.division import Division, divide
from nntoolbox.model.net import Network, Trained
from nntoolbox.model.problem import Given, read_data
from nntoolbox.releases import Release
from nntoolbox.streams import Stream
from nntoolbox.toolbox.families.preparing import configure_in_pieces

Listing = Network | Callable[[], Network]
"""A network to initialise anew for each run, or a function that makes one."""

_PATTERNNET = "Pattern Recognition Neural Network"


class CountingStream(Stream):
    """A stream that knows how far it has gone."""

    position = 0
    is_exact = True  # a normal number uses up a varying count of uniform ones

    def uniform(self, *shape: int) -> Array:
        numbers = super().uniform(*shape)
        self.position += numbers.size
        return numbers

    def normal(self, *shape: int) -> Array:
        numbers = super().normal(*shape)
        if not self.has_normals_apart:
            self.position += numbers.size
            self.is_exact = False
        return numbers


class Start(NamedTuple):
    """A run that is ready to train."""

    n: int | None  # among the runs since start-up, if it is one of them
    position: int  # how many numbers were drawn before its own
    net: Network
    stream: Any  # a CountingStream, as training will find it


def _under(release: Release, net: Network) -> Network:
    """Return the network as another release has it: the user's settings on its defaults."""
    if release.name == net.release.name:
        return net
    if net.setup.divide.fcn:
        release.require("has_data_forms", "Dividing the data by divideFcn")
    if not net.design.is_configured:
        release.require("has_modern_constructors", "A network that configures itself")

    def renewed(kind: ChoiceKind, old: Choice) -> Choice:
        settings = {name: old.param[name] for name in old.assigned}
        return old._replace(param={**kind.defaults(old.fcn, release), **settings})

    train, division = renewed(TRAIN, net.setup.train), renewed(DIVIDE, net.setup.divide)
    setup = replace(net.setup, train=train, divide=division)
    return net.with_weights(net.flat, setup=setup, release=release)


class Recipe:
    """One set-up with its data. It makes networks, drawing what MATLAB's script would draw."""

    def __init__(
        self, listing: Listing, given: Given, VV: Any, TV: Any, release: Release | None = None
    ) -> None:
        if not callable(listing):
            raise CallError(
                "Expected a network, or a function without arguments that makes one, but got "
                f"{listing!r:.60}."
            )
        self.given, self.held_out = given, {"VV": VV, "TV": TV}
        self._make = None if isinstance(listing, Network) else listing
        self.release = release or getattr(listing, "release", None) or releases.current()
        self.is_moved = isinstance(listing, Network) and self.release.name != listing.release.name
        with self.in_release():
            self._blank = (
                _under(self.release, listing) if isinstance(listing, Network) else self._made()
            )
            self.example, self.data = read_data(self._blank, given)

    @contextmanager
    def in_release(self) -> Iterator[None]:
        """Select the recipe's release, with a stream of its own, and put both back afterwards."""
        with streams.using(Stream()), releases.release(self.release.name):
            yield

    @property
    def call(self) -> str:
        """The Python that makes one network."""
        if self._make is None:
            return "init(net)"
        name = getattr(self._make, "__name__", "")
        return f"{name if name.isidentifier() else 'listing'}()"

    @cached_property
    def unused_draws(self) -> int:
        """How many numbers a script's constructor or `preparets` draws, which `init` does not."""
        blank, (presented, T, _) = self._blank, self.data
        if self._make or blank.design.is_configured:
            return 0
        if blank.name == _PATTERNNET:
            return self.release.pattern_draws
        with streams.using(counter := CountingStream()):
            if any(blank.design.memory):
                targets = dict(zip(blank.design.output_ports, T.matrices if T else []))
                configure_in_pieces(blank, dict(enumerate(presented.X.matrices)), targets)
        return counter.position

    def _made(self) -> Network:
        assert self._make
        stream = streams.current()
        net = self._make()
        if not isinstance(net, Network) or isinstance(net, Trained):
            raise CallError(
                f"The function must return a network that is set up, but not yet trained. "
                f"It returned {'a trained one' if isinstance(net, Trained) else f'{net!r:.60}'}."
            )
        if streams.current() is not stream:
            raise SettingError(
                "The function restarts the random stream, so every run would be the same. "
                "Take release(...), rng(...) or rand(mode, seed) out of it."
            )
        return net

    def network(self) -> Network:
        """Return the next network of the current stream, as `train` would configure it."""
        if self._make:
            net = self._made()
            return net if net.design.is_configured else read_data(net, self.given)[0]
        if not self._blank.design.is_configured:
            streams.current().uniform(self.unused_draws)
            initialised(self._blank)  # the constructor starts the layers whose sizes it knows
        return initialised(self.example)

    @property
    def divides(self) -> bool:
        """Whether `train` calls a division function."""
        return bool(self.example.setup.divide.fcn) and all(
            x is None for x in self.held_out.values()
        )

    def division(self) -> Division:
        """Divide the data as `train` would, drawing from the current stream."""
        net, X = self.example, self.data.presented.X
        setup = net.setup if self.divides else replace(net.setup, divide=Choice())
        return divide(setup, self.release, (X.steps, X.width, net.design.graph.outputs))

    def start(self, stream: Any, n: int | None = None) -> Start:
        """Return the run that begins where `stream` is, and move that on to where the next does."""
        return common_starts([self], stream, n)[0][0]

    def require_room(self, runs: int) -> None:
        """Raise unless the starts of so many runs fit in memory."""
        numbers = runs * (3 * self.example.design.size + 1000)
        require_memory(numbers, f"A study of {runs:,} runs", "Ask for fewer.")


def _from_one_place(
    steps: Sequence[Callable[[], Any]], stream: Any
) -> tuple[list[Any], CountingStream]:
    """Let each step draw the same numbers. Return their results, and the furthest stream."""
    results, copies = [], [stream, *(stream.copy() for _ in steps[1:])]
    for step, copy in zip(steps, copies):
        with streams.using(copy):
            results.append(step())
    return results, max(copies, key=lambda copy: copy.position)


def common_starts(
    recipes: Sequence[Recipe], stream: Any, n: int | None
) -> tuple[list[Start], CountingStream]:
    """Return one run of each recipe, and the stream for the next.

    All draw their weights from one place in the stream, and their division from another, which
    lies past the weights of the largest.
    """
    position = stream.position
    nets, stream = _from_one_place([recipe.network for recipe in recipes], stream)
    ready = stream.copy()
    _, stream = _from_one_place([recipe.division for recipe in recipes if recipe.divides], stream)
    return [Start(n, position, net, ready) for net in nets], stream
