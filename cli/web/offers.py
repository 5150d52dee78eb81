"""The games that the start page offers."""

from attrs import evolve, frozen

from twentyone.engine import BaseGame, Blackjack, Dice, Pig, Policy, Solitaire, UsageError
from twentyone.engine.play import Match
from twentyone.engine.rules import OPTIMAL, is_built_in, words_of
from twentyone.engine.run import backend_of, live_match

from ..terminal import note
from ..views.moves import rules_in_words

GAMES_OF_21 = ("dice", "solitaire", "blackjack")


@frozen
class Offer:
    title: str
    about: str
    match: Match
    dealer: Policy | None
    seats: list[Policy] | None
    count: str | None = None
    """The counting system of its drill."""

    @property
    def game(self) -> BaseGame:
        return self.match.game

    @property
    def has_count(self) -> bool:
        return self.match.backend.count_field(None) is not None

    @property
    def aims_at_21(self) -> bool:
        """Whether the start page may speak of 21, which is known only of the table's own games."""
        return is_built_in(self.game) and self.game.name in GAMES_OF_21


def _offer(
    title: str, about: str, game: BaseGame, dealer: Policy | None, seats: list[Policy] | None = None
) -> Offer:
    """The offer of one game. A game that could not be played is refused before the table opens."""
    match = live_match(game, None, dealer, seats)
    if OPTIMAL in match.matchup.policies:  # a log opens with that seat's moves
        note("Working out best play. The table opens when that is done.")
        match.codec.best_moves()
    return Offer(title, about or rules_in_words(match), match, dealer, seats)


USUAL_GAMES: dict[str, tuple[str, str, BaseGame]] = {
    "dice": ("Dice duel", "One die. Get nearer to 21 than the dealer.", Dice()),
    "two-dice": ("Two dice", "The same duel, in bigger steps.", Dice(2)),
    "solitaire": ("Solitaire", "Pure luck: land on 17 to 21.", Solitaire(17)),
    "blackjack": ("Blackjack", "The casino's game, from six decks.", Blackjack()),
    "pig": ("Pig", "Race to 100. Bank your rolls before a 1 takes them.", Pig()),
}


def offers_for(
    game: BaseGame | None, dealer: Policy | None, seats: list[Policy] | None = None
) -> dict[str, Offer]:
    """The teacher's game alone, or else the usual ones. The keys are those of the form."""
    if game:
        return {game.name: _offer(words_of(game, game.in_words), "", game, dealer, seats)}
    if seats:
        raise UsageError("--seat is for one game, so name it with --game")
    try:
        return {
            key: _offer(
                title,
                about,
                usual,
                dealer if backend_of(usual).scoring.dealer is not None else None,
            )
            for key, (title, about, usual) in USUAL_GAMES.items()
        }
    except UsageError as error:
        advice = "that dealer does not suit every game, so fix one with --game"
        raise UsageError(f"{advice}: {error}") from error


def with_counting(
    offers: dict[str, Offer], indices: str | None, count: str | None
) -> dict[str, Offer]:
    """The same offers, with these indices and this count for those whose cards can be counted."""
    if (indices, count) == (None, None):
        return offers
    counted = {}
    for key in [key for key, offer in offers.items() if offer.has_count] or offers:
        offer = offers[key]
        offer.match.backend.counter(count)  # refuses a game or a count just now
        counted[key] = evolve(offer, match=offer.match.with_indices(indices, count), count=count)
    return offers | counted
