"""From a game of any kind to its `Match`, and to the questions that can be put to it."""

from attrs import evolve

from ..basics import UsageError
from ..blackjack import ShoeMatch
from ..games import Blackjack
from ..graph import GraphMatch
from ..matches import Match
from ..questions import Bets, By, Count, Field, Question, Where, question_about
from ..rules import HUMAN, BaseGame, Dealer, Game, Player, Policy, check_name

KINDS: dict[type, type[Match]] = {Game: GraphMatch, Blackjack: ShoeMatch}


def kind_of(game: object) -> type[Match]:
    """The class of the game's matches."""
    for base, kind in KINDS.items():
        if isinstance(game, base):
            return kind
    raise UsageError(f"expected a game with its settings, such as Dice(), not {game!r}")


def match_for(
    game: BaseGame,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    *,
    live: bool = False,
    solving: bool = False,
) -> Match:
    """The checked match. Only a live one may seat a human."""
    kind = kind_of(game)
    player = player if isinstance(player, Player) else Player(player)
    dealer = dealer if isinstance(dealer, Dealer) else Dealer(dealer)
    if player.policy == HUMAN and not live:
        raise UsageError("a human cannot be simulated; use play, or give the player a policy")
    if player.name is not None:
        check_name("a player's name", player.name)
    return kind.of(game, player, dealer, solving=solving)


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
    kind = kind_of(game)
    question = question_about(kind.fields_of(game, count), by, where)
    return question if bets is None else evolve(question, bet=kind.bet_field(game, count, bets))
