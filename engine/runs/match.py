"""A game with its seats filled: what every run starts from."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from twentyone.events import Event, Seat

from ..basics.errors import UsageError
from ..basics.limits import MAX_POSITIONS
from ..compiler.graph import StateGraph, check_compilable, graph_of
from ..compiler.moves import HOLD, Moves, open_moves, stored_policy
from ..games.game import AnyGame, Game, Move
from ..games.policies import (
    HUMAN,
    OPTIMAL,
    Dealer,
    Player,
    Policy,
    StoredPolicy,
    check_name,
    label,
    simple_move,
)
from ..games.referee import Referee, referee_of
from ..plain.draws import SeedDraws
from ..plain.recorded import RecordedRound
from ..plain.rounds import Round, whole_round
from ..solver.best_play import BestPlay
from ..solver.odds import weigher_of
from ..statistics.cells import Matchup, Odds, odds_from_weights


def check_is_game(game: object) -> None:
    if not isinstance(game, Game):
        raise UsageError(f"expected a game with its settings, such as Dice(), not {game!r}")


@frozen
class Match:
    """Everything that decides a round, but for the seed and a human's moves."""

    game: AnyGame
    player: StoredPolicy | None
    dealer: StoredPolicy | None
    name: str | None = None

    @classmethod
    def of(
        cls,
        game: AnyGame,
        player: Player | Policy | None = None,
        dealer: Dealer | Policy | None = None,
        *,
        live: bool = False,
    ) -> "Match":
        """The checked match. Only a live one may seat a human."""
        check_is_game(game)
        check_compilable(game)
        player = player if isinstance(player, Player) else Player(player)
        dealer = dealer if isinstance(dealer, Dealer) else Dealer(dealer)
        if player.policy == HUMAN and not live:
            raise UsageError("a human cannot be simulated; use play, or give the player a policy")
        name = None if player.name is None else check_name("a player's name", player.name)
        return cls(game, stored_policy(game, player), stored_policy(game, dealer), name)

    @cached_property
    def referee(self) -> Referee:
        return referee_of(self.game)

    @cached_property
    def graph(self) -> StateGraph:
        return graph_of(self.game)

    @property
    def policies(self) -> Mapping[Seat, StoredPolicy | None]:
        return {Seat.PLAYER: self.player, Seat.DEALER: self.dealer}

    @property
    def matchup(self) -> Matchup:
        """This match's place in a table."""
        bound = getattr(self.game, self.game.swept) if self.game.swept else None
        return Matchup(label(self.player), label(self.dealer), self.name, bound)

    @cached_property
    def moves(self) -> Mapping[Seat, Moves]:
        """Each seat's policy on the graph. Only a human's choices stay open."""
        moves = {
            seat: open_moves(self.graph, seat, policy) for seat, policy in self.policies.items()
        }
        if optimal := [seat for seat, policy in self.policies.items() if policy == OPTIMAL]:
            best = BestPlay(self.graph, moves)
            return moves | {seat: best.moves(seat) for seat in optimal}
        return moves

    def choice(self, state: Any, seat: Seat) -> Move | None:
        """What the seat's policy does when both moves are legal; `None` asks the human."""
        policy = self.policies[seat]
        if policy == HUMAN:
            return None
        if move := simple_move(self.referee, state, self.referee.total(state, seat), policy):
            return move
        return Move.HOLD if self.moves[seat][self.graph.numbers[state]] == HOLD else Move.DRAW

    def round_from_seed(self, seed: int, number: int) -> Round:
        """The round of that number, between computers."""
        draws = SeedDraws(self.referee.source, seed, number)
        return whole_round(self.referee, number, draws, self.choice)

    def recorded(self, events: Sequence[Event]) -> RecordedRound:
        """One round's events, ready to be played again."""
        return RecordedRound(self.referee, events, self.choice)

    def odds(self, limit: int = MAX_POSITIONS) -> Odds:
        """The exact chance of each outcome and total, between computers."""
        weights, scale = weigher_of(self.graph).weigh(self.moves, limit)
        endings = [(self.graph.endings[number], weight) for number, weight in weights.items()]
        return odds_from_weights(self.matchup, endings, scale, self.game.seats)

    def best_play(self) -> BestPlay:
        """The player's best play against this dealer."""
        free = open_moves(self.graph, Seat.PLAYER, HUMAN)
        return BestPlay(self.graph, {**self.moves, Seat.PLAYER: free})
