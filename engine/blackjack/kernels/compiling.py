"""All the arrays of one match."""

from functools import lru_cache
from typing import NamedTuple

from ...matches import Match
from ...rounds import draws_per_word
from ...rules import RoundEnd, StoredPolicy
from ..hands import hands_of
from ..policies import actions_of
from ..shoe import cut_of, size_of
from ..table import PlainTable, ending_of, table_of
from .arrays import HandArrays, LogArrays, hand_arrays, log_arrays
from .flat_table import FlatTable, flat_table


class MatchArrays(NamedTuple):
    hands: HandArrays
    log: LogArrays
    flat: FlatTable
    size: int
    cut: int
    per_word: int
    block_rounds: int
    longest: int


Compiled = tuple[MatchArrays, list[RoundEnd]]


@lru_cache(maxsize=16)
def _compiled(table: PlainTable, player: StoredPolicy | None, block_rounds: int) -> Compiled:
    hands, game = hands_of(table.game), table.game
    actions, (log, endings) = actions_of(hands, player), log_arrays(hands, table.threshold)
    arrays = hand_arrays(hands, table.threshold, actions)
    flat = flat_table(table, hands, actions, endings)
    sizes = size_of(game), cut_of(game), draws_per_word(size_of(game)), block_rounds, hands.longest
    return MatchArrays(arrays, log, flat, *sizes), [*map(ending_of, endings)]


def compiled(match: Match) -> Compiled:
    return _compiled(table_of(match), match.player, match.codec.block_rounds)
