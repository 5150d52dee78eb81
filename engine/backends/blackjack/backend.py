"""The back end of blackjack, with its codec and the entry to its kernels."""

from collections.abc import Sequence
from functools import cache, partial
from random import Random
from types import MappingProxyType
from typing import Any

from attrs import evolve, frozen

from twentyone.events import Seat

from ...errors import UnsupportedRulesError, UsageError
from ...games import Blackjack
from ...play import (
    EVENT_COLUMNS,
    Backend,
    CarryOver,
    Codec,
    EncodedRounds,
    Episodes,
    Job,
    Kernels,
    Match,
    PlainKernels,
    Scan,
    SeatPolicies,
    Simulator,
    Solver,
    Stepper,
    View,
    listed_endings,
)
from ...query import Count, Field, Wager
from ...rules import BASIC, HUMAN, OPTIMAL, PLAYER, Action, Policy, Scoring, label, named
from ...stats import WIN_AND_LOSS
from . import shoe
from .assumptions import check_card_counts, check_for_kernels
from .codes import codebook_of
from .counting.counts import CardCount, card_count
from .counting.fields import CountersWager, count_field
from .counting.index_sets import indices_for
from .counting.indices import Indices, indices_of
from .episodes import ShoeEpisodes
from .fields import round_fields
from .hands import hands_of
from .policies import dealer_threshold, player_policy
from .shoe_solver import ShoeSolver
from .stepper import ShoeStepper
from .table import table_of
from .view import ShoeView


class ShoeCodec(Codec):
    round_length = 2

    def __init__(self, match: Match) -> None:
        self._game = table_of(match).game
        self.codebook, self.block_rounds = codebook_of(self._game), shoe.BLOCK_ROUNDS

    @property
    def longest_bytes(self) -> int:
        return hands_of(self._game).longest

    def carried_after(self, encoded: EncodedRounds) -> CarryOver:
        if self.block_start(encoded.rounds.stop) == encoded.rounds.stop:
            return None
        return shoe.shoe_after(self._game, shoe.shoe_in(encoded.carried), encoded.content)


class ShoeKernels(Kernels):
    def __init__(self, match: Match) -> None:
        self._match = match

    def are_ready(self, job: Job) -> bool:
        from ...jit import is_ready
        from .kernels.check import check_counter, check_rounds
        from .kernels.play import play_block

        is_counter = indices_of(self._match) is not None
        if job == Job.PLAY:
            return is_ready(play_block, given_none=not is_counter)
        return is_ready(check_counter if is_counter else check_rounds)

    def simulator(self, *, writes: bool = True) -> Simulator:
        from .kernels.match_arrays import compiled
        from .kernels.play import count_endings, write_events

        arrays, counter, endings = compiled(self._match)
        return Simulator(
            partial(count_endings, arrays, counter),
            partial(write_events, arrays, counter),
            partial(listed_endings, endings),
        )

    def scan(self) -> Scan:
        from .kernels.read import scan_of

        return scan_of(self._match)

    def earlier_stops(self) -> list[list[Match]]:
        raise UsageError(
            "one card fewer from a shoe changes every later round, so there is no what-if; use"
            " sweep instead"
        )


@frozen
class BlackjackBackend(Backend):
    game: Blackjack
    indices: Indices | None = None
    """The index plays that a computer player follows, or that a person is practising."""
    event_columns = MappingProxyType({**EVENT_COLUMNS, "amount": float, "insurance": bool})

    def stored_policies(self, policies: Sequence[Policy | None], solving: bool) -> SeatPolicies:
        player, dealer = (
            self.game.default_policies[seat] if policy is None else policy
            for seat, policy in zip(Seat, policies, strict=True)
        )
        threshold = dealer_threshold(self.game, dealer)
        return player_policy(hands_of(self.game), player, threshold, solving=solving), threshold

    def usual_policies(self, seat: int, solving: bool, has_rivals: bool) -> Sequence[Policy | None]:
        """If several players are listed, they are compared against the game's default dealer."""
        if seat == PLAYER:
            return [OPTIMAL, BASIC] if solving else [BASIC]
        return [None] if solving or has_rivals else self.game.thresholds

    def random_policy(self, chance: Random) -> Policy:
        return named(cache(lambda *_: chance.sample([*Action], len(Action))), "at_random")

    def check_for_new_rounds(self) -> None:
        check_card_counts(hands_of(self.game))

    def as_recorded(self, match: Match, recorded: Match) -> Match:
        """On resuming, `basic` means the chart that the log holds, whatever it would be today."""
        are_basic = label(match.player) == label(recorded.player) == BASIC
        return match.with_policy(PLAYER, recorded.player) if are_basic else match

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.seat_names, made_up_rounds=WIN_AND_LOSS)

    def fields(self, count: Count = None) -> dict[str, Field]:
        return round_fields(self.counter(count), super().fields())

    def stepper(self, match: Match) -> Stepper:
        return ShoeStepper(match)

    def codec(self, match: Match) -> Codec:
        return ShoeCodec(match)

    def view(self, match: Match) -> View:
        return ShoeView(match)

    def kernels(self, match: Match) -> Kernels:
        """A person's moves fit no table, so their rounds go through the reducers."""
        if match.player == HUMAN:
            return PlainKernels(match)
        try:
            check_for_kernels(hands_of(match.game))
            # Only building a variant's flat table shows that it fits.
            if type(match.game) is not Blackjack:
                from .kernels.match_arrays import compiled

                compiled(match)
        except UnsupportedRulesError as refusal:
            return PlainKernels(match, str(refusal))
        return ShoeKernels(match)

    def solver(self, match: Match) -> Solver:
        return ShoeSolver(match)

    def episodes(self, match: Match) -> Episodes:
        return ShoeEpisodes(match)

    @property
    def options(self) -> dict[str, Any]:
        return {"indices": self.indices} if self.indices else {}

    def with_indices(self, match: Match, indices: object, count: Count) -> Backend:
        counted = count if isinstance(indices, Indices) else self._count_or_default(count)
        return evolve(self, indices=indices_for(match, indices, counted))

    def _count_or_default(self, count: Count) -> Count:
        """The count that is given, or else the one that the player goes by."""
        return self.indices.count_by_name if count is None and self.indices else count

    def counter(self, count: Count) -> CardCount:
        return card_count(self.game, self._count_or_default(count))

    def wager(self, count: Count, bets: object, spread: int | None) -> Wager:
        return CountersWager(self.counter(count), bets, spread)

    def count_field(self, count: Count) -> Field:
        return count_field(self.counter(count))
