"""From a game of any kind to its `Match`, and to the questions that can be put to it."""

from attrs import evolve

from ..basics import UsageError
from ..blackjack import BLACKJACK_ENGINE
from ..games import Blackjack
from ..graph import GRAPH_ENGINE
from ..matches import Engine, Match
from ..questions import Bets, By, Count, Field, Question, Where, question_about
from ..rules import HUMAN, BaseGame, Dealer, Game, Player, Policy, check_name

ENGINES: dict[type, Engine] = {Game: GRAPH_ENGINE, Blackjack: BLACKJACK_ENGINE}


def engine_of(game: object) -> Engine:
    for base, engine in ENGINES.items():
        if isinstance(game, base):
            return engine
    raise UsageError(f"expected a game with its settings, such as Dice(), not {game!r}")


def has_shoe(kind: type[BaseGame]) -> bool:
    return any(engine.has_shoe and issubclass(kind, base) for base, engine in ENGINES.items())


def match_for(
    game: BaseGame,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    *,
    live: bool = False,
    solving: bool = False,
) -> Match:
    """The checked match. Only a live one may seat a human."""
    engine = engine_of(game)
    player = player if isinstance(player, Player) else Player(player)
    dealer = dealer if isinstance(dealer, Dealer) else Dealer(dealer)
    if player.policy == HUMAN and not live:
        raise UsageError("a human cannot be simulated; use play, or give the player a policy")
    if player.name is not None:
        check_name("a player's name", player.name)
    policies = engine.stored_policies(game, (player.policy, dealer.policy), solving)
    return Match(game, policies, player.name, engine)


def question_for(
    game: BaseGame,
    by: By | Field = None,
    where: Where = None,
    count: Count = None,
    bets: Bets = None,
) -> Question:
    """The checked question."""
    if all(part is None for part in (by, where, count, bets)):
        return Question()
    engine = engine_of(game)
    if (count, bets) != (None, None) and not engine.bet_field:
        raise UsageError(
            f"{game.name} starts each round afresh, so there are no cards to count or bet on"
        )
    question = question_about(engine.fields(game, count), by, where)
    if bets is None or not engine.bet_field:
        return question
    return evolve(question, bet=engine.bet_field(game, count, bets))
