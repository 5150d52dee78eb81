"""Several reviews, ranked among those that were played under the same conditions."""

from collections import defaultdict
from typing import Any

from attrs import frozen

from twentyone.engine.basics.display import Tabular, one_type_a_column
from twentyone.engine.games.game import BaseGame
from twentyone.engine.runs.workers import Progress

from ..log import LogSource, file_of, open_logs
from ..reading.log_file import Rounds
from .folding import check_same_rules
from .reviews import Review, review


@frozen
class Ranking(Tabular):
    """Each group has one set of rules, one dealer, and hints for all or for none."""

    groups: tuple[tuple[Review, ...], ...]
    """Within a group, the lowest cost per decision comes first."""

    def rows(self) -> list[dict[str, Any]]:
        """One row a log."""
        return one_type_a_column(
            [
                {"group": number, "rank": rank, "log": str(each.log)}
                | {
                    key: getattr(each, key)
                    for key in ("name", "dealer", "hints", "rounds", "choices")
                }
                | {
                    key: float(getattr(each, key))
                    for key in ("cost_per_decision", "expected", "luck", "cost")
                }
                | {
                    "result": each.result if isinstance(each.result, int) else float(each.result),
                    "grade": each.grade,
                }
                for number, group in enumerate(self.groups, 1)
                for rank, each in enumerate(group, 1)
            ]
        )

    def _caption(self) -> str:
        return "Ranked by cost per decision, within each group of like games"


def rank(
    *logs: LogSource,
    rounds: Rounds = None,
    game: type[BaseGame] | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """A review of each of these logs, or of each log in these folders."""
    opened = open_logs(logs, game)
    check_same_rules([file_of(log) for log in opened])
    groups: dict[object, list[Review]] = defaultdict(list)
    for log in opened:
        conditions = log.game, log.header.dealer, log.header.hints
        groups[conditions].append(review(log, rounds, progress=progress))
    return Ranking(
        tuple(
            tuple(sorted(group, key=lambda each: (not each.choices, each.cost_per_decision)))
            for group in groups.values()
        )
    )
