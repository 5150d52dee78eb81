"""A game with its seats filled. Commands, logs and workers know a game only through this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import evolve, field, frozen

from twentyone.events import Paid, Seat

from ..questions import Count, Field, Ramp
from ..rounds import CarryOver, Round, Stepper
from ..rules import (
    DEALER,
    HUMAN,
    PLAYER,
    SEAT_NAMES,
    BaseGame,
    Function,
    IndexSets,
    Indices,
    Policy,
    RoundEnd,
    Rules,
    StoredPolicy,
    label,
)
from ..statistics import Cell, CountValue, Matchup, counted_cell
from .codec import Codec
from .episodes import Episodes
from .kernels import Kernels
from .solver import Solver
from .view import View

SeatPolicies = tuple[StoredPolicy | None, ...]


class Counting(NamedTuple):
    """The operations on a shoe that lasts from round to round. Only blackjack has them."""

    bet_field: Callable[[Any, Count, Ramp | None], Field]
    """Given a game, a way to count and any ramp, the `bet` of a question."""
    count_field: Callable[[Any, Count], Field]
    """The field that bets go by: the true count, or the running count of unbalanced tags."""
    indices: Callable[["Match", IndexSets, Count], Indices]
    value: Callable[["Match", Count], CountValue]
    running_count: Callable[[Any, Count, Round, CarryOver], float]
    """Given a game and a way to count, the count after a round that began with that shoe."""
    in_words: Callable[[Any, Count], str]
    edge_at_cut_card: Callable[[Any, Any, float], str]
    """Given a game, its dealer and a fresh shoe's edge, what the cut card makes of it, in words."""


class Engine(NamedTuple):
    """How one kind of game is seated, and what makes each part of its matches."""

    stored_policies: Callable[[Any, Sequence[Policy | None], bool], SeatPolicies]
    """Given a game, each seat's policy and whether it is for solving, those policies as data."""
    usual_policies: Callable[[Any, int, bool, bool], Sequence[Policy | None]]
    """What a table compares in a seat that has none named. It is given the game, the seat, whether
    it is for solving, and whether several policies are listed for an earlier seat."""
    fields: Callable[[Any, Count], dict[str, Field]]
    """A round's fields by name, under a way of counting cards."""
    stepper: Callable[["Match"], Stepper]
    codec: Callable[["Match"], Codec]
    view: Callable[["Match"], View]
    kernels: Callable[["Match"], Kernels]
    solver: Callable[["Match"], Solver]
    episodes: Callable[["Match"], Episodes]
    counting: Counting | None = None
    is_recorded_as: Callable[["Match", StoredPolicy | None], bool] = lambda *_: False
    """Whether a match's player means another policy, which a log holds under the same name."""
    check_for_new_rounds: Callable[[Any], None] = lambda _: None
    """Refuses a game whose rules do not work as they are written. Its logs can still be read."""
    has_shoe: bool = False
    seat_count: Callable[[Any], int] = lambda _: len(SEAT_NAMES)


@frozen
class Match:
    """Everything that decides a round, but for the seed and a person's moves."""

    game: BaseGame
    policies: SeatPolicies
    name: str | None
    engine: Engine = field(eq=False, repr=False)
    indices: Indices | None = None
    """The plays that a computer makes by the count, or that a person means to."""

    @cached_property
    def stepper(self) -> Stepper:
        return self.engine.stepper(self)

    @cached_property
    def codec(self) -> Codec:
        return self.engine.codec(self)

    @cached_property
    def view(self) -> View:
        return self.engine.view(self)

    @cached_property
    def kernels(self) -> Kernels:
        return self.engine.kernels(self)

    @cached_property
    def solver(self) -> Solver:
        return self.engine.solver(self)

    @property
    def player(self) -> StoredPolicy | None:
        return self.policies[PLAYER]

    @property
    def dealer(self) -> StoredPolicy | None:
        return self.policies[DEALER] if self.policies[DEALER:] else None

    @property
    def reviewed_seat(self) -> int:
        """The seat that advice and reviews are about: the first person's, or else the first."""
        return self.policies.index(HUMAN) if HUMAN in self.policies else PLAYER

    def counting_by(self, count: Count) -> Count:
        """How a question about its rounds counts cards: as given, or else as its player does."""
        return self.indices.count_by_name if count is None and self.indices else count

    @property
    def unchecked_seats(self) -> list[int]:
        """The seats that play by a function whose code is not at hand, as in a log."""
        seats = enumerate(self.policies)
        return [seat for seat, each in seats if isinstance(each, Function) and each.call is None]

    def with_policy(self, seat: int, policy: StoredPolicy | None) -> "Match":
        return evolve(self, policies=(*self.policies[:seat], policy, *self.policies[seat + 1 :]))

    @property
    def matchup(self) -> Matchup:
        """This match's place in a table."""
        bound = getattr(self.game, self.game.swept) if self.game.swept else None
        labels: Any = tuple(map(label, self.policies)) if isinstance(self.game, Rules) else ()
        player = label(self.player)
        if self.indices and player != HUMAN:
            player = f"{player}+{self.indices}"
        return Matchup(player, label(self.dealer), self.name, bound, policies=labels)

    @cached_property
    def pays_amounts(self) -> bool:
        """Whether its rounds have `Paid` events, as blackjack's do."""
        return any(isinstance(event, Paid) for event in self.codec.codebook.packed)

    def cell(
        self, endings: Iterable[tuple[RoundEnd, int]], draws: Mapping[Seat, int] | None = None
    ) -> Cell:
        """The cell of its rounds, given how often each ending came up."""
        return counted_cell(self.matchup, endings, self.game.seats, draws, self.pays_amounts)
