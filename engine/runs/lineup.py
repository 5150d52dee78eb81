"""Which matches a sweep or a solve covers."""

from collections.abc import Iterable

from twentyone.events import Seat

from ..basics.errors import LimitError, UsageError
from ..basics.limits import MAX_CELLS
from ..compiler.graph import check_compilable
from ..games.game import AnyGame, Game
from ..games.policies import Policy, StoredPolicy, label
from ..games.registry import configure, settings_of, swept_values
from .match import Match

Games = AnyGame | type[AnyGame] | Iterable[AnyGame]
"""A game; its class, for every value of its swept setting; or games that differ only in that."""
Policies = Policy | Iterable[Policy] | None
"""One policy or several. `None` is every threshold."""


def fixed_rules(game: AnyGame) -> dict[str, object]:
    """What games must share to stand in one table."""
    settings = {name: value for name, value in settings_of(game).items() if name != game.swept}
    return {"game": game.name, **settings}


def _variants(games: Games) -> list[AnyGame]:
    if isinstance(games, Game):
        return [games]
    if isinstance(games, type):
        if not games.swept:
            return [configure(games, {})]
        return [configure(games, {games.swept: value}) for value in swept_values(games)]
    variants = list(dict.fromkeys(games))
    if not variants or not all(isinstance(game, Game) for game in variants):
        raise UsageError(f"expected one or more games, such as Dice(), not {games!r}")
    if any(fixed_rules(game) != fixed_rules(variants[0]) for game in variants):
        raise UsageError("the games of one table may differ only in their swept setting")
    return variants


def _rules(game: AnyGame, seat: Seat, policies: Policies) -> list[StoredPolicy | None]:
    chosen: Iterable[Policy | None]
    if policies is None:
        chosen = game.thresholds if seat in game.default_policies and not game.swept else [None]
    else:
        many = isinstance(policies, Iterable) and not isinstance(policies, str)
        chosen = policies if many else [policies]  # type: ignore[assignment,list-item]
    rules = list(dict.fromkeys(Match.of(game, **{seat.value: p}).policies[seat] for p in chosen))  # type: ignore[arg-type]
    if not rules:
        raise UsageError(f"the list of {seat} policies is empty; give at least one")
    if len({label(rule) for rule in rules}) < len(rules):
        raise UsageError(f"two different {seat} policies have the same name; rename one")
    return rules


def line_up(games: Games, player: Policies, dealer: Policies) -> list[list[Match]]:
    """For each variant of the game, a match for each pair of policies."""
    lineup: list[list[Match]] = []
    for game in _variants(games):
        check_compilable(game)
        players, dealers = _rules(game, Seat.PLAYER, player), _rules(game, Seat.DEALER, dealer)
        if sum(map(len, lineup)) + len(players) * len(dealers) > MAX_CELLS:
            raise LimitError(f"a table may have {MAX_CELLS:,} cells; give fewer policies")
        lineup.append([Match(game, one, other) for one in players for other in dealers])
    return lineup
