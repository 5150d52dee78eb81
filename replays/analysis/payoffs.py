"""Statistics from the payoffs that end a log's rounds, with or without the code of its game."""

import warnings

from attrs import frozen

from twentyone.engine import Cell, Table
from twentyone.engine.rules import Payoffs, Scoring, label, seat_words
from twentyone.engine.workers import Progress, Workers

from ..format.header import policies_in
from ..reading.log_file import LogFile, Rounds


@frozen
class UnknownScoring(Scoring):
    """Without the game, nothing says which payoffs are wins."""

    def outcome(self, payoffs: Payoffs, seat: int = 0) -> None:
        return None

    @property
    def has_outcomes(self) -> bool:
        return False


@frozen(kw_only=True)
class CellWithoutGame(Cell):
    """A cell whose wins, ties and losses are unknown, and so are `None`."""

    wins = ties = losses = win = tie = loss = None  # type: ignore[assignment]
    win_interval = tie_interval = loss_interval = None  # type: ignore[assignment]


def table_without_game(
    log: LogFile, rounds: Rounds, workers: Workers, progress: Progress | None
) -> Table[Cell]:
    """Each seat's mean payoff, from a log whose game is neither installed nor given."""
    header, payoffs = log.header, log.count_payoffs(rounds, workers, progress)
    warnings.warn(
        f"{header.game!r:.60} is not installed, so these are only the payoffs that its log holds."
        " --game FILE.py:NAME would add wins and losses, the seats' names, any exact values, and"
        " --by and --where",
        stacklevel=2,
    )
    policies = tuple(map(label, policies_in(header)))
    scoring = UnknownScoring(tuple(map(seat_words, range(len(policies)))), "scores")
    cell = CellWithoutGame(policies=policies, name=header.name, scoring=scoring, payoffs=payoffs)
    return Table(
        game=header.game,
        title=header.game,
        rules=header.rules,
        swept=None,
        shape="seats",
        scoring=scoring,
        cells=(cell,) if payoffs else (),
        complete=log.complete,
    )
