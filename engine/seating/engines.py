"""From a game of any kind to its `Match`, and to the questions that can be put to it."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from ..basics import MAX_BET, UsageError, plural, whole
from ..blackjack import BLACKJACK_ENGINE
from ..games import Blackjack
from ..graph import GENERAL_ENGINE, GRAPH_ENGINE
from ..matches import Counting, Engine, Match
from ..questions import Bets, By, Count, Field, Question, Where, question_about, ramp_of
from ..rules import (
    HUMAN,
    PLAYER,
    SEAT_NAMES,
    BaseGame,
    Dealer,
    Game,
    IndexSets,
    Indices,
    Player,
    Policy,
    Rules,
    check_name,
    has_decisions,
    seat_words,
)

ENGINES: dict[type, Engine] = {
    Game: GRAPH_ENGINE,
    Rules: GENERAL_ENGINE,
    Blackjack: BLACKJACK_ENGINE,
}

Seats = Iterable[Policy | None] | None
"""A policy for each seat, from the first on. `None` or a seat that is left out gets the default."""


def engine_of(game: object) -> Engine:
    for base, engine in ENGINES.items():
        if isinstance(game, base):
            return engine
    raise UsageError(f"expected a game with its settings, such as Dice(), not {game!r}")


def has_shoe(kind: type[BaseGame]) -> bool:
    return any(engine.has_shoe and issubclass(kind, base) for base, engine in ENGINES.items())


def by_seat(game: BaseGame, player: Any, dealer: Any, seats: Any) -> list[Any]:
    """What is given for each seat. `player` and `dealer` are other names for the first two."""
    if isinstance(seats, str) or not isinstance(seats, Iterable | None):
        raise UsageError(f"seats takes a list with a policy for each seat, not {seats!r:.60}")
    count, given = engine_of(game).seat_count(game), [*(seats or ())]
    given += [None] * (max(count, len(SEAT_NAMES)) - len(given))
    for seat, policy in enumerate((player, dealer)):
        if policy is not None and given[seat] is not None:
            raise UsageError(
                f"{seat_words(seat)} is also the {SEAT_NAMES[seat]}; give its policy once"
            )
        if policy is not None:
            given[seat] = policy
    if any(policy is not None for policy in given[count:]):
        raise UsageError(f"{game.name} has only {plural(count, 'seat')} here; give fewer policies")
    return given[:count]


def match_for(
    game: BaseGame,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    *,
    live: bool = False,
    solving: bool = False,
    recorded: bool = False,
) -> Match:
    """The checked match. Only a live one may seat a human, and a recorded one comes from a log."""
    engine = engine_of(game)
    if not recorded:
        engine.check_for_new_rounds(game)
    player = player if isinstance(player, Player) else Player(player)
    dealer = dealer if isinstance(dealer, Dealer) else Dealer(dealer)
    given = by_seat(game, player.policy, dealer.policy, seats)
    if player.name is not None:
        check_name("a player's name", player.name)
    if given[PLAYER] != HUMAN or live:
        policies = engine.stored_policies(game, given, solving)
        if HUMAN not in policies or live:
            return Match(game, policies, player.name, engine)
    raise UsageError("a human cannot be simulated; use play, or give the player a policy")


def live_match(
    game: BaseGame, name: str | None, dealer: Dealer | Policy | None, seats: Seats
) -> Match:
    """A match in which a person has the first seat, unless `seats` says otherwise."""
    given = by_seat(game, None, None, seats)
    if given[PLAYER] is None and has_decisions(game):
        given[PLAYER] = HUMAN
    match = match_for(game, Player(None, name), dealer, given, live=True)
    if has_decisions(game) and HUMAN not in match.policies:
        raise UsageError("no seat is left for a person; make one human, or use simulate")
    return match


def counting_of(game: BaseGame) -> Counting:
    if counting := engine_of(game).counting:
        return counting
    raise UsageError(
        f"{game.name} starts each round afresh, so there are no cards to count or bet on"
    )


def with_indices(match: Match, indices: IndexSets, count: Count = None) -> Match:
    """The match with a player who goes by these indices, if any are given."""
    if indices is None:
        return match
    counted = count if isinstance(indices, Indices) else match.counting_by(count)
    return evolve(match, indices=counting_of(match.game).indices(match, indices, counted))


def check_count_has_use(indices: IndexSets, count: Count) -> None:
    """For a command in which nothing else goes by the count."""
    if count is not None and indices is None:
        raise UsageError("nothing here goes by the count; give --indices too, or leave --count out")


def question_for(
    game: BaseGame,
    by: By | Field = None,
    where: Where = None,
    count: Count = None,
    bets: Bets = None,
    spread: int | None = None,
) -> Question:
    """The checked question."""
    if all(part is None for part in (by, where, count, bets, spread)):
        return Question()
    if any(part is not None for part in (count, bets, spread)):
        counting_of(game)
    question = question_about(engine_of(game).fields(game, count), by, where)
    if bets is None and spread is None:
        return question
    if bets is not None and spread is not None:
        raise UsageError("--bets gives a ramp and --bet-spread finds one; give only one of them")
    ramp = None if bets is None else ramp_of(bets)
    spread = None if spread is None else whole("the bet spread", spread, 1, MAX_BET)
    bet = counting_of(game).bet_field(game, count, ramp)
    return evolve(question, bet=bet, ramp=ramp, spread=spread)
