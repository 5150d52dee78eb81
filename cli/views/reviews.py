"""A review, or a ranking of several, in a terminal."""

from twentyone.engine.basics.phrases import plural
from twentyone.engine.plain.rounds import describe
from twentyone.replays import Ranking, Review

from ..terminal import paragraph, say
from .reproduce import command
from .screens import show_sheet
from .sheets import Sheet, settings_words, sheet_of

SHOWN_MISTAKES = 10
SHOWN_DRAWS = 40


def _draws(review: Review) -> None:
    draws, title = list(review.draws), "The luck of each draw, for the player"
    if len(draws) > SHOWN_DRAWS and review.rounds > 1:
        title = (
            f"The best and worst draws of rounds {draws[0].round:,} to {draws[-1].round:,}"
            " (--round N shows each draw of a round)"
        )
        draws.sort(key=lambda draw: draw.luck, reverse=True)
        draws = draws[:3] + draws[-3:]
    rows = [
        [f"{d.round:,}", describe([d.event]), str(d.total), f"{float(d.luck):+.4f}"] for d in draws
    ]
    if rows:
        show_sheet(Sheet(title, ["Round", "Draw", "Total", "Luck"], rows))


def show_review(review: Review, game: str | None) -> None:
    whose = f"{review.name}: " if review.name else ""
    say(f"{whose}{plural(review.rounds, 'round')}, {plural(review.choices, 'decision')}", bold=True)
    say(f"Played {_conditions(review)}")
    say(f"  Expected with best play {float(review.expected):+14,.4f}")
    say(f"  Luck                    {float(review.luck):+14,.4f}")
    say(f"  Cost of mistakes        {float(review.cost):14,.4f}")
    say(f"  Result                  {review.result:+9,}  (wins minus losses)")
    say()
    if not review.decisions:
        paragraph(
            "Every decision was the best one." if review.choices else "No decisions: only luck."
        )
    else:
        say("The costliest mistakes", bold=True)
    for mistake in review.decisions[:SHOWN_MISTAKES]:
        say(
            f"  Round {mistake.round:,}: chose to {mistake.move} on {mistake.total}, where best is"
            f" to {mistake.best}. Cost {float(mistake.cost):.4f}"
        )
        say(f"    {command('replay', review.log, round=mistake.round, game=game)}", "cyan")
    _draws(review)


def _conditions(review: Review) -> str:
    dealer = "" if review.dealer is None else f"against the dealer rule {review.dealer}"
    conditions = dealer or f"with {settings_words(review.rules)}"
    return conditions + (", with hints" if review.hints else "")


def show_ranking(ranking: Ranking) -> None:
    for group in ranking.groups:
        rows = [
            {
                "Rank": str(rank),
                "Log": str(review.log),
                "Name": review.name or "",
                "Rounds": f"{review.rounds:,}",
                "Decisions": f"{review.choices:,}",
                "Cost each": f"{float(review.cost_per_decision):.4f}" if review.choices else "",
                "Luck": f"{float(review.luck):+,.2f}",
                "Result": f"{review.result:+,}",
            }
            for rank, review in enumerate(group, 1)
        ]
        show_sheet(sheet_of(f"Played {_conditions(group[0])}: the best play first", rows))
