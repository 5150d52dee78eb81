"""Plays one round a card at a time: the compiled twin of `table.py`."""

from ....arrays import U8, U16
from ....jit import inlined, inlined_part, signed
from ..arrays import NO_EVENT
from ..codes import DEALER_BUSTED, DEALER_CARDS, DEALER_HELD, INSURED, PLAYER_CARDS, SHUFFLED
from ..hands import DOUBLE, EMPTY, HIT, SPLIT, SURRENDER
from .compiling import MatchArrays
from .counter import CountArrays, level_at
from .shuffle import Shoes, shuffle_one


@inlined
def put(out: U8, at: int, code: int) -> int:
    out[at] = code
    return at + 1


@inlined
def _deal(
    shoes: Shoes, lane: int, start: int, position: int, first_code: int, out: U8, at: int
) -> tuple[int, int]:
    """Writes the event of the card at that position. Returns the card and the new end."""
    if position == shoes.size:
        at = put(out, at, SHUFFLED)
    if position >= shoes.known[lane]:
        shuffle_one(shoes, lane, start)
    card = shoes.cards[position, lane]
    return card, put(out, at, first_code + card)


@inlined_part
def play_round(
    arrays: MatchArrays,
    counter: CountArrays | None,
    shoes: Shoes,
    finals: U16,
    lane: int,
    start: int,
    out: U8,
    at: int,
) -> tuple[int, int, int]:
    """Plays any round a card at a time. Returns the next position, the new end and the ending."""
    hands, log, up = arrays.hands, arrays.log, signed(0)
    player = dealer = half = signed(EMPTY)
    for position in range(start, start + 4, 2):
        card, at = _deal(shoes, lane, start, position, PLAYER_CARDS, out, at)
        player = signed(hands.add[player, hands.value_of[card]])
        card, at = _deal(shoes, lane, start, position + 1, DEALER_CARDS, out, at)
        dealer = signed(hands.add[dealer, hands.value_of[card]])
        up = signed(hands.value_of[card]) if position == start else up
    position, count, finals[0] = start + 4, 1, player
    action, level = hands.actions[player, int(hands.max_hands > 1), up], 0
    if counter is not None:
        hole_tag = counter.tags[card]
        level = level_at(counter, shoes, lane, start, position, hole_tag)
        action = counter.actions[level, player, int(hands.max_hands > 1), up]
    gives_up = hands.is_early[up] and action == SURRENDER and not hands.natural[player]
    insured, has_natural = False, int(hands.natural[dealer])
    if counter is not None:
        insured = counter.insures[level, up] and not gives_up
        out[at] = INSURED
        at += int(insured)
    finished = int(hands.natural[player] or (hands.ends_at_peek[dealer] and not gives_up))
    played = hands.natural[player] and hands.stands[player]
    while finished < count:
        action = hands.actions[player, int(count < hands.max_hands), up]
        if counter is not None:
            level = level_at(counter, shoes, lane, start, position, hole_tag)
            action = counter.actions[level, player, int(count < hands.max_hands), up]
        player = signed(hands.after[player, action])
        out[at] = log.action_code[action]
        at += int(log.action_code[action] != NO_EVENT)
        if action == HIT or action == DOUBLE:  # noqa: SIM109 - a kernel has no `in`
            card, at = _deal(shoes, lane, start, position, PLAYER_CARDS, out, at)
            player, position = signed(hands.add[player, hands.value_of[card]]), position + 1
        elif action == SPLIT:
            half, count = player, count + 1
        else:
            finals[finished], played = player, played | hands.stands[player]
            player, finished = half, finished + 1
    played &= not hands.ends_at_peek[dealer]
    while played and hands.dealer_draws[dealer]:
        card, at = _deal(shoes, lane, start, position, DEALER_CARDS, out, at)
        dealer, position = signed(hands.add[dealer, hands.value_of[card]]), position + 1
    if played:
        at = put(out, at, DEALER_BUSTED if hands.bust[dealer] else DEALER_HELD)
    result = log.zero
    if counter is not None:  # noqa: SIM102 - numba drops this only if it stands alone
        if insured:
            at = put(out, at, counter.insurance_codes[has_natural])
            result += counter.insurance_tenths[has_natural]
    for hand in range(count):
        at = put(out, at, log.paid_code[log.zero + hands.pay[finals[hand], dealer]])
        result += hands.pay[finals[hand], dealer]
    dealers = log.dealer_part[dealer] if played or hands.natural[dealer] else 0
    ending = log.result_part[result] + log.player_part[finals[count - 1]] + dealers
    return position, put(out, at, log.settled_code[result]), ending
