"""Compiles a match into the arrays that blackjack's kernels take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint64

from twentyone.events import Paid
from twentyone.events.money import TENTHS

from ....arrays import I8, I32, U16, U32, Bools
from ....jit import inlined_part, signed
from ....play import Match, draws_per_word
from ....rules import RoundEnd, StoredPolicy, cached_by_game
from ..arrays import HandArrays, LogArrays, hand_arrays, log_arrays
from ..codes import CARD_COUNT, codebook_of
from ..counting.indices import IndexPlayer, Indices, index_player, indices_of
from ..hands import VALUES, hands_of
from ..shoe import cut_of, size_of
from ..strategy import actions_of
from ..table import PlainTable, ending_of, table_of
from .flat_table import FlatTable, Forks, Level, flat_table
from .shuffle import SHOES_AT_ONCE, Shoes


class CountArrays(NamedTuple):
    """A card counter as arrays. For any other player, a kernel is given `None` instead.

    A level is the range of counts between two indices. Within it the player follows a fixed chart.
    """

    tags: I32
    """The tag of each card, in tenths."""
    start: int
    is_balanced: bool
    lowest: int
    level_of: U16
    """The level of each count from `lowest` up. A count beyond either end has that end's level."""
    actions: I8
    """The player's action, indexed by level and then as in `HandArrays`."""
    insures: Bools
    """Whether the player insures, by level and up card."""
    insurance_codes: U16
    """The codes of the insurance payments, if the dealer has no natural and if it has one."""
    insurance_tenths: I32
    forks: U32
    """By fork and level, the flat table's entry for a card whose effect depends on the count."""
    hole_tags: I32
    """The tag of the hole card at each fork, which the player has not seen."""
    counted: I32
    """By lane: how many of its cards `level_at` has counted, and the sum of their tags."""
    sums: I32
    """By lane: the sum of the tags of the cards that have gone through the flat table."""


def for_one_thread(counter: CountArrays | None) -> CountArrays | None:
    """A copy of the counter with its own running sums, so that threads do not share them."""
    return counter and counter._replace(counted=counter.counted.copy(), sums=counter.sums.copy())


@inlined_part
def level_for(counter: CountArrays, seen: int, unseen: int) -> int:
    """The compiled twin of `at_choice`, given the sum of the tags seen, and the cards unseen."""
    running = (counter.start + seen) * CARD_COUNT
    count = running / (TENTHS * (unseen if counter.is_balanced else CARD_COUNT))
    place = min(max(count - counter.lowest, 0), len(counter.level_of) - 1)
    return signed(counter.level_of[uint64(signed(place))])


@inlined_part
def level_at(
    counter: CountArrays, shoes: Shoes, lane: int, start: int, position: int, hole_tag: int
) -> int:
    """The level at a choice, once `position` cards are gone, in a round that began at `start`."""
    at, seen, come_back = signed(counter.counted[lane, 0]), signed(counter.counted[lane, 1]), 0
    if position > shoes.size:
        at, seen, come_back = start, 0, start
    elif position < at:
        at = seen = 0
    for each in range(at, position):
        seen += counter.tags[shoes.cards[each, lane]]
    counter.counted[lane, 0], counter.counted[lane, 1] = position, seen
    return level_for(counter, seen - hole_tag, shoes.size - position + come_back + 1)


class MatchArrays(NamedTuple):
    hands: HandArrays
    log: LogArrays
    flat: FlatTable
    size: int
    cut: int
    per_word: int
    block_rounds: int
    longest: int


Compiled = tuple[MatchArrays, CountArrays | None, list[RoundEnd]]


def _counter(player: IndexPlayer, levels: Sequence[Level], forks: Forks) -> CountArrays:
    count, indices = player.count, player.indices or [0]
    packed, amounts = codebook_of(count.game).packed, count.game.insurance_amounts
    counts = range(indices[0] - 1, indices[-1] + 1)
    return CountArrays(
        tags=np.array(count.by_card, np.int32),
        start=count.start,
        is_balanced=count.is_balanced,
        lowest=counts.start,
        level_of=np.searchsorted(player.indices, counts, side="right").astype(np.uint16),
        actions=np.array([level.actions for level in levels], np.int8),
        insures=np.array([level.insures for level in levels]),
        insurance_codes=np.array([packed[Paid(n, insurance=True)][0] for n in amounts], np.uint16),
        insurance_tenths=np.array(amounts, np.int32),
        forks=np.array([entries for entries, _ in forks], np.uint32),
        hole_tags=np.array([hole_tag for _, hole_tag in forks], np.int32),
        counted=np.zeros((SHOES_AT_ONCE, 2), np.int32),
        sums=np.zeros(SHOES_AT_ONCE, np.int32),
    )


@cached_by_game
def _compiled(
    table: PlainTable, chart: StoredPolicy | None, indices: Indices | None, block_rounds: int
) -> Compiled:
    hands, game = hands_of(table.game), table.game
    actions, (log, endings) = actions_of(hands, chart), log_arrays(hands, table.threshold)
    if indices:
        player = index_player(hands, chart, indices)
        counts = [min(player.indices, default=0) - 1, *player.indices]
        levels = [
            Level(player.actions_at(n), [player.insures(up, n) for up in VALUES]) for n in counts
        ]
        flat, forks = flat_table(table, levels, indices.tags, endings)
        counter = _counter(player, levels, forks)
    else:
        levels, counter = [Level(actions, [False] * len(VALUES))], None
        flat, _ = flat_table(table, levels, [0] * len(VALUES), endings)
    sizes = size_of(game), cut_of(game), draws_per_word(size_of(game)), block_rounds, hands.longest
    arrays = MatchArrays(hand_arrays(hands, table.threshold, actions), log, flat, *sizes)
    return arrays, counter, [*map(ending_of, endings)]


def compiled(match: Match) -> Compiled:
    return _compiled(table_of(match), match.player, indices_of(match), match.codec.block_rounds)
