"""Several reviews, ranked among those that were played under the same conditions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import frozen

from twentyone.engine import BaseGame
from twentyone.engine.query import Count, IndexSets
from twentyone.engine.rules import current_rules
from twentyone.engine.text import Tabular, one_type_a_column
from twentyone.engine.workers import Progress

from ..log import LogSource, open_logs
from ..reading.log_file import Rounds
from .reviews import Review, review


def ranked(reviews: Iterable[Review]) -> Iterator[tuple[int, Review]]:
    """Each review after its rank. Equal costs share a rank, with more decisions first.

    Games without a decision share the last rank.
    """
    in_order = sorted(reviews, key=lambda r: (not r.choices, r.cost_per_round, -r.choices))
    ranks: dict[object, int] = {}
    for place, each in enumerate(in_order, 1):
        yield ranks.setdefault(each.cost_per_round if each.choices else None, place), each


def _row(group: int, rank: int, review: Review) -> dict[str, Any]:
    row: dict[str, Any] = {"group": group, "rank": rank, "log": str(review.log)}
    for key in ("name", "dealer", "hints", "rounds", "choices"):
        row[key] = getattr(review, key)
    for key in ("cost_per_decision", "expected", "luck", "cost"):
        row[key] = float(getattr(review, key))
    row["result"] = review.result if isinstance(review.result, int) else float(review.result)
    row |= {"seat": review.seat + 1, "seats": " ".join(map(str, review.seats))}
    return row | {"grade": review.grade, "cost_per_round": float(review.cost_per_round)}


@frozen
class Ranking(Tabular):
    """Each group has the same rules, opponents and indices, and hints for all or for none."""

    groups: tuple[tuple[Review, ...], ...]
    """Within a group, the lowest cost per round comes first."""

    def rows(self) -> list[dict[str, Any]]:
        """One row for each review."""
        groups = enumerate(self.groups, 1)
        rows = [_row(number, *each) for number, group in groups for each in ranked(group)]
        return one_type_a_column(rows)

    def _caption(self) -> str:
        return "Ranked by cost per round, within each group of like games"


@current_rules()
def rank(
    *logs: LogSource,
    rounds: Rounds = None,
    indices: IndexSets = None,
    count: Count = None,
    game: type[BaseGame] | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """A review of each person in these logs, or in the logs of these folders."""
    groups: dict[object, list[Review]] = defaultdict(list)
    for log in open_logs(logs, game):
        match = log.match
        others = match.with_policy(match.reviewed_seat, None).policies
        for seat in match.view.people:
            counter = progress if seat == match.reviewed_seat else None
            found = review(log, rounds, seat=seat, indices=indices, count=count, progress=counter)
            groups[log.game, others, found.hints, found.indices].append(found)
    return Ranking(tuple(tuple(each for _, each in ranked(group)) for group in groups.values()))
