"""Several reviews, ranked, in a terminal."""

from collections.abc import Mapping
from pathlib import Path

from twentyone.engine.play import Match
from twentyone.engine.text import plural
from twentyone.replays import Ranking, Review
from twentyone.replays.analysis.rankings import ranked

from ..terminal import paragraph, say
from .drawing import sheet_of, show_sheet
from .reviews import a_round, conditions, cost_figure, unit, whose

SHOWN_LOGS = 14
LONGEST_PATH = 26


def _short(path: Path) -> str:
    """A path that leaves room for the figures beside it."""
    return str(path) if len(str(path)) <= LONGEST_PATH else f"...{str(path)[3 - LONGEST_PATH :]}"


def _row(rank: int, review: Review) -> dict[str, str]:
    cost = cost_figure(review.cost_per_round, review.matchup.scoring)
    return {
        "Rank": str(rank) if review.choices else "",
        "Log": _short(review.log),
        "Name": whose(review),
        "Grade": review.grade or "",
        "Rounds": f"{review.rounds:,}",
        "Cost": cost if review.choices else "",
        "Luck": a_round(review.luck, review),
        "Result": a_round(review.result, review),
    }


def _winner(group: tuple[Review, ...]) -> str:
    first, *tied = (review for rank, review in ranked(group) if rank == 1)
    name = whose(first) or str(first.log)
    return f"{name} (tied with {plural(len(tied), 'other')})" if tied else name


def show_ranking(ranking: Ranking, matches: Mapping[Path, Match], *, full: bool) -> None:
    """Shows a sheet for each group. `matches` has the match of each log."""
    groups, left_out = ranking.groups, 0
    room = max(2, SHOWN_LOGS // len(groups) - 3) if len(groups) > 1 else SHOWN_LOGS
    for group in groups:
        rows = [_row(*each) for each in ranked(group)][: None if full else room]
        title = conditions(matches[group[0].log], group[0].hints, group[0].indices)
        show_sheet(sheet_of(title, rows))
        left_out += len(group) - len(rows)
    say()
    more = f" --full shows the other {plural(left_out, 'log')}." if left_out else ""
    units = " or ".join(dict.fromkeys(unit(group[0]).words for group in groups))
    paragraph(
        "Rank and grade go by cost: what mistakes lost. Cost, luck and result are for each round,"
        f" {units}.{more}"
    )
    say()
    contests = [group for group in groups if len(group) > 1 and group[0].choices]
    winners = " and by ".join(map(_winner, contests))
    answer = f"The best play is by {winners}." if winners else "No two can be compared."
    if len(groups) > 1:
        others = "another dealer" if groups[0][0].dealer else "other seats"
        answer += f" Games with other rules, {others} or hints are ranked apart."
    paragraph(answer, bold=True)
