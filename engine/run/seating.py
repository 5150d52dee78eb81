"""From a game and its policies to a `Match`, or to all the matches of a sweep."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from typing import Any

from twentyone.events import Seat

from ..backends.any_rules import RulesBackend
from ..backends.blackjack import BlackjackBackend
from ..backends.draw_or_hold import DrawOrHoldBackend
from ..errors import LimitError, UsageError
from ..games import Blackjack
from ..inputs import is_hashable, readable_again
from ..limits import MAX_CELLS
from ..play import Backend, Match
from ..query import Count, IndexSets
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
    configure,
    fixed_rules,
    label,
    named,
    seat_words,
    swept_values,
)
from ..text import plural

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


Games = BaseGame | type[BaseGame] | Iterable[BaseGame]
"""A game; its class, for every value of its swept setting; or a list of games of one class."""
Policies = Policy | Iterable[Policy] | Mapping[str, Policy] | None
"""One policy or several. A mapping names its functions, and `None` is every threshold."""
Lineup = list[list[Match]]
"""For each of some games, a match for each way to fill its seats."""


def _variants(games: Games) -> list[BaseGame]:
    if isinstance(games, BaseGame):
        return [games]
    if isinstance(games, type):
        if not games.swept:
            return [configure(games, {})]
        return [configure(games, {games.swept: value}) for value in swept_values(games)]
    variants = list(games)
    if not variants or not all(isinstance(game, BaseGame) for game in variants):
        raise UsageError(f"expected one or more games, such as Dice(), not {games!r}")
    if len({*map(type, variants)}) > 1:
        raise UsageError("the games of one table may differ only in their settings")
    return variants


def _rules(
    game: BaseGame, seat: int, policies: Policies, solving: bool, has_rivals: bool
) -> list[Any]:
    """A seat's distinct policies. A name stays as it is, since it may depend on the opponent."""
    chosen: Any = policies
    backend = backend_of(game)
    name = (*backend.seat_names, Seat.DEALER)[seat]
    if policies is None:
        chosen = backend.usual_policies(seat, solving, has_rivals)
    elif isinstance(policies, str) or not isinstance(policies, Iterable):
        chosen = [policies]
    elif isinstance(policies, Mapping):
        chosen = [named(each, key) if callable(each) else each for key, each in policies.items()]
    rules = {}
    for given in {id(each): each for each in chosen}.values():
        policy = given.policy if isinstance(given, Player | Dealer) else given
        stored = match_for(game, seats=[*[None] * seat, policy], solving=solving).policies[seat]
        rules[stored] = given if isinstance(given, str) else stored
    if not rules:
        raise UsageError(f"the list of {name} policies is empty; give at least one")
    if len({label(rule) for rule in rules}) < len(rules):
        raise UsageError(f"two different {name} policies have the same name; rename one")
    return list(rules.values())


def line_up(
    games: Games,
    player: Policies = None,
    dealer: Policies = None,
    seats: Iterable[Policies] | None = None,
    *,
    solving: bool = False,
    indices: IndexSets = None,
    count: Count = None,
) -> Lineup:
    """For each variant of the game, a match for each way to fill its seats with these policies."""
    lineup: Lineup = []
    check_count_has_use(indices, count)
    if not is_hashable((variants := _variants(games))[0]):
        match_for(variants[0])  # this names the setting that is at fault
    variants = [*dict.fromkeys(variants)]
    player, dealer, seats = map(readable_again, (player, dealer, seats))
    seats = [*map(readable_again, seats)] if isinstance(seats, list | tuple) else seats

    def choices(game: BaseGame) -> list[list[Any]]:
        rules: list[list[Any]] = []
        for seat, policies in enumerate(by_seat(game, player, dealer, seats)):
            rules.append(_rules(game, seat, policies, solving, prod(map(len, rules)) > 1))
        return rules

    # The first and the last game tell at once whether a long list is far too long.
    ends = {game: choices(game) for game in dict.fromkeys([variants[0], variants[-1]])}
    fewest = len(variants) * min(prod(map(len, rules)) for rules in ends.values())
    for game in variants:
        rules = ends.get(game) or choices(game)
        if max(fewest, sum(map(len, lineup)) + prod(map(len, rules))) > MAX_CELLS:
            raise LimitError(
                f"a table may have {MAX_CELLS:,} cells; give fewer policies or settings"
            )
        matches = (match_for(game, seats=each, solving=solving) for each in product(*rules))
        lineup.append([match.with_indices(indices, count) for match in matches])
    return lineup


def by_table(lineup: Lineup) -> list[Lineup]:
    """The line-up in parts that each make a table. Its games differ only in their swept setting."""
    parts: dict[str, Lineup] = defaultdict(list)
    for matches in lineup:
        parts[repr(fixed_rules(matches[0].game))].append(matches)
    return [*parts.values()]
