"""Which matches a log's draws decide, besides its own."""

from typing import Any

from attrs import evolve

from twentyone.engine import Chart, UsageError
from twentyone.engine.graph import GraphMatch
from twentyone.engine.rules import OPTIMAL, configure, label, settings_of
from twentyone.events import Seat

from ..reading.log_file import LogFile


def _player_returns(match: GraphMatch) -> bool:
    """Whether the player can draw again after choosing to hold, or after a dealer's choice."""
    nodes, choices = match.graph.nodes, match.graph.choices
    edges = [nodes[number].hold for number in choices[Seat.PLAYER]]
    edges += [edge for number in choices[Seat.DEALER] for edge in nodes[number].edges]
    seen: set[int] = set()
    for edge in edges:  # the list grows meanwhile
        if edge and edge.target >= 0 and edge.target not in seen:
            seen.add(edge.target)
            edges += nodes[edge.target].edges
    return any(nodes[number].seat == Seat.PLAYER and nodes[number].draws for number in seen)


def _as_recorded(match: GraphMatch) -> GraphMatch:
    """`optimal` would answer each earlier stop anew, but the log holds its reply to just one."""
    if match.player != OPTIMAL:
        return match
    moves = bytes(match.moves[Seat.PLAYER][number] for number in match.graph.choices[Seat.PLAYER])
    return evolve(match, player=Chart(f"optimal against {match.dealer}", moves.decode()))


def earlier_stops(log: LogFile) -> list[list[GraphMatch]]:
    """The recorded match and those that stop sooner, grouped by their game."""
    if not isinstance(match := log.match, GraphMatch):
        raise UsageError(
            f"{match.game.name} is dealt from a shoe, where one card fewer changes every later"
            " round, so there is no what-if; use sweep instead"
        )
    game: Any = match.game
    if _player_returns(match):
        raise UsageError(
            f"in {game.name} the player can draw after a stop, so recorded moves decide no"
            " what-if; use sweep instead"
        )
    if game.swept:
        bounds = [bound for bound in game.thresholds if bound <= getattr(game, game.swept)]
        games: list[Any] = [
            configure(type(game), settings_of(game) | {game.swept: b}) for b in bounds
        ]
        if game.default_policies or any(variant.source != game.source for variant in games):
            raise UsageError(
                f"in {game.name} the {game.swept} is not the only thing that stops a round, or it"
                " changes what is drawn, so there is no what-if; use sweep instead"
            )
        return [[evolve(match, game=variant)] for variant in games]
    if not isinstance(match.dealer, int):
        if match.dealer is None:
            raise UsageError(
                f"{game.name} has no dealer or bound for a what-if to lower; use sweep"
            )
        raise UsageError(
            f"a what-if lowers the dealer's threshold, but {log.path} has the dealer"
            f" {label(match.dealer)};"
            " record with a threshold, such as --dealer 21"
        )
    fixed = _as_recorded(match)
    return [[evolve(fixed, dealer=lower) for lower in game.thresholds if lower <= match.dealer]]
