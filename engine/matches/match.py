"""A game with its seats filled. Commands, logs and workers know a game only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from attrs import frozen

from twentyone.events import Event, Paid, Seat
from twentyone.events.codebook import Codebook

from ..basics import I64, U8, UsageError
from ..questions import Bets, Count, Field, Question, fields_of
from ..rounds import Draws, RecordedRound, Round, Stepper, whole_round
from ..rules import (
    AnyEnding,
    AnyMove,
    BaseGame,
    Dealer,
    Moment,
    Player,
    Policy,
    StoredPolicy,
    label,
)
from ..statistics import Advice, BestMoves, Chances, Matchup, MoveChart, Odds
from .episodes import Episodes
from .piece import Memory, Piece
from .review import Ledger

if TYPE_CHECKING:
    from .scan import Scan


class Simulator(NamedTuple):
    """Kernels that take a seed and rounds. They hold no game's code, so a cluster can run them."""

    play: Callable[[int, range], I64]
    """How often each of the endings comes up."""
    write: Callable[[int, range], tuple[I64, U8]]
    """The same, and the encoded events."""
    endings: Sequence[AnyEnding]


class Hint(NamedTuple):
    """What a move is worth in stakes, with best play after it, and any chances that are known."""

    move: AnyMove
    value: float
    is_best: bool
    chances: Chances | None = None
    is_exact: bool = True


def _nothing_to_count(game: BaseGame) -> UsageError:
    return UsageError(
        f"{game.name} starts each round afresh, so there are no cards to count or bet on"
    )


