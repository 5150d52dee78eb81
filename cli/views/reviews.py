"""A review in words and sheets, for the terminal and for the web table."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from twentyone.engine import BaseGame
from twentyone.engine.play import YOU, Decision, Match, describe
from twentyone.engine.rules import HUMAN, Scoring, total_words, words_of
from twentyone.engine.stats import Unit, row_words, unit_of
from twentyone.engine.text import plural, sentence
from twentyone.events import Card
from twentyone.replays import Review

from ..terminal import paragraph, say, wrapped
from .drawing import Sheet, sheet_of, show_sheet
from .moves import computers_rules, word_for
from .reproduce import command

SHOWN_MISTAKES = 4
MISTAKE_LINES = 9  # with their commands
SHOWN_CELLS = 7


def unit(review: Review) -> Unit:
    return unit_of(review.matchup.scoring)


def a_round(amount: Fraction | int, review: Review) -> str:
    """One of the review's sums, as a mean over its rounds."""
    return unit(review).figure(amount / max(1, review.rounds), 1)


def cost_figure(cost: float | Fraction, scoring: Scoring) -> str:
    return unit_of(scoring).figure(cost).removeprefix("+")


def whose(review: Review) -> str:
    """The person's name, with their seat if several people played. It may be empty."""
    if review.seats.count(HUMAN) < 2:
        return review.name or ""
    seat = review.matchup.scoring.seat_names[review.seat]
    return f"{review.name} ({seat})" if review.name else sentence(seat)


def conditions(match: Match, hints: bool, indices: object) -> str:
    """The game, the opponents and any help that the player had."""
    game, parts = match.game, computers_rules(match)
    if game.swept:
        parts.insert(0, f"{game.swept} {match.matchup.bound}".replace("_", " "))
    if indices:
        parts.append(f"by the indices {indices}")
    if hints:
        parts.append("with hints")
    return ", ".join([words_of(game, game.in_words), *parts])


def alike_mistakes(mistakes: Iterable[Decision]) -> list[list[Decision]]:
    """The mistakes in groups that made the same move in the same situation."""
    groups: dict[object, list[Decision]] = defaultdict(list)
    for mistake in mistakes:
        ranks = sorted(card.rank for card in mistake.cards)
        groups[mistake.total, mistake.situation, mistake.move, *ranks].append(mistake)
    return [*groups.values()]


def _show_mistakes(review: Review, match: Match, game_file: str | None, full: bool) -> None:
    """Mistakes of one kind are told together, with the command that replays one of them."""
    or_more = " or more" if sum(each.cost for each in review.decisions) < review.cost else ""
    who = YOU if HUMAN in review.seats else sentence(match.scoring.who(review.seat))
    say()
    say("The costliest mistakes", bold=True)
    used = 0
    for group in alike_mistakes(review.decisions)[: None if full else SHOWN_MISTAKES]:
        times = f" ({len(group):,} times{or_more})" if len(group) > 1 else ""
        lines = wrapped(match.view.mistake_words(group[0], who) + times, 2)
        if used and used + len(lines) >= MISTAKE_LINES and not full:
            break
        used += len(lines) + 1
        for line in lines:
            say(f"  {line}")
        say(f"    {command('replay', review.log, round=group[0].round, game=game_file)}", "cyan")


def _ranks(cards: Iterable[Card]) -> str:
    return "-".join(card.rank for card in cards)


def _wrong_cells(review: Review, game: BaseGame, most: int | None = None) -> Sheet:
    rows = [
        {
            "Hand": row_words(cell.hand),
            "Up card": cell.up,
            "You": word_for(cell.move, game),
            "Better" if review.indices else "The chart": word_for(cell.best, game),
            "Times": f"{cell.times:,}",
            "Cost each": f"{float(cell.cost / cell.times):.1%}",
            "First in round": f"{cell.first_round:,} ({_ranks(cell.first_cards)})",
        }
        for cell in review.cells[:most]
    ]
    which = f", {len(rows)} of {len(review.cells)}" if len(rows) < len(review.cells) else ""
    return sheet_of(f"The cells of the chart that you get wrong{which}", rows)


def _show_luck(review: Review, game: BaseGame) -> None:
    rows = [
        {"Round": f"{d.round:,}", "Draw": describe([d.event]), "Total": total_words(game, d.total)}
        | {"Luck": f"{float(d.luck):+.1%}"}
        for d in review.draws
    ]
    if rows:
        show_sheet(sheet_of("The luck of each draw, for the player, in % of the stake", rows))


def result_parts(review: Review) -> Sheet:
    sums: dict[str, Fraction | int] = {
        "Best play would expect": review.expected,
        "Luck": review.luck,
        "Mistakes": -review.cost,
        "Result": review.result,
    }
    rows = [{"": name, "A round": a_round(amount, review)} for name, amount in sums.items()]
    return sheet_of(f"Where the result came from, {unit(review).words}", rows)


def verdict(review: Review) -> str:
    if not review.choices:
        return "There were no decisions to make, so the result is all luck."
    if not review.decisions:
        return "Every decision was right, so mistakes cost nothing."
    cost = review.cost_per_round
    size = unit(review).size(cost, digits=1 if cost >= review.scale / 1000 else 3)
    size = size.removeprefix("+").replace("of rounds", "of the prize a round")
    return f"Mistakes cost {size}."


def show_review(review: Review, match: Match, game_file: str | None, *, full: bool) -> None:
    grade = f"grade {review.grade}, for " if review.grade else ""
    played = f"{plural(review.choices, 'decision')} in {plural(review.rounds, 'round')}"
    game, name, heading = match.game, whose(review), f"{grade}{played}."
    paragraph(f"{name}: {heading}" if name else sentence(heading), bold=True)
    paragraph(f"{conditions(match, review.hints, review.indices)}.")
    if review.table_moves:
        moves = plural(review.table_moves, "move")
        paragraph(f"Not graded: {moves} that the table made when the game closed.")
    if review.cells:
        show_sheet(_wrong_cells(review, game, None if full else SHOWN_CELLS))
    if review.decisions and (full or not review.cells):
        _show_mistakes(review, match, game_file, full)
    if full:
        _show_luck(review, game)
    show_sheet(result_parts(review))
    if not full:
        luck = ", and the luck of each draw" if review.draws else ""
        say(f"--full shows every mistake{luck}.")
    say()
    paragraph(verdict(review), bold=True)
