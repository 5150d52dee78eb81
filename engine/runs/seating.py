"""From a game of any kind to its `Match`, and to the questions that can be put to it."""

from ..basics.errors import UsageError
from ..games.game import BaseGame, Game
from ..games.policies import HUMAN, Dealer, Player, Policy, check_name
from ..matches.graph_match import GraphMatch
from ..matches.match import Match
from ..questions.fields import Field
from ..questions.question import By, Question, Where, question_about

KINDS: dict[type, type[Match]] = {Game: GraphMatch}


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


def question_for(game: BaseGame, by: By | Field = None, where: Where = None) -> Question:
    """The checked question."""
    if by is None and where is None:
        return Question()
    return question_about(kind_of(game).fields_of(game), by, where)
