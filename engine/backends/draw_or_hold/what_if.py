"""The other matches that a log's draws decide: those in which a seat would have stopped sooner."""

from typing import Any

from attrs import evolve

from ...errors import UsageError
from ...numbering import Numbering
from ...play import Match
from ...rules import DEALER, OPTIMAL, PLAYER, Chart, configure, label, settings_of
from .solver.best_play import moves_of
from .state_graph import graph_of


def _player_draws_again(match: Match) -> bool:
    """Whether the player can draw again after choosing to hold, or after a dealer's choice."""
    nodes, choices = (graph := graph_of(match.game)).nodes, graph.choices
    edges = [nodes[number].hold for number in choices[PLAYER]]
    edges += [edge for number in choices[DEALER] for edge in nodes[number].edges]
    later = Numbering[int]()
    later.add(edge.target for edge in edges if edge and edge.target >= 0)
    for number in later.in_order:
        later.add(edge.target for edge in nodes[number].edges if edge.target >= 0)
    return any(nodes[number].seat == PLAYER and nodes[number].draws for number in later)


def _with_fixed_optimal(match: Match) -> Match:
    """Fixes `optimal` as a chart, since the log holds its reply to the recorded dealer alone."""
    if match.player != OPTIMAL:
        return match
    moves = bytes(
        moves_of(match)[PLAYER][number] for number in graph_of(match.game).choices[PLAYER]
    )
    return match.with_policy(PLAYER, Chart(f"optimal against {match.dealer}", moves.decode()))


def earlier_stops(match: Match) -> list[list[Match]]:
    """The recorded match and those that stop sooner, grouped by their game."""
    game: Any = match.game
    if _player_draws_again(match):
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
        return [[evolve(match, backend=evolve(match.backend, game=variant))] for variant in games]
    if not isinstance(match.dealer, int):
        if match.dealer is None:
            raise UsageError(
                f"{game.name} has no dealer or bound for a what-if to lower; use sweep"
            )
        raise UsageError(
            f"a what-if lowers the dealer's threshold, but the log has the dealer"
            f" {label(match.dealer)}; record with a threshold, such as --dealer 21"
        )
    fixed = _with_fixed_optimal(match)
    return [
        [fixed.with_policy(DEALER, lower) for lower in game.thresholds if lower <= match.dealer]
    ]
