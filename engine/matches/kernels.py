"""Many rounds of a match at once, in compiled loops."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..basics import I64, U8, U32
from ..rules import RoundEnd
from ..statistics import Cell, Paired
from ..workers import Progress
from .scan import Scan


class Simulator(NamedTuple):
    """Kernels that take a seed and rounds. They hold no game's code, so a cluster can run them."""

    play: Callable[[int, range], I64]
    """How often each of the endings comes up."""
    write: Callable[[int, range], tuple[I64, U8]]
    """The same, and the encoded events."""
    endings: Sequence[RoundEnd]


class Comparison(ABC):
    """Several matches, judged on the same draws. Its sums are for `results` alone."""

    play: Callable[[int, range], Any]
    """The sums of some rounds from a seed. It holds no game's code, so a cluster can run it."""

    @abstractmethod
    def rejudge(self, scan: Scan, event_ids: U32, rounds: int) -> Any:
        """The sums of so many recorded rounds, with the player's moves as recorded."""

    @abstractmethod
    def results(
        self, sums: Iterable[Any], progress: Progress | None
    ) -> tuple[list[Cell], list[Paired]]:
        """A cell for each match. `progress` hears of rounds."""


class Kernels(ABC):
    """Making this is quick. Its methods load numba, but for `earlier_stops`."""

    @abstractmethod
    def simulator(self, *, writes: bool = True) -> Simulator: ...

    @abstractmethod
    def scan(self) -> Scan: ...

    @abstractmethod
    def earlier_stops(self) -> list[list[Any]]:
        """The matches that its recorded draws decide, grouped by their game, with itself last."""

    def comparison(self, lineup: Sequence[Sequence[Any]], *, recorded: bool) -> Comparison | None:
        """Of matches that are grouped by their game, if rounds can be played once for them all."""
        return None
