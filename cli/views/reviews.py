"""A review in a terminal. Amounts are in percent of the stake, or in a `Rules` game's payoffs."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from twentyone.engine import BaseGame, Rules
from twentyone.engine.play import Decision, describe
from twentyone.engine.rules import policy_words, seat_words, total_words
from twentyone.engine.stats import row_words
from twentyone.engine.text import plural, sentence
from twentyone.events import Card
from twentyone.replays import Review

from ..terminal import paragraph, say, wrapped
from .captions import seating_clause
from .drawing import Sheet, sheet_of, show_sheet
from .moves import rule_words, word_for
from .reproduce import command

SHOWN_MISTAKES = 4
MISTAKE_LINES = 9  # in a `Rules` game, whose boards take more words
SHOWN_CELLS = 7


def a_round(amount: Fraction | int, review: Review) -> str:
    form = "+,.3f" if review.matchup.scoring.is_numbered(0) else "+.1%"
    return f"{float(amount / max(1, review.rounds)):{form}}"


def unit(review: Review) -> str:
    return "in the game's payoffs" if review.matchup.scoring.is_numbered(0) else "in % of the stake"


def conditions(review: Review, game: BaseGame) -> str:
    parts = [f"{game.swept} {review.rules[game.swept]}".replace("_", " ")] if game.swept else []
    if others := seating_clause(review.matchup, [review.seat]):
        others = others.replace(policy_words(review.dealer), rule_words(game, review.dealer))
        is_numbered = review.matchup.scoring.is_numbered(review.seat)
        parts.append(f"in {seat_words(review.seat)}, where {others}" if is_numbered else others)
    if review.indices:
        parts.append(f"by the indices {review.indices}")
    if review.hints:
        parts.append("with hints")
    return ", ".join([game.in_words(), *parts])


def _ranks(cards: Sequence[Card]) -> str:
    return "-".join(card.rank for card in cards)


def mistake_words(mistake: Decision, game: BaseGame, times: str = "") -> str:
    if isinstance(game, Rules):
        board = f" at [{mistake.situation}]" if mistake.situation else ""
        return (
            f'"{word_for(mistake.move, game)}"{board}{times}:'
            f' "{word_for(mistake.best, game)}" is better by {float(mistake.cost):,.3f}.'
        )
    where = mistake.situation or total_words(game, mistake.total)
    if mistake.cards:
        where += f" (with {_ranks(mistake.cards)})"
    return (
        f"{sentence(word_for(mistake.move, game))} on {where}{times}: better to"
        f" {word_for(mistake.best, game)}. It costs {float(mistake.cost):.1%} of the stake."
    )


def _mistakes(review: Review, game: BaseGame, game_file: str | None, full: bool) -> None:
    """Mistakes of one kind are told together, with the command that replays one of them."""
    kinds: dict[tuple[object, ...], list[Decision]] = defaultdict(list)
    for mistake in review.decisions:
        ranks = sorted(card.rank for card in mistake.cards)
        kinds[mistake.total, mistake.situation, mistake.move, *ranks].append(mistake)
    or_more = "+" if sum(mistake.cost for mistake in review.decisions) < review.cost else ""
    say()
    say("The costliest mistakes", bold=True)
    room = MISTAKE_LINES
    for each in list(kinds.values())[: None if full else SHOWN_MISTAKES]:
        first, times = each[0], f", {len(each):,}{or_more} times" if len(each) > 1 else ""
        lines = wrapped(mistake_words(first, game, times), 2)
        if (
            review.matchup.scoring.is_numbered(0)
            and not full
            and room < MISTAKE_LINES
            and room <= len(lines)
        ):
            break
        room -= len(lines) + 1
        for line in lines:
            say(f"  {line}")
        say(f"    {command('replay', review.log, round=first.round, game=game_file)}", "cyan")


def wrong_cells(review: Review, game: BaseGame, most: int | None = None) -> Sheet:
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


def _luck(review: Review, game: BaseGame) -> None:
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
    return sheet_of(f"Where the result came from, {unit(review)}", rows)


def verdict(review: Review) -> str:
    if not review.choices:
        return "There were no decisions to make, so the result is all luck."
    if not review.decisions:
        return "Every decision was right, so mistakes cost nothing."
    cost = float(review.cost_per_round)
    if review.matchup.scoring.is_numbered(0):
        return f"Mistakes cost {cost:,.{3 if cost >= 0.001 else 5}f} a round, {unit(review)}."
    return f"Mistakes cost {cost:.{1 if cost >= 0.001 else 3}%} of the stake a round."


def show_review(review: Review, game: BaseGame, game_file: str | None, *, full: bool) -> None:
    grade = f"grade {review.grade}, for " if review.grade else ""
    played = f"{plural(review.choices, 'decision')} in {plural(review.rounds, 'round')}"
    heading = f"{grade}{played}."
    paragraph(f"{review.name}: {heading}" if review.name else sentence(heading), bold=True)
    paragraph(f"{conditions(review, game)}.")
    if review.table_moves:
        moves = plural(review.table_moves, "move")
        paragraph(f"Not graded: {moves} that the table made when the game closed.")
    if review.cells:
        show_sheet(wrong_cells(review, game, None if full else SHOWN_CELLS))
    if review.decisions and (full or not review.cells):
        _mistakes(review, game, game_file, full)
    if full:
        _luck(review, game)
    show_sheet(result_parts(review))
    if not full:
        luck = ", and the luck of each draw" if review.draws else ""
        say(f"--full shows every mistake{luck}.")
    say()
    paragraph(verdict(review), bold=True)
