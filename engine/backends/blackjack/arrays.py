"""The hands, a dealer's threshold and a player's policy as arrays for kernels."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twentyone.events import Paid, Settled

from ...arrays import I8, I32, U8, U16, Bools
from ...rules import BUST, Result, outcome_of
from .codes import CODE, PLAYER_BUSTED, PLAYER_CARDS, SHUFFLED, codebook_of
from .hands import ACTIONS, Hands
from .strategy import Actions
from .table import EVENT_OF, Summary

NO_EVENT = 0


class HandArrays(NamedTuple):
    """The lists of `Hands`, indexed by hand. `pay` is by the player's hand and the dealer's."""

    value_of: U8
    add: U16
    after: U16
    actions: I8
    total: U8
    bust: Bools
    natural: Bools
    stands: Bools
    ends_at_peek: Bools
    dealer_draws: Bools
    pay: NDArray[np.int16]
    is_early: Bools
    """For each up card, whether a surrender comes before the peek."""
    max_hands: int


class LogArrays(NamedTuple):
    """The codes of events, and three parts whose sum is the number of a round's ending."""

    zero: int
    """The index of 0 tenths in the arrays that are indexed by an amount or a net result."""
    action_code: U8
    paid_code: U8
    """The code of the `Paid` event for each amount."""
    settled_code: U8
    """The code of the `Settled` event for each net result."""
    result_part: I32
    """What each net result adds to the ending's number."""
    player_part: I32
    """What the player's last hand adds to the ending's number."""
    dealer_part: I32
    """What the dealer's hand adds. A dealer with no turn and no natural adds nothing."""


def hand_arrays(hands: Hands, threshold: int, actions: Actions) -> HandArrays:
    pay = np.zeros((len(hands.hands),) * 2, np.int16)
    pay[:, hands.dealers] = hands.pay
    return HandArrays(
        value_of=np.array(hands.value_of, np.uint8),
        add=np.array(hands.add, np.uint16),
        after=np.array(hands.after, np.uint16),
        actions=np.array(actions, np.int8),
        total=np.array([hand.total for hand in hands.hands], np.uint8),
        bust=np.array(hands.bust),
        natural=np.array(hands.natural),
        stands=np.array(hands.stands),
        ends_at_peek=np.array(hands.ends_at_peek),
        dealer_draws=np.array(hands.dealer_draws(threshold)),
        pay=pay,
        is_early=np.array([timing == "early" for timing in hands.surrender]),
        max_hands=hands.game.max_hands,
    )


def _results(hands: Hands) -> list[int]:
    """Every net amount that a round may have."""
    of_a_split = {amount for number in hands.finished_splits() for amount in hands.pay[number]}
    sums, found = of_a_split, {*hands.game.amounts}
    for _ in range(hands.game.max_hands - 1):
        found |= (sums := {a + b for a in sums for b in of_a_split})
    return sorted({a + b for a in found for b in (0, *hands.game.insurance_amounts)})


def log_arrays(hands: Hands, threshold: int) -> tuple[LogArrays, dict[Summary, int]]:
    """The `LogArrays` for this dealer, and the number of each ending, in order."""
    final: list[Result] = [
        BUST if bust else hand.total for hand, bust in zip(hands.hands, hands.bust, strict=True)
    ]
    draws, results = hands.dealer_draws(threshold), _results(hands)
    players = [*dict.fromkeys(final[n] for n, hand in enumerate(hands.hands) if hand.size > 1)]
    shown = (n for n in hands.dealers if hands.natural[n] or not draws[n])
    dealers = [None, *dict.fromkeys(final[n] for n in shown)]
    zero, packed = max(map(abs, results)), codebook_of(hands.game).packed
    paid_code, settled_code, result_part = np.zeros((3, 2 * zero + 1), np.int32)
    for place, tenths in enumerate(results):
        paid_code[zero + tenths] = packed.get(Paid(tenths), [NO_EVENT])[0]
        settled_code[zero + tenths] = CODE[Settled(outcome_of(tenths))]
        result_part[zero + tenths] = place * len(players) * len(dealers)
    action_codes = [CODE[EVENT_OF[each]] if each in EVENT_OF else NO_EVENT for each in ACTIONS]
    player_part = [players.index(r) * len(dealers) if r in players else 0 for r in final]
    arrays = LogArrays(
        zero=zero,
        action_code=np.array([*action_codes, PLAYER_BUSTED], np.uint8),
        paid_code=paid_code.astype(np.uint8),
        settled_code=settled_code.astype(np.uint8),
        result_part=result_part,
        player_part=np.array(player_part, np.int32),
        dealer_part=np.array([dealers.index(r) if r in dealers else 0 for r in final], np.int32),
    )
    return arrays, {ending: n for n, ending in enumerate(product(results, players, dealers))}


IS_CARD = np.array([PLAYER_CARDS <= byte < SHUFFLED for byte in range(256)], np.uint8)