@frozen
class Match(Stepper, ABC):
    """Everything that decides a round, but for the seed and a human's moves."""

    game: BaseGame
    player: StoredPolicy | None
    dealer: StoredPolicy | None
    name: str | None = None

    holds: ClassVar[str] = "holds"
    """What people say of a seat that stops."""

    @classmethod
    @abstractmethod
    def of(cls, game: Any, player: Player, dealer: Dealer, *, solving: bool) -> Self:
        """The match, with its policies checked and turned into data."""

    @classmethod
    @abstractmethod
    def usual_policies(cls, game: Any, seat: Seat, *, solving: bool) -> Sequence[Policy | None]:
        """The policies that a table compares if none are named."""

    @classmethod
    def fields_of(cls, game: Any, count: Count = None) -> dict[str, Field]:
        """A round's fields by name, under this way of counting cards."""
        if count is not None:
            raise _nothing_to_count(game)
        return fields_of(game)

    @classmethod
    def bet_field(cls, game: Any, count: Count, bets: Bets) -> Field:
        """The field of each round's stake."""
        raise _nothing_to_count(game)

    @property
    def policies(self) -> Mapping[Seat, StoredPolicy | None]:
        return {Seat.PLAYER: self.player, Seat.DEALER: self.dealer}

    @property
    def matchup(self) -> Matchup:
        """This match's place in a table."""
        bound = getattr(self.game, self.game.swept) if self.game.swept else None
        return Matchup(label(self.player), label(self.dealer), self.name, bound)

    # What a log needs.

    @property
    @abstractmethod
    def codebook(self) -> Codebook: ...

    @property
    @abstractmethod
    def longest_bytes(self) -> int:
        """No round takes more bytes than this."""

    @property
    def block_rounds(self) -> int:
        """Rounds come in blocks of this many, and no round depends on an earlier block."""
        return 1

    def block_start(self, number: int) -> int:
        return number - (number - 1) % self.block_rounds

    def check_start(self, number: int) -> None:
        """Refuses a run that would start inside a block."""
        if (start := self.block_start(number)) != number:
            raise UsageError(
                f"a run of {self.game.name} must start where a new shoe is sure to, after a"
                f" multiple of {self.block_rounds:,} rounds; make the first round {start:,} or"
                f" {start + self.block_rounds:,}"
            )

    @property
    def pays_amounts(self) -> bool:
        """Whether rounds differ in what they pay."""
        return any(isinstance(event, Paid) for event in self.codebook.packed)

    def memory_after(self, piece: Piece) -> Memory:
        return None

    # One round at a time, through the reducers.

    @abstractmethod
    def legal_moves(self, state: Any) -> tuple[AnyMove, ...]:
        """The moves at one of the player's choices."""

    @abstractmethod
    def seed_draws(self, seed: int, number: int, memory: Memory) -> Draws: ...

    @abstractmethod
    def recorded(self, events: Sequence[Event], memory: Memory) -> RecordedRound:
        """One round's events, ready to be played again."""

    @abstractmethod
    def moments_of(self, events: Sequence[Event]) -> tuple[Moment, ...]:
        """The moments of a round whose events are known to be legal."""

    @abstractmethod
    def ending(self, played: Round) -> AnyEnding: ...

    def memory_from_seed(self, seed: int, number: int) -> Memory:
        """The memory before that round of a simulation."""
        return None

    def rounds_from_seed(self, seed: int, numbers: range) -> Iterator[Round]:
        """The rounds of these numbers, between computers."""
        memory = self.memory_from_seed(seed, numbers.start)
        for number in numbers:
            yield (played := whole_round(self, number, self.seed_draws(seed, number, memory)))
            memory = self.memory_after_round(played, memory)

    def memory_after_round(self, played: Round, memory: Memory) -> Memory:
        rounds = range(played.number, played.number + 1)
        return self.memory_after(Piece(self.codebook.encode(played.events), rounds, memory))

    # What a person is shown.

    def as_seen(self, moments: Sequence[Moment]) -> Sequence[Moment]:
        """A round so far, as its player has seen it. Later moments only add to this."""
        return moments

    def shown(self, state: Any) -> Any:
        """What the player may know of a state."""
        return state

    def hidden_cards(self, state: Any) -> int:
        """How many of the dealer's cards lie face down in a state that was shown."""
        return 0

    def own_words(self, moment: Moment) -> str:
        """A moment as this kind of game tells it, or nothing where the usual words will do."""
        return ""

    @abstractmethod
    def situation(self, state: Any) -> str:
        """One of the player's choices, in a sentence."""

    @abstractmethod
    def remark(self, before: Moment | None, moment: Moment) -> str:
        """What a screen should point out about a moment, given the one before it."""

    @property
    @abstractmethod
    def all_moves(self) -> tuple[AnyMove, ...]:
        """Every move that these rules can offer the player."""

    # Many rounds at once, through the kernels. These load numba.

    @abstractmethod
    def simulator(self, *, writes: bool = True) -> Simulator: ...

    @abstractmethod
    def scan(self) -> "Scan": ...

    @abstractmethod
    def episodes(self) -> Episodes:
        """Its rounds for an agent who takes the place of a person."""

    # Exact values.

    @abstractmethod
    def exact(self, question: Question, *, quickly: bool = False) -> Odds | None:
        """The odds within the rounds that meet the conditions, or `None` if no round can."""

    @property
    @abstractmethod
    def solving_effort(self) -> float:
        """The share of the work that is allowed for the exact values beside one measured table."""

    def best_moves(self) -> BestMoves | None:
        """The player's best move at each total, in a game where a total says enough."""
        return None

    @property
    def chart(self) -> MoveChart | None:
        """The player's policy, in a game whose policies people know as charts."""
        return None

    @abstractmethod
    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        """The best move in every state, or else with these cards on the table and those gone."""

    @abstractmethod
    def hints(self, moments: Sequence[Moment], state: Any, memory: Memory) -> list[Hint]:
        """Each legal move at the choice that these moments have led to."""

    @abstractmethod
    def checks(self, sample: Sequence[Round]) -> Iterator[tuple[str, bool]]:
        """Each claim about the game's own code, with whether it holds."""

    @property
    def as_solved(self) -> "Match":
        """The match whose long run the exact values describe."""
        return self

    @abstractmethod
    def ledger(self) -> Ledger:
        """An empty review of the player's moves."""
