"""The count before each round, and the bet on it. Bets change no card, so a log need have none."""

from collections.abc import Callable, Mapping
from functools import partial
from math import gcd
from typing import Any

from twentyone.events.codebook import count_rounds
from twentyone.events.money import TENTHS, in_stakes

from ....arrays import I64, U32
from ....errors import UsageError
from ....limits import MAX_BET, whole
from ....play import EncodedRounds
from ....query import Field, latest
from ....rules import PLAYER, as_number
from ..codes import CARD_COUNT, CODE, CODE_COUNT, DRAW_OF
from ..shoe import cut_of, played_before, size_of
from .betting import FOLDS, Betting, fitted_betting, ramp_of
from .counts import CardCount, true_count

Values = tuple[U32, list[Any]]
"""For each round an index into a list of values, and that list."""


def _before_each_round(count: CardCount, encoded: EncodedRounds) -> tuple[I64, I64]:
    """Before each round: the running count in tenths, and how many cards have been dealt."""
    import numpy as np

    from .running_counts import shoe_counts

    by_code = np.zeros(2 * CODE_COUNT, np.int32)
    by_code[[CODE[event] for event in DRAW_OF]] = [count.by_card[card] for card in DRAW_OF.values()]
    played = played_before(encoded)
    earlier, data = count_rounds(played), np.frombuffer(played + encoded.content, np.uint8)
    running, gone = shoe_counts(by_code, data, earlier + len(encoded.rounds))[:, earlier:]
    return running + count.start, gone


def _running_range(count: CardCount) -> range:
    """Every running count that a shoe could have, in tenths."""
    tags = [count.game.decks * tag for tag in count.by_card]
    lowest, highest = (count.start + sum(end(0, tag) for tag in tags) for end in (min, max))
    return range(lowest, highest + 1, gcd(*count.tags) or 1)


def _running_counts(count: CardCount, encoded: EncodedRounds) -> Values:
    possible, running = _running_range(count), _before_each_round(count, encoded)[0]
    numbers = (running - possible.start) // possible.step
    return numbers.astype("uint32"), [*map(in_stakes, possible)]


def _true_counts(count: CardCount, encoded: EncodedRounds) -> Values:
    size, possible = size_of(count.game), _running_range(count)
    running, gone = _before_each_round(count, encoded)
    fewest = size - cut_of(count.game) + 1
    most = 1 + true_count(max(-possible[0], possible[-1]), fewest)
    # numpy divides floats several times faster than integers, and just as exactly at these sizes.
    counts = running * CARD_COUNT / (TENTHS * (size - gone).clip(1)) + most
    return counts.clip(0, 2 * most).astype("uint32"), [*range(-most, most + 1)]


def _shoe_field(name: str, kind: type, values: Callable[[EncodedRounds], Values]) -> Field:
    return Field(name, None, lambda *_: None, latest, kind, values)


def true_count_field(count: CardCount) -> Field:
    return _shoe_field("true_count", int, partial(_true_counts, count))


def running_count_field(count: CardCount) -> Field:
    kind = float if any(tag % TENTHS for tag in count.tags) else int
    return _shoe_field("running_count", kind, partial(_running_counts, count))


def count_field(count: CardCount) -> Field:
    """The field that decides bets: the true count, or the running count if unbalanced."""
    return (true_count_field if count.is_balanced else running_count_field)(count)


class CountersWager:
    """Stakes that vary with the count, by a given ramp or by the best ramp for a spread."""

    def __init__(self, count: CardCount, bets: Any, spread: int | None) -> None:
        if bets is not None and spread is not None:
            raise UsageError(
                "--bets gives a ramp and --bet-spread finds one; give only one of them"
            )
        self._count, self._ramp = count, None if bets is None else ramp_of(bets)
        self._spread = 0 if spread is None else whole("the bet spread", spread, 1, MAX_BET)
        self.is_fitted = self._ramp is None
        self.field = _shoe_field(f"{count.name} {count.kind}", int, self._values)

    def _values(self, encoded: EncodedRounds) -> Values:
        """Each round's stake, or else its count and fold, so that a ramp can be fitted to them."""
        import numpy as np

        counted = _true_counts if self._count.is_balanced else _running_counts
        numbers, unrounded = counted(self._count, encoded)
        counts = [int(each // 1) for each in unrounded]
        if self._ramp:
            stakes, places = np.unique([*map(self._ramp.stake_at, counts)], return_inverse=True)
            return places.astype(np.uint32).take(numbers), stakes.tolist()
        folds = np.arange(encoded.rounds.start, encoded.rounds.stop) % FOLDS
        pairs = [(each, fold) for each in counts for fold in range(FOLDS)]
        return (numbers * FOLDS + folds).astype(np.uint32), pairs

    def betting(self, counts: Mapping[Any, int]) -> Betting:
        results = {(bet, as_number(payoffs[PLAYER])): n for (bet, payoffs), n in counts.items()}
        if self.is_fitted:
            return fitted_betting(results, self._spread, self.field.name)
        return Betting(results, str(self._ramp), self.field.name)

    def stakes(self, encoded: EncodedRounds, fitted: Betting | None) -> Values:
        places, values = self._values(encoded)
        if not fitted:
            return places, values
        return places, [fitted.ramps[fold].stake_at(count) for count, fold in values]
