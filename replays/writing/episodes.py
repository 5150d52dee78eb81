"""An agent's episodes, recorded as a live game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from twentyone.engine import Action, BaseGame, Dealer, Policy
from twentyone.engine.agents import match_for_agent
from twentyone.engine.play import Recording, choose_seed
from twentyone.engine.rules import AnyMove
from twentyone.engine.run import Seats

from ..disk.paths import PathLike
from .live import play

if TYPE_CHECKING:
    from twentyone.engine.agents import Environment


@contextmanager
def record_episodes(
    path: PathLike,
    game: BaseGame,
    *,
    name: str | None = "agent",
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    seed: int | None = None,
    force: bool = False,
    flat: bool = False,
) -> Iterator["Environment"]:
    """An `environment` whose finished episodes go to a log. Leaving the block ends the log."""
    match = match_for_agent(game, dealer, seats)

    from twentyone.engine.agents import Environment

    def next_of(moves: list[AnyMove]) -> AnyMove:
        """The agent's next move. It is never asked about an offer, but its move may take one up."""
        legal = live.legal_moves()
        is_offer = any(move is Action.DECLINE for move in legal)
        return Action.DECLINE if is_offer and not (moves and moves[0] in legal) else moves.pop(0)

    def keep(moves: list[AnyMove]) -> None:
        live.play_round(lambda _: next_of(moves))

    def finish(moves: list[AnyMove]) -> list[AnyMove]:
        added: list[AnyMove] = []

        def choose(_: object) -> AnyMove:
            if moves:
                return next_of(moves)
            added.append(live.rounds.stand_in_move())
            return added[-1]

        live.play_round(choose)
        return added

    seed = choose_seed(seed)
    with play(path, game, name=name, dealer=dealer, seats=seats, seed=seed, force=force) as live:
        live.syncs_each_round = False
        yield Environment(match, Recording(seed, keep, finish), flat=flat)
