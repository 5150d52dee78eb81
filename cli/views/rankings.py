"""Several reviews, ranked, in a terminal."""

from pathlib import Path

from twentyone.engine.basics.phrases import plural
from twentyone.engine.games.game import BaseGame
from twentyone.replays import Ranking

from ..terminal import paragraph, say
from .reviews import a_round, conditions
from .screens import show_sheet
from .sheets import sheet_of

SHOWN_LOGS = 14
LONGEST_PATH = 26


def _short(path: Path) -> str:
    """A path that leaves room for the figures beside it."""
    return str(path) if len(str(path)) <= LONGEST_PATH else f"...{str(path)[3 - LONGEST_PATH :]}"


def show_ranking(ranking: Ranking, game: BaseGame, *, full: bool) -> None:
    room, left_out = max(2, SHOWN_LOGS // len(ranking.groups) - 3 * (len(ranking.groups) > 1)), 0
    winners = []
    for group in ranking.groups:
        rows = [
            {
                "Rank": str(rank),
                "Log": _short(review.log),
                "Name": review.name or "",
                "Grade": review.grade or "",
                "Rounds": f"{review.rounds:,}",
                "Cost": f"{float(review.cost_per_decision):.2%}" if review.choices else "",
                "Luck": a_round(review.luck, review),
                "Result": a_round(review.result, review),
            }
            for rank, review in enumerate(group if full else group[:room], 1)
        ]
        show_sheet(sheet_of(conditions(group[0], game), rows))
        left_out += len(group) - len(rows)
        winners += [group[0].name or str(group[0].log)] * bool(group[0].choices and group[1:])
    say()
    paragraph(
        "Cost is what mistakes lost on each decision. Luck and result are for each round. All are"
        " in % of the stake."
        + f" --full shows the other {plural(left_out, 'log')}."
        * bool(left_out)
    )
    say()
    apart = " Games with another dealer, or with hints, are ranked apart." * (
        len(ranking.groups) > 1
    )
    best = (
        f"The best play is by {' and by '.join(winners)}." if winners else "No two can be compared."
    )
    paragraph(best + apart, bold=True)
