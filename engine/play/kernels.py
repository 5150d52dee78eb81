"""Many rounds of a match at once, in compiled loops."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from ..arrays import I64, U32
from ..errors import UsageError
from ..rules import RoundEnd
from ..stats import Cell, Paired
from ..workers import Progress, Workers
from .scan import Scan


class Job(Enum):
    PLAY = auto()
    READ = auto()


class EachRound(NamedTuple):
    """How each of some rounds ended: round i had the ending `endings[numbers[i]]`."""

    numbers: Any
    endings: Sequence[RoundEnd]


class Simulator(NamedTuple):
    """Functions of a seed and some rounds. Compiled ones hold no game's code."""

    play: Callable[[int, range], Any]
    """Counts of the rounds' endings, which add up with `+`."""
    write: Callable[[int, range], tuple[Any, Any]]
    """The same, and a buffer of the encoded events."""
    endings: Callable[[Any], Iterable[tuple[RoundEnd, int]]]
    """Each ending with its count, given such counts."""
    each_round: Callable[[int, range], EachRound] | None = None
    """Only a back end that `pairs_by_seed` needs this."""


def listed_endings(endings: Sequence[RoundEnd], counts: I64) -> Iterable[tuple[RoundEnd, int]]:
    return zip(endings, counts.tolist(), strict=True)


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
        """A cell for each match, and their paired differences. `progress` gets counts of rounds."""


class Kernels(ABC):
    """A match's bulk simulator and log scan. numba is loaded only when one of them is made."""

    is_compiled = True
    is_too_big = False
    """Whether they are not compiled because the game has too many states for this job."""
    size = 0
    """How many edges of a graph they hold in memory."""

    def sharing(self, workers: Workers) -> Workers:
        """The workers that can share the jobs of its simulator."""
        return workers

    def are_ready(self, job: Job) -> bool:
        """Whether this job can start without compiling."""
        return True

    def for_job(self, rounds: int) -> "Kernels":
        """The kernels for so many rounds. Some take long to set up, and may not be worth it."""
        return self

    @abstractmethod
    def simulator(self, *, writes: bool = True) -> Simulator: ...

    @abstractmethod
    def scan(self) -> Scan: ...

    def earlier_stops(self) -> list[list[Any]]:
        """The matches that a what-if of this match's log compares, grouped by their game."""
        raise UsageError(
            "in this game one draw fewer can change every later one, so there is no what-if;"
            " use sweep instead"
        )

    def comparison(self, lineup: Sequence[Sequence[Any]], *, recorded: bool) -> Comparison | None:
        """A way to score all these matches while a round is played just once, if there is one."""
        return None
