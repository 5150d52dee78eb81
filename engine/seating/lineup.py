"""Which matches a sweep or a solve covers."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Any

from twentyone.events import Seat

from ..basics import MAX_CELLS, LimitError, UsageError
from ..matches import Match
from ..questions import Count, IndexSets
from ..rules import BaseGame, Dealer, Player, Policy, configure, fixed_rules, label, swept_values
from .engines import backend_of, by_seat, check_count_has_use, match_for

Games = BaseGame | type[BaseGame] | Iterable[BaseGame]
"""A game; its class, for every value of its swept setting; or games that differ only in that."""
Policies = Policy | Iterable[Policy] | None
"""One policy or several. `None` is every threshold."""


def _variants(games: Games) -> list[BaseGame]:
    if isinstance(games, BaseGame):
        return [games]
    if isinstance(games, type):
        if not games.swept:
            return [configure(games, {})]
        return [configure(games, {games.swept: value}) for value in swept_values(games)]
    variants = list(dict.fromkeys(games))
    if not variants or not all(isinstance(game, BaseGame) for game in variants):
        raise UsageError(f"expected one or more games, such as Dice(), not {games!r}")
    if any(fixed_rules(game) != fixed_rules(variants[0]) for game in variants):
        raise UsageError("the games of one table may differ only in their swept setting")
    return variants


def _rules(
    game: BaseGame, seat: int, policies: Policies, solving: bool, has_rivals: bool
) -> list[Any]:
    """Each different policy. One that has a name keeps it, since it may depend on its opponent."""
    chosen: Any = policies
    backend = backend_of(game)
    name = (*backend.seat_names, Seat.DEALER)[seat]
    if policies is None:
        chosen = backend.usual_policies(seat, solving, has_rivals)
    elif isinstance(policies, str) or not isinstance(policies, Iterable):
        chosen = [policies]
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
) -> list[list[Match]]:
    """For each variant of the game, a match for each way to fill its seats with these policies."""
    lineup: list[list[Match]] = []
    check_count_has_use(indices, count)
    variants = _variants(games)
    given = by_seat(variants[0], player, dealer, seats)
    for game in variants:
        rules: list[list[Any]] = []
        for seat, policies in enumerate(given):
            rules.append(_rules(game, seat, policies, solving, prod(map(len, rules)) > 1))
        if sum(map(len, lineup)) + prod(map(len, rules)) > MAX_CELLS:
            raise LimitError(f"a table may have {MAX_CELLS:,} cells; give fewer policies")
        matches = (match_for(game, seats=each, solving=solving) for each in product(*rules))
        lineup.append([match.with_indices(indices, count) for match in matches])
    return lineup
