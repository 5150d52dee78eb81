"""All the arrays of one match."""

from functools import lru_cache

from ...rounds import draws_per_word
from ...rules import RoundEnd, StoredPolicy
from ..hands import hands_of
from ..policies import actions_of
from ..shoe import cut_of, size_of
from ..table import Table
from .arrays import hand_arrays, log_arrays
from .flat_table import flat_table
from .lockstep import PlayArrays


@lru_cache(maxsize=16)
def compiled(
    table: Table, player: StoredPolicy | None, block_rounds: int
) -> tuple[PlayArrays, list[RoundEnd]]:
    hands, game = hands_of(table.game), table.game
    arrays = hand_arrays(hands, table.threshold, actions_of(hands, player))
    log, endings = log_arrays(hands, table.threshold)
    sizes = size_of(game), cut_of(game), draws_per_word(size_of(game)), block_rounds, hands.longest
    return PlayArrays(arrays, log, flat_table(arrays, log, len(endings)), *sizes), endings
