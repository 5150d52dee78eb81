"""A match is a game with its seats filled, and a back end is what plays that kind of game.

Commands, logs and statistics know a game only through these two classes.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Protocol

from attrs import evolve, frozen

from twentyone.events import Seat

from ..errors import UsageError
from ..query import (
    By,
    Count,
    Field,
    Of,
    Question,
    Wager,
    Where,
    fields_of,
    question_about,
    total_fields,
)
from ..rules import (
    HUMAN,
    OPTIMAL,
    PLAYER,
    SEAT_NAMES,
    BaseGame,
    Die,
    Function,
    Label,
    Policy,
    RoundEnd,
    Scoring,
    StoredPolicy,
    label,
    settings_of,
    words_of,
)
from ..stats import WIN_AND_LOSS, Advice, Cell, Matchup, Shape, margins
from .codec import Codec
from .draws import CarryOver
from .episodes import Episodes
from .kernels import Kernels
from .rounds import Round
from .solver import Solver
from .step import Stepper
from .view import View

SeatPolicies = tuple[StoredPolicy | None, ...]
EVEN_MONEY = ((1, -1), (0, 0), (-1, 1))
EVENT_COLUMNS = {"type": str, "seat": str, "faces": list, "card": str, "total": int, "outcome": str}


class CardCounter(Protocol):
    """One way to count the cards of a shoe, as a drill needs it."""

    def in_words(self) -> str: ...

    def after_round(self, played: Round, carried: CarryOver) -> float: ...


@frozen
class Backend(ABC):
    """All that is particular to one kind of game.

    The defaults describe a player who stakes one against a dealer. What a back end cannot do, it
    refuses with a `UsageError` that says why.
    """

    game: Any
    shape: ClassVar[Shape] = "duel"
    """Which of the two documented sets of keys its results have in JSON and CSV."""
    event_columns: ClassVar[Mapping[str, type]] = EVENT_COLUMNS
    """The name and type of each column in an export by event."""
    pairs_by_seed: ClassVar[bool] = False
    """Whether rules are compared by playing each round from its seed under every one of them."""

    # The seats and their policies.

    @property
    def seat_count(self) -> int:
        """How many policies a match has. A seat that never plays has `None`."""
        return len(SEAT_NAMES)

    @property
    def seat_names(self) -> tuple[str, ...]:
        return tuple(self.game.seats)

    @property
    def has_decisions(self) -> bool:
        """Whether a person or an agent could have a choice to make."""
        return Seat.PLAYER in self.game.default_policies

    @abstractmethod
    def stored_policies(self, policies: Sequence[Policy | None], solving: bool) -> SeatPolicies:
        """The policies as data that a log can hold. `None` gets the game's default."""

    @abstractmethod
    def usual_policies(self, seat: int, solving: bool, has_rivals: bool) -> Sequence[Policy | None]:
        """What a table compares in a seat that has none named.

        `has_rivals` says whether an earlier seat has several policies.
        """

    @abstractmethod
    def random_policy(self, chance: Random) -> Policy:
        """A player who makes every kind of move, for checking the game."""

    def has_rule_beyond(self, seat: int, best: int, tried: Set[int], side: int) -> bool:
        """Whether a threshold below `best` (side -1) or above it (side 1) would be a new rule."""
        return any(side * (total - best) > 0 for total in self.game.thresholds)

    def check_for_new_rounds(self) -> None:  # noqa: B027
        """Refuses rules that do not work as they are written. Their logs can still be read."""

    def as_recorded(self, match: "Match", recorded: "Match") -> "Match":
        """The match with any policy that a log holds in place of the same one made today."""
        return match

    # What its rounds pay, and what can be asked about them.

    @property
    def scoring(self) -> Scoring:
        possible = frozenset(each[: len(self.seat_names)] for each in EVEN_MONEY)
        return Scoring(self.seat_names, possible=possible, made_up_rounds=WIN_AND_LOSS)

    def scoring_of(self, match: "Match") -> Scoring:
        """The scoring, with the payoffs that are possible under the match's policies."""
        return self.scoring

    def fields(self, count: Count = None) -> dict[str, Field]:
        """A round's fields by name, in the order of an export's columns."""
        if count is not None:
            raise self._no_cards_to_count()
        return fields_of(self.game, self.scoring, total_fields(len(self.seat_names)))

    def die(self) -> Die:
        """The die that real dice can stand in for."""
        if not isinstance(self.game.source, Die):
            raise UsageError(f"{self.game.name} is played with cards, so it has no dice")
        return self.game.source

    # The parts of a match.

    @abstractmethod
    def stepper(self, match: "Match") -> Stepper: ...

    @abstractmethod
    def codec(self, match: "Match") -> Codec: ...

    @abstractmethod
    def view(self, match: "Match") -> View: ...

    @abstractmethod
    def kernels(self, match: "Match") -> Kernels: ...

    @abstractmethod
    def solver(self, match: "Match") -> Solver: ...

    @abstractmethod
    def episodes(self, match: "Match") -> Episodes: ...

    # Counting cards, which takes a shoe that lasts from round to round.

    def _no_cards_to_count(self) -> UsageError:
        return UsageError(
            f"{self.game.name} starts each round afresh, so there are no cards to count or bet on"
        )

    @property
    def options(self) -> dict[str, Any]:
        """The keywords beside its policies that the match was made with, such as `indices`."""
        return {}

    def with_indices(self, match: "Match", indices: object, count: Count) -> "Backend":
        """The back end of a player who goes by these sets of index plays."""
        raise self._no_cards_to_count()

    def wager(self, count: Count, bets: object, spread: int | None) -> Wager:
        """Stakes that vary with the count: a given ramp, or the best one for a spread."""
        raise self._no_cards_to_count()

    def counter(self, count: Count) -> CardCounter:
        raise self._no_cards_to_count()

    def count_field(self, count: Count) -> Field | None:
        """The count that bets go by, in a game that has one."""
        return None


