"""Card counting and bet ramps. Bets change no card, so both are folds of a flat-bet log."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from twentyone.events import Dealt
from twentyone.events.codebook import count_rounds
from twentyone.events.money import TENTHS

from ..basics import MAX_BET, U32, UsageError, as_list, folded, whole
from ..games import Blackjack
from ..matches import EncodedRounds
from ..questions import Bets, Count, Field, latest
from .codes import CARD_COUNT, CODE, CODE_COUNT
from .hands import VALUES
from .shoe import cut_of, played_before, size_of

SYSTEMS = {
    "hi-lo": "-1 1 1 1 1 1 0 0 0 -1",
    "hi-opt-i": "0 0 1 1 1 1 0 0 0 -1",
    "hi-opt-ii": "0 1 1 2 2 1 1 0 0 -2",
    "omega-ii": "0 1 1 2 2 2 1 0 -1 -2",
    "zen": "-1 1 1 2 2 2 1 0 0 -2",
    "halves": "-1 0.5 1 1 1.5 1 0.5 0 -0.5 -1",
}
"""What each card adds to the running count, from ace to ten."""
DEFAULT_SYSTEM = "hi-lo"
MOST_COUNT = 10_000


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name).replace("1", "i").replace("2", "ii")


def tags_of(count: Count) -> list[int]:
    """The ten tags, in tenths."""
    text = folded(" ".join(map(str, as_list(DEFAULT_SYSTEM if count is None else count))))
    text = {_spelling(name): tags for name, tags in SYSTEMS.items()}.get(_spelling(text), text)
    tags = re.findall(r"[^\s,;]+", text)
    if len(tags) != len(VALUES) or not all(re.fullmatch(r"[+-]?(\d|\d?\.\d)", tag) for tag in tags):
        raise UsageError(
            f"{count!r:.60} is no way to count; give one of {', '.join(SYSTEMS)}, or ten tags of"
            " one digit from ace to ten, as in -1,1,1,1,1,1,0,0,0,-1"
        )
    return [int(Fraction(tag) * TENTHS) for tag in tags]


def ramp_of(bets: Bets) -> dict[int, int]:
    """The stake from each true count up, in order."""
    pairs: Iterable[tuple[Any, Any]]
    if isinstance(bets, Mapping) and bets:
        pairs = bets.items()
    else:
        step, text = r"([+-]?\d{1,9}) *[:=] *(\d{1,9})", folded(str(bets)).strip()
        if not re.fullmatch(rf"{step}([\s,;]+{step})*[\s,;]*", text):
            raise UsageError(
                f"{bets!r:.60} is no ramp of bets; write true counts and stakes, as in 2:4,3:8"
            )
        pairs = [(int(count), int(bet)) for count, bet in re.findall(step, text)]
    ramp: dict[int, int] = {}
    for count, bet in pairs:
        bet = whole("a bet", bet, 0, MAX_BET)
        if ramp.setdefault(whole("a true count", count, -MOST_COUNT, MOST_COUNT), bet) != bet:
            raise UsageError(f"the true count {count} has two bets; keep one")
    return dict(sorted(ramp.items()))


def _true_counts(game: Blackjack, tags: list[int], encoded: EncodedRounds) -> tuple[U32, list[int]]:
    import numpy as np

    from .kernels.read import shoe_counts

    by_code = np.zeros(2 * CODE_COUNT, np.int32)
    for event, code in CODE.items():
        by_code[code] = tags[game.value(event.card) - 1] if isinstance(event, Dealt) else 0
    played = played_before(encoded)
    earlier, data = count_rounds(played), np.frombuffer(played + encoded.content, np.uint8)
    running, gone = shoe_counts(by_code, data, earlier + len(encoded.rounds))[:, earlier:]
    counts = np.floor(running * CARD_COUNT / (TENTHS * np.maximum(1, size_of(game) - gone)))
    most_gone = cut_of(game) - 1
    fewest_left = size_of(game) - most_gone
    most = 1 + max(map(abs, tags)) * most_gone * CARD_COUNT // (TENTHS * fewest_left)
    return (counts.clip(-most, most) + most).astype(np.uint32), [*range(-most, most + 1)]


def _from_earlier_rounds(name: str, of_rounds: Any) -> Field:
    return Field(name, None, lambda *_: None, latest, int, of_rounds)


def true_count_field(game: Blackjack, count: Count) -> Field:
    """The running count of the shoe's earlier rounds, for each 52 cards left, rounded down."""
    return _from_earlier_rounds("true_count", partial(_true_counts, game, tags_of(count)))


def bet_field(game: Blackjack, count: Count, bets: Bets) -> Field:
    tags, ramp = tags_of(count), ramp_of(bets)

    def of_rounds(encoded: EncodedRounds) -> tuple[U32, list[int]]:
        import numpy as np

        numbers, counts = _true_counts(game, tags, encoded)
        steps = np.searchsorted([*ramp], counts, side="right").astype(np.uint32)
        return steps.take(numbers), [1, *ramp.values()]

    return _from_earlier_rounds("bet", of_rounds)
