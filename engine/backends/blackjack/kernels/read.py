"""The kernels that read recorded rounds which have been found legal."""

import numpy as np
from numpy import uint32, uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I32, U8, U32
from ....jit import kernel, signed
from ..arrays import IS_CARD, HandArrays, LogArrays
from ..codes import CODE_COUNT, DEALER_BUSTED, DEALER_CARDS, DEALER_HELD, PLAYER_CARDS
from ..hands import BUSTS, EMPTY, HIT, SPLIT, STAND, SURRENDER
from .check import CARD_OF, is_seats_card


@kernel
def cards_by_seat(data: U8) -> tuple[int, int]:
    player = dealer = uint32(0)
    for index in range(len(data)):
        player = uint32(player + uint32(is_seats_card(data[index], PLAYER_CARDS)))
        dealer = uint32(dealer + uint32(is_seats_card(data[index], DEALER_CARDS)))
    return int(player), int(dealer)


@kernel
def trace(hands: HandArrays, log: LogArrays, tenths: I32, totals: int, data: U8) -> U32:
    """Each event's id: its code times `totals` plus its total, or after all those, its ending."""
    event_ids = np.empty(len(data), np.uint32)
    action_of = np.full(CODE_COUNT, HIT, np.uint8)  # which leaves a hand as it is
    for each, own_code in enumerate(log.action_code):
        action_of[own_code] = each
    player = dealer = half = signed(EMPTY)
    result, played, is_finished = log.zero, False, False
    for index, code in enumerate(data):
        if code < ROUND_ENDS:
            dealers = log.dealer_part[dealer] if played or hands.natural[dealer] else 0
            ending = log.result_part[result] + log.player_part[player] + dealers
            event_ids[index] = CODE_COUNT * totals + ending
            player = dealer = half = signed(EMPTY)
            result, played, is_finished = log.zero, False, False
        elif PLAYER_CARDS <= code < DEALER_CARDS:
            player, is_finished = half if is_finished else player, False
            player = signed(hands.add[player, hands.value_of[CARD_OF[code]]])
            event_ids[index] = code * totals + hands.total[player]
        elif IS_CARD[code]:
            dealer = signed(hands.add[dealer, hands.value_of[CARD_OF[code]]])
            event_ids[index] = code * totals + hands.total[dealer]
        else:
            action, stops = action_of[code], (code == DEALER_HELD) | (code == DEALER_BUSTED)
            player = signed(hands.after[player, action])
            half = player if action == SPLIT else half
            is_finished |= (action == STAND) | (action == SURRENDER) | (action == BUSTS)
            result, played = result + tenths[code], played | stops
            event_ids[index] = code * totals + hands.total[dealer if stops else player]
    return event_ids


@kernel
def round_results(tenths: I32, zero: int, data: U8, rounds: int) -> U32:
    """Each round's net amount, plus `zero`."""
    results, count, result = np.empty(rounds + 1, np.uint32), uint64(0), zero
    for code in data:
        results[count] = result = result + tenths[code]
        count += uint64(code < ROUND_ENDS)
        result = zero if code < ROUND_ENDS else result
    return results[:rounds]