@frozen
class Match:
    """Everything that decides a round, but for the seed and a person's moves."""

    backend: Backend
    policies: SeatPolicies
    name: str | None = None

    @property
    def game(self) -> BaseGame:
        game: BaseGame = self.backend.game
        return game

    @cached_property
    def scoring(self) -> Scoring:
        return self.backend.scoring

    @cached_property
    def stepper(self) -> Stepper:
        return self.backend.stepper(self)

    @cached_property
    def codec(self) -> Codec:
        return self.backend.codec(self)

    @cached_property
    def view(self) -> View:
        return self.backend.view(self)

    @cached_property
    def kernels(self) -> Kernels:
        return self.backend.kernels(self)

    @cached_property
    def solver(self) -> Solver:
        return self.backend.solver(self)

    @property
    def player(self) -> StoredPolicy | None:
        return self.policies[PLAYER]

    @property
    def dealer(self) -> StoredPolicy | None:
        """The policy of the seat that is named dealer, if there is one."""
        names = self.backend.seat_names
        return self.policies[names.index(Seat.DEALER)] if Seat.DEALER in names else None

    @property
    def labels(self) -> tuple[Label | None, ...]:
        """What tables call the policy of each seat that plays."""
        first, *others = map(label, self.policies[: len(self.backend.seat_names)])
        if first != HUMAN and self.backend.options:
            first = "+".join(map(str, [first, *self.backend.options.values()]))
        return first, *others

    @property
    def reviewed_seat(self) -> int:
        """The seat that advice and reviews are about: the first person's, or else the first."""
        return self.policies.index(HUMAN) if HUMAN in self.policies else PLAYER

    @property
    def unchecked_seats(self) -> list[int]:
        """The seats that play by a function whose code is not at hand, as in a log."""
        seats = enumerate(self.policies)
        return [seat for seat, each in seats if isinstance(each, Function) and each.call is None]

    def with_policy(self, seat: int, policy: StoredPolicy | None) -> "Match":
        return evolve(self, policies=(*self.policies[:seat], policy, *self.policies[seat + 1 :]))

    def with_indices(self, indices: object, count: Count = None) -> "Match":
        """The match with a player who goes by these index plays, if any are given."""
        if indices is None:
            return self
        return evolve(self, backend=self.backend.with_indices(self, indices, count))

    def question(
        self,
        by: By | Field = None,
        where: Where = None,
        count: Count = None,
        bets: object = None,
        spread: int | None = None,
        of: Of = None,
    ) -> Question:
        """The checked question about its rounds. Cards are counted as its player counts them."""
        if all(part is None for part in (by, where, count, bets, spread, of)):
            return Question()
        question = question_about(self.backend.fields(count), by, where, of)
        if bets is None and spread is None:
            return question
        return evolve(question, wager=self.backend.wager(count, bets, spread))

    @cached_property
    def matchup(self) -> Matchup:
        """This match's place in a table."""
        tables = (seat for seat, each in enumerate(self.policies) if each != label(each) == OPTIMAL)
        return Matchup(
            policies=self.labels,
            name=self.name,
            bound=getattr(self.game, self.game.swept) if self.game.swept else None,
            scoring=self.scoring,
            recorded_tables=tuple(tables),
        )

    def cell(
        self, endings: Iterable[tuple[RoundEnd, int]], draws: Mapping[Seat, int] | None = None
    ) -> Cell:
        """The cell of its rounds, given how often each ending came up."""
        payoffs, totals = margins(endings, self.game.seats)
        return Cell(**self.matchup.fields(), payoffs=payoffs, totals=totals, draws=draws)


def advice_for(match: Match, **found: Any) -> Advice:
    """The advice that a solver has found for the match."""
    game = match.game
    return Advice(
        game=game.name,
        rules=settings_of(game),
        title=words_of(game, game.in_words),
        dealer=label(match.dealer),
        shape=match.backend.shape,
        matchup=match.matchup,
        **found,
    )
