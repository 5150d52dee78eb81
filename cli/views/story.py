"""A round told event by event, and how a person's game stands."""

from collections.abc import Sequence

from twentyone.engine import Moment, Round
from twentyone.engine.play import YOU, LiveRounds, Match, Names
from twentyone.engine.rules import as_number
from twentyone.engine.text import signed
from twentyone.events import Outcome

from ..terminal import say
from .data import print_json, round_data
from .pictures import scene_lines

COLOURS = {Outcome.WIN: "green", Outcome.TIE: "yellow", Outcome.LOSS: "red", None: None}
COUNTED = {Outcome.WIN: "won", Outcome.TIE: "tied", Outcome.LOSS: "lost"}


def standing(rounds: LiveRounds, names: Names) -> list[tuple[str, str]]:
    """The score so far as words and figures: one person's outcomes, or else each seat's sum."""
    scoring = rounds.match.scoring
    if len(rounds.match.view.people) > 1 or not scoring.has_outcomes:
        labels = (names.get(seat) or name for seat, name in enumerate(scoring.seat_names))
        sums = (f"{round(as_number(payoff), 4):,.10g}" for payoff in rounds.payoffs)
        words = ("you have" if label == YOU else f"{label} has" for label in labels)
        return [*zip(words, sums, strict=True)]
    counts = [(word, f"{rounds.score[outcome]:,}") for outcome, word in COUNTED.items()]
    if scoring.is_even_money or scoring.payoffs_are == "shares":
        return counts
    return [*counts, ("net", signed(round(as_number(rounds.net), 4)))]


def tell(match: Match, moments: Sequence[Moment], place: int, names: Names) -> None:
    """Prints one line of a round's story. Only its ending has a colour."""
    colour = COLOURS[match.view.outcome(moments[place])]
    say(f"  {match.view.line(moments, place, names)}", colour, bold=bool(colour))


def show_round(match: Match, played: Round, *, json: bool, pictures: bool = False) -> None:
    """A finished round's story, and with `pictures` also its last scene."""
    if json:
        print_json(round_data(played))
        return
    say(f"Round {played.number:,}", bold=True)
    moments = played.moments
    for place in range(len(moments)):
        tell(match, moments, place, {})
    for line in scene_lines(match.view.scene(moments, 0, {})) if pictures else ():
        print(line)
