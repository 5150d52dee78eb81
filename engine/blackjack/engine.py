"""The `Engine` of blackjack, and its small parts."""

from collections.abc import Sequence
from functools import partial

from twentyone.events import Seat

from ..basics import UnsupportedRulesError
from ..games import Blackjack
from ..matches import (
    Codec,
    Counting,
    EncodedRounds,
    Engine,
    Job,
    Kernels,
    Match,
    PlainKernels,
    Scan,
    SeatPolicies,
    Simulator,
    listed_endings,
)
from ..rounds import CarryOver
from ..rules import BASIC, HUMAN, OPTIMAL, PLAYER, Chart, Policy, StoredPolicy
from . import shoe
from .assumptions import check_card_counts, check_for_kernels
from .codes import codebook_of
from .count_fields import bet_field, count_field
from .counting import card_count
from .cut_card import edge_at_cut_card
from .episodes import ShoeEpisodes
from .exact import ShoeSolver
from .fields import round_fields
from .hands import hands_of
from .index_sets import indices_for
from .seats import dealer_threshold, player_policy
from .stepper import ShoeStepper
from .table import table_of
from .view import ShoeView


def _stored_policies(
    game: Blackjack, policies: Sequence[Policy | None], solving: bool
) -> SeatPolicies:
    player, dealer = (
        game.default_policies[seat] if policy is None else policy
        for seat, policy in zip(Seat, policies, strict=True)
    )
    threshold = dealer_threshold(game, dealer)
    return player_policy(hands_of(game), player, threshold, solving=solving), threshold


def _usual_policies(
    game: Blackjack, seat: int, solving: bool, has_rivals: bool
) -> Sequence[Policy | None]:
    """Players who are listed are compared against the casino's own dealer."""
    if seat == PLAYER:
        return [OPTIMAL, BASIC] if solving else [BASIC]
    return [None] if solving or has_rivals else game.thresholds


COUNTING = Counting(
    bet_field=lambda game, count, ramp: bet_field(card_count(game, count), ramp),
    count_field=lambda game, count: count_field(card_count(game, count)),
    indices=indices_for,
    value=lambda match, count: ShoeSolver(match).count_value(count),
    running_count=lambda game, count, *round: card_count(game, count).after_round(*round),
    in_words=lambda game, count: card_count(game, count).in_words(),
    edge_at_cut_card=edge_at_cut_card,
)


def _is_recorded_as(match: Match, recorded: StoredPolicy | None) -> bool:
    """On resuming, `basic` means the basic chart that the log holds, whatever it would be today."""
    return all(isinstance(each, Chart) and each.name == BASIC for each in (match.player, recorded))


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
        from ..native import is_ready
        from .kernels.check import check_counter, check_rounds
        from .kernels.play import play_block

        if job == Job.PLAY:
            return is_ready(play_block)
        return is_ready(check_counter if self._match.indices else check_rounds)

    def simulator(self, *, writes: bool = True) -> Simulator:
        from .kernels.compiling import compiled
        from .kernels.play import count_endings, write_events

        arrays, counter, endings = compiled(self._match)
        return Simulator(
            partial(count_endings, arrays, counter),
            partial(write_events, arrays, counter),
            partial(listed_endings, endings),
        )

    def scan(self) -> Scan:
        from .kernels.scan import scan_of

        return scan_of(self._match)


def _kernels(match: Match) -> Kernels:
    """No table can follow a person, so their rounds go through the reducers."""
    if match.player == HUMAN:
        return PlainKernels(match)
    try:
        check_for_kernels(hands_of(match.game))
        if type(match.game) is not Blackjack:  # only making a variant's table shows that it fits
            from .kernels.compiling import compiled

            compiled(match)
    except UnsupportedRulesError as refusal:
        return PlainKernels(match, str(refusal))
    return ShoeKernels(match)


BLACKJACK_ENGINE = Engine(
    stored_policies=_stored_policies,
    usual_policies=_usual_policies,
    fields=round_fields,
    stepper=ShoeStepper,
    codec=ShoeCodec,
    view=ShoeView,
    kernels=_kernels,
    solver=ShoeSolver,
    episodes=ShoeEpisodes,
    counting=COUNTING,
    is_recorded_as=_is_recorded_as,
    check_for_new_rounds=lambda game: check_card_counts(hands_of(game)),
    has_shoe=True,
)
