"""Random numbers in compiled code, which are those that the session's stream would give.

The code reads a block that was drawn from a copy of the stream. Whenever ordinary code is about
to run, the stream itself is moved past the numbers that finished statements have used.
"""

import numpy as np

from nntoolbox import streams
from nntoolbox.matlab.native.terms import Refusal, Writer
from nntoolbox.native import Number
from nntoolbox.state import owned
from nntoolbox.streams import Stream, ziggurat

_FIRST_BLOCK, _LARGEST_BLOCK = 128, 8192
_NEXT, _KEPT, _END = range(3)  # positions in a block; _KEPT follows the last finished statement


class Uniforms:
    """Uniform numbers that have been drawn ahead."""

    def __init__(self) -> None:
        self.numbers = np.zeros(_LARGEST_BLOCK)
        self.positions = np.zeros(3, np.int64)
        self._cells = self.positions.data
        self._stream: Stream | None = None
        self._copy: Stream | None = None
        self._progress = (0, 0)  # the stream's, when it was last moved
        self._passed = 0  # the position in the block that the stream is at
        self._block = _FIRST_BLOCK

    def source(self) -> Stream:
        return streams.current()

    def skip(self, count: int) -> None:
        streams.current().uniform(count)

    def fill(self, copy: Stream, count: int) -> int:
        """Put the next numbers in the block, and return how many can be used."""
        self.numbers[:count] = copy.uniform(count)
        return count

    def discard(self, block: int = _FIRST_BLOCK) -> None:
        self._copy, self._passed, self._block = None, 0, block
        self.positions[:] = 0

    def resume(self) -> bool:
        """Allow for what ordinary code has drawn. Return False if that has spoilt the block."""
        source, before = self.source(), self._progress
        is_same, self._stream, self._progress = source is self._stream, source, source.progress
        if is_same and before == self._progress:
            return True
        taken = self._progress[0] - before[0]
        is_uniform = is_same and before[1] == self._progress[1] and type(self) is not Normals
        if is_uniform and self._passed + taken <= self._cells[_END]:
            self._cells[_NEXT] = self._cells[_KEPT] = self._passed = self._passed + taken
            return True
        was_unused = self._copy is None
        self.discard(self._block if is_uniform else _FIRST_BLOCK)
        return was_unused or is_uniform

    def _catch_up(self) -> None:
        assert self._stream
        while (behind := self._cells[_KEPT] - self._passed) > 0:
            self.skip(count := min(behind, _LARGEST_BLOCK))
            self._passed, self._progress = self._passed + count, self._stream.progress

    def pause(self) -> None:
        """Bring the stream up to date, and take back what an unfinished statement has drawn."""
        self._catch_up()
        self._cells[_NEXT] = self._cells[_KEPT]
        if self._cells[_KEPT] < 0:
            self.discard()

    def refill(self) -> int:
        self._catch_up()
        self._copy = self._copy or self.source().copy()
        used = self._cells[_NEXT]
        self._passed -= used
        self._cells[_NEXT], self._cells[_KEPT] = 0, self._cells[_KEPT] - used
        self._cells[_END] = self.fill(self._copy, self._block)
        self._block = min(2 * self._block, _LARGEST_BLOCK)
        return 0


class Normals(Uniforms):
    """Normal numbers that have been drawn ahead."""

    def source(self) -> Stream:
        return streams.current().source_of_normals

    def skip(self, count: int) -> None:
        streams.current().normal(count)

    def fill(self, copy: Stream, count: int) -> int:
        self.numbers[:count] = copy.normal(count)
        return count


class Mixture(Uniforms):
    """Draws of the twister, each of which may begin a uniform number or a normal one."""

    def __init__(self) -> None:
        super().__init__()
        self.normals, self.widths = np.zeros(_LARGEST_BLOCK), np.zeros(_LARGEST_BLOCK, np.int64)
        self._pairs = np.zeros((0, 2), np.int64)

    def discard(self, block: int = _FIRST_BLOCK) -> None:
        super().discard(block)
        self._pairs = self._pairs[:0]

    def refill(self) -> int:
        self._pairs = self._pairs[self._cells[_NEXT] :]
        return super().refill()

    def fill(self, copy: Stream, count: int) -> int:
        self._pairs = np.vstack([self._pairs, copy.word_pairs(count - len(self._pairs))])
        tables = ziggurat.from_each_draw(self._pairs)
        self.numbers[:count], self.normals[:count], self.widths[:count] = tables
        return int(np.append(self.widths[:count], 0).argmin())


def sharing() -> str | None:
    """Return the generator that `rand` and `randn` share, if they do."""
    stream = streams.current()
    return None if stream.has_normals_apart else stream.Type


class Draws:
    """Writes the draws of one draft, which makes calls of these `names`: rand, randn or both."""

    def __init__(self, code: Writer, names: frozenset[str]) -> None:
        self._code = code
        self.blocks: dict[str, Uniforms] = {}
        self.is_mixed = len(names) > 1
        if self.is_mixed and sharing() == "twister":
            self.blocks = dict.fromkeys(names, owned(Mixture))
        elif not (self.is_mixed and sharing()):
            self.blocks = {name: owned(Uniforms if name == "rand" else Normals) for name in names}
        self._unfinished: dict[Uniforms, None] = {}

    def draw(self, name: str) -> Number:
        """Return the next number."""
        if name not in self.blocks:
            raise Refusal("it mixes rand and randn of an old generator")
        code, block = self._code, self.blocks[name]
        self._unfinished[block] = None
        positions = code.pointer_to(block.positions)
        with code.when(positions[_NEXT] >= positions[_END]):
            code.call_python(block.refill)
        k = positions[_NEXT]
        if name == "randn" and isinstance(block, Mixture):
            positions[_NEXT] = k + code.pointer_to(block.widths)[k]
            return code.pointer_to(block.normals)[k]
        positions[_NEXT] = k + 1
        return code.pointer_to(block.numbers)[k]

    def keep(self) -> None:
        """Mark what has been drawn as used, at the end of a statement."""
        for block in self._unfinished:
            positions = self._code.pointer_to(block.positions)
            positions[_KEPT] = positions[_NEXT]
        self._unfinished.clear()
