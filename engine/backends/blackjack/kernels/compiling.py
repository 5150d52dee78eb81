"""All the arrays of one match."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from twentyone.events import Paid

from ....play import Match, draws_per_word
from ....rules import RoundEnd, StoredPolicy, cached_by_game
from ..arrays import HandArrays, LogArrays, hand_arrays, log_arrays
from ..codes import codebook_of
from ..counting.index_player import IndexPlayer, index_player
from ..counting.indices import Indices, indices_of
from ..hands import VALUES, hands_of
from ..policies import actions_of
from ..shoe import cut_of, size_of
from ..table import PlainTable, ending_of, table_of
from .counter import CountArrays
from .flat_table import FlatTable, Forks, Level, flat_table
from .shuffle import SHOES_AT_ONCE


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
