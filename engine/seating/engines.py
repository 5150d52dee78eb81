"""From a game of any kind to its back end, and to a `Match` with its seats filled."""

from collections.abc import Iterable
from typing import Any

from twentyone.events import Seat

from ..basics import UsageError, plural
from ..blackjack import BlackjackBackend
from ..games import Blackjack
from ..graph import DrawOrHoldBackend, RulesBackend
from ..matches import Backend, Match
from ..questions import Count, IndexSets
from ..rules import (
    DEALER,
    HUMAN,
    PLAYER,
    SEAT_NAMES,
    BaseGame,
    Dealer,
    Game,
    Player,
    Policy,
    Rules,
    check_name,
    seat_words,
)

BACKENDS: dict[type, type[Backend]] = {
    Game: DrawOrHoldBackend,
    Rules: RulesBackend,
    Blackjack: BlackjackBackend,
}

Seats = Iterable[Policy | None] | None
"""A policy for each seat, from the first on. `None` or a seat that is left out gets the default."""


def backend_of(game: object) -> Backend:
    for base, backend in BACKENDS.items():
        if isinstance(game, base):
            return backend(game)
    raise UsageError(f"expected a game with its settings, such as Dice(), not {game!r}")


def _dealers_seat(backend: Backend) -> int:
    if Seat.DEALER in backend.seat_names:
        return backend.seat_names.index(Seat.DEALER)
    if backend.seat_count > len(SEAT_NAMES):
        raise UsageError(
            f"none of the {backend.seat_count} seats of {backend.game.name} is named dealer; give"
            " each seat's policy with --seat, or name one in the game's seat_names"
        )
    return DEALER


def by_seat(game: BaseGame, player: Any, dealer: Any, seats: Any) -> list[Any]:
    """Each seat's policy. `player` is the first seat, and `dealer` is so named or the second."""
    if isinstance(seats, str) or not isinstance(seats, Iterable | None):
        raise UsageError(f"seats takes a list with a policy for each seat, not {seats!r:.60}")
    backend, given = backend_of(game), [*(seats or ())]
    given += [None] * (max(count := backend.seat_count, len(SEAT_NAMES)) - len(given))
    for name, policy in zip(SEAT_NAMES, (player, dealer), strict=True):
        if policy is not None:
            seat = PLAYER if name == Seat.PLAYER else _dealers_seat(backend)
            if given[seat] is not None:
                raise UsageError(f"{seat_words(seat)} is also the {name}; give its policy once")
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
    backend = backend_of(game)
    if not recorded:
        backend.check_for_new_rounds()
    player = player if isinstance(player, Player) else Player(player)
    dealer = dealer if isinstance(dealer, Dealer) else Dealer(dealer)
    given = by_seat(game, player.policy, dealer.policy, seats)
    if player.name is not None:
        check_name("a player's name", player.name)
    if given[PLAYER] != HUMAN or live:
        policies = backend.stored_policies(given, solving)
        if HUMAN not in policies or live:
            return Match(backend, policies, player.name)
    raise UsageError("a human cannot be simulated; use play, or give the player a policy")


def live_match(
    game: BaseGame, name: str | None, dealer: Dealer | Policy | None, seats: Seats
) -> Match:
    """A match in which a person has the first seat, unless `seats` says otherwise."""
    given = by_seat(game, None, None, seats)
    if given[PLAYER] is None and backend_of(game).has_decisions:
        given[PLAYER] = HUMAN
    match = match_for(game, Player(None, name), dealer, given, live=True)
    if backend_of(game).has_decisions and HUMAN not in match.policies:
        raise UsageError("no seat is left for a person; make one human, or use simulate")
    return match


def check_count_has_use(indices: IndexSets, count: Count) -> None:
    """For a command in which nothing else goes by the count."""
    if count is not None and indices is None:
        raise UsageError("nothing here goes by the count; give --indices too, or leave --count out")
