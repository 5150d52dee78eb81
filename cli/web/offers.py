"""The games that the start page offers."""

from attrs import frozen

from twentyone.engine import BaseGame, Blackjack, Dice, Policy, Solitaire, UsageError
from twentyone.engine.rules import HUMAN, words_of
from twentyone.engine.seating import match_for
from twentyone.events import Seat

from ..views.moves import rules_in_words


@frozen
class Offer:
    title: str
    about: str
    game: BaseGame
    dealer: Policy | None

    @property
    def aims_at_21(self) -> bool:
        """This is known only of the games that come with the table."""
        return type(self.game) in (Dice, Solitaire, Blackjack)


def _offer(title: str, about: str, game: BaseGame, dealer: Policy | None) -> Offer:
    """It is refused now if it could not be played."""
    player = HUMAN if Seat.PLAYER in game.default_policies else None
    match = match_for(game, player, dealer, live=True)
    return Offer(title, about or rules_in_words(match), game, dealer)


def offers_for(game: BaseGame | None, dealer: Policy | None) -> dict[str, Offer]:
    """The teacher's game alone, or else the usual ones. The keys are those of the form."""
    if game:
        return {game.name: _offer(words_of(game, game.in_words), "", game, dealer)}
    try:
        return {
            "dice": _offer(
                "Dice duel", "One die. Get nearer to 21 than the dealer.", Dice(), dealer
            ),
            "two-dice": _offer("Two dice", "The same duel, in bigger steps.", Dice(2), dealer),
            "solitaire": _offer("Solitaire", "Pure luck: land on 17 to 21.", Solitaire(17), None),
            "blackjack": _offer(
                "Blackjack", "The casino's game, from six decks.", Blackjack(), dealer
            ),
        }
    except UsageError as error:
        raise UsageError(
            f"that dealer does not suit every game, so fix one with --game: {error}"
        ) from error
