"""What a card counter is shown: index plays, how good a count is, and what bets make of it."""

from collections.abc import Sequence
from itertools import groupby

from twentyone.engine import Advice, BaseGame, Betting, Cell, CountValue, Indices, Odds
from twentyone.engine.rules import PLAYER
from twentyone.engine.stats import open_interval_words, row_words
from twentyone.engine.text import plural, sentence, signed

from ..terminal import paragraph, say, wrapped
from .advice import show_heading
from .drawing import Sheet, sheet_of, show_sheet

SHOWN_LINES = 13


def _index_lines(indices: Indices) -> list[str]:
    """A line or two for each hand and action."""
    hands = [*dict.fromkeys(play.hand for play in indices.plays)]
    plays = sorted(indices.plays, key=lambda play: (hands.index(play.hand), play.action))
    lines = []
    for (hand, action), alike in groupby(plays, lambda play: (play.hand, play.action)):
        cells = (f"v_{each.up}_{'below' if each.below else 'at'}_{each.index}" for each in alike)
        first, *more = wrapped(", ".join(cells), 28)
        lines += [f"  {f'{sentence(row_words(hand))}: {action}':<25} {first}"]
        lines += [f"{'':<28}{line}" for line in more]
    return [line.replace("_", " ") for line in lines]  # a cell is never parted at a line's end


def _show_indices(indices: Indices, room: int | None) -> None:
    lines = _index_lines(indices)
    say()
    paragraph(f"{plural(len(indices.plays), 'index play')}: {indices}", bold=True)
    for line in lines[:room]:
        say(line)
    more = " --full shows the rest." if lines[:room] != lines else ""
    say()
    paragraph(
        '"v 10 at 4" means against a ten, from a count of 4 up. At other counts, play as if that'
        f" action were not allowed. --csv gives them as a file for --indices.{more}"
    )


def _show_effects(count: CountValue) -> None:
    rows = [
        {"Card": card, "Tag": signed(count.tags[card]), "Effect": f"{effect:+.3%}"}
        for card, effect in count.effects_of_removal.items()
    ]
    title = "What the player gains when one such card leaves the shoe, in % of the stake"
    show_sheet(sheet_of(title, rows))


def show_counting(advice: Advice, game: BaseGame, *, full: bool) -> None:
    show_heading(advice, game)
    if advice.indices:
        _show_indices(advice.indices, None if full else SHOWN_LINES)
    if advice.count and (full or not advice.indices):
        _show_effects(advice.count)
    show_correlations(advice.count)


def show_correlations(count: CountValue | None) -> None:
    if not count:
        return
    figures = count.betting_correlation, count.insurance_correlation
    betting, insurance = ("none" if each is None else f"{each:.2f}" for each in figures)
    say()
    paragraph(
        f"The count {count.name} has a betting correlation of {betting}, and an insurance"
        f" correlation of {insurance}. A perfect count would have 1.",
        bold=True,
    )


def counters_figures(bets: Betting) -> Sheet:
    """The figures by which counters compare games."""

    def row(name: str, value: str, interval: str, meaning: str) -> dict[str, str]:
        return {"": name, "Measured": value, "95% interval": interval, "Is": meaning}

    title = f"With the bets {bets.ramp}, by the {bets.count}"
    wins = " to ".join(f"{end:+,.2f}" for end in bets.win_per_100_interval)
    rows = [row("Win per 100", f"{bets.win_per_100:+,.2f}", wins, "stakes won in 100 rounds")]
    if not (bets.n0_interval and bets.score_interval):
        return sheet_of(f"{title}: there is no gain, and so no N0 and no score", rows)
    n0s = open_interval_words(bets.n0_interval)
    scores = " to ".join(f"{end:,.1f}" for end in bets.score_interval)
    rows.append(row("N0", f"{bets.n0:,.0f}", n0s, "rounds until gain = deviation"))
    rows.append(row("Score", f"{bets.score:,.1f}", scores, "a million over N0"))
    return sheet_of(title, rows)


def betting_list(cells: Sequence[Cell | Odds]) -> Sheet:
    """What the bets make for each of these cells that has any."""
    has_dealers = len({cell.dealer for cell in cells}) > 1
    rows = [
        {"Player": str(cell.rule(PLAYER)), "Dealer": str(cell.dealer) if has_dealers else ""}
        | {"Mean bet": f"{bets.mean_bet:.2f}", "Result": f"{bets.result_per_round:+.4f}"}
        | {"95% interval": " to ".join(f"{end:+.4f}" for end in bets.result_interval)}
        | {"Score": f"{bets.score:,.1f}" if bets.score else ""}
        for cell in cells
        if isinstance(cell, Cell) and (bets := cell.betting)
    ]
    return sheet_of("With these bets: what the player makes a round, in stakes", rows)
