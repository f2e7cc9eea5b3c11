"""MATLAB's generators of uniform numbers."""

import functools
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import Array
from nntoolbox.errors import SettingError


class Uniform(Protocol):
    """A source of numbers between 0 and 1."""

    @property
    def state(self) -> list[int]:
        """The whole numbers that decide all later draws."""

    @state.setter
    def state(self, numbers: list[int]) -> None: ...

    def draw(self, count: int) -> Array:
        """Return the next `count` numbers."""


class Twister:
    """The Mersenne twister: MATLAB's generator since R2007a, and that of `rng`."""

    def __init__(self, seed: int) -> None:
        self._seed = seed or 5489

    @functools.cached_property
    def _state(self) -> "np.random.RandomState":
        return np.random.RandomState(self._seed)  # made late, as numpy.random is slow to import

    @property
    def state(self) -> list[int]:
        table, position = self._state.get_state()[1:3]  # type: ignore[index]
        return [*table.tolist(), position]

    @state.setter
    def state(self, numbers: list[int]) -> None:
        if not 0 <= numbers[-1] < len(numbers):  # NumPy would read outside its table
            raise SettingError("The state of the random generator is damaged.")
        self._state.set_state(("MT19937", np.array(numbers[:-1], np.uint32), numbers[-1], 0, 0.0))

    def draw(self, count: int) -> Array:
        return self._state.random_sample(count)

    def word_pair(self) -> tuple[int, int]:
        """Return the two 32-bit words behind the next number."""
        return divmod(int(self._state.randint(0, 2**64, dtype=np.uint64)), 2**32)

    def word_pairs(self, count: int) -> NDArray[np.int64]:
        """Return the two 32-bit words behind each of the next `count` numbers."""
        return self._state.randint(0, 2**32, (count, 2), dtype=np.uint32).astype(np.int64)


def _xorshift(word: int) -> int:
    word ^= (word << 13) & 0xFFFFFFFF
    word ^= word >> 17
    return word ^ ((word << 5) & 0xFFFFFFFF)


class SubtractWithBorrow:
    """Marsaglia's generator: ``rand("state", s)``, and the start-up one before R2007a.

    The table holds fractions of 53 bits as whole numbers, so its arithmetic is exact.
    """

    def __init__(self, seed: int) -> None:
        self._word = word = seed or 2**31
        self._table = []
        for _ in range(32):
            fraction = 0
            for _ in range(53):
                word = _xorshift(word)
                fraction = (fraction << 1) | (word >> 19) & 1
            self._table.append(fraction)
        self._position = 0
        self._borrow = 0

    @property
    def state(self) -> list[int]:
        return [*self._table, self._borrow, self._position, self._word]

    @state.setter
    def state(self, numbers: list[int]) -> None:
        *self._table, self._borrow, self._position, self._word = numbers

    def draw(self, count: int) -> Array:
        table, i, borrow, word = self._table, self._position, self._borrow, self._word
        fractions, masks = [], []
        for _ in range(count):
            difference = table[(i + 20) % 32] - table[(i + 5) % 32] - borrow
            borrow = int(difference < 0)
            table[i] = fraction = difference + (borrow << 53)
            i = (i + 1) % 32
            low, word = word, _xorshift(word)
            fractions.append(fraction)
            masks.append((word & 0xFFFFF) << 32 | low)
        self._position, self._borrow, self._word = i, borrow, word
        numbers = np.array(fractions, dtype=np.float64) / 2**53
        return (numbers.view(np.int64) ^ np.array(masks, dtype=np.int64)).view(np.float64)


class ShiftRegister:
    """An xorshift added to a congruential generator: the source of ``randn("state", s)``."""

    def __init__(self, seed: int) -> None:
        self._linear, self._shifted = 362436069, seed or 521288629

    @property
    def state(self) -> list[int]:
        return [self._linear, self._shifted]

    @state.setter
    def state(self, numbers: list[int]) -> None:
        self._linear, self._shifted = numbers

    def word(self) -> int:
        """Return the next signed number of 32 bits."""
        self._linear = (69069 * self._linear + 1234567) & 0xFFFFFFFF
        self._shifted = _xorshift(self._shifted)
        return ((self._linear + self._shifted + 2**31) & 0xFFFFFFFF) - 2**31

    def next(self) -> float:
        """Return the next number between 0 and 1."""
        return 0.5 + self.word() / 2**32

    def draw(self, count: int) -> Array:
        return np.array([self.next() for _ in range(count)])


class Congruential:
    """MATLAB 4's generator: ``rand("seed", s)`` and `setdemorandstream`."""

    MODULUS = 2**31 - 1

    def __init__(self, seed: int) -> None:
        state = 2**16 * (seed % 2**15) + (seed & 2**15) + seed // 2**16
        self._state = state % self.MODULUS or 1144108930

    @property
    def state(self) -> list[int]:
        return [self._state]

    @state.setter
    def state(self, numbers: list[int]) -> None:
        [self._state] = numbers

    def draw(self, count: int) -> Array:
        states = []
        for _ in range(count):
            self._state = 16807 * self._state % self.MODULUS
            states.append(self._state)
        return np.array(states, dtype=np.float64) / self.MODULUS
