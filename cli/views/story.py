"""A round told event by event."""

from collections.abc import Sequence

from twentyone.engine import Moment, Round
from twentyone.engine.basics.phrases import sentence
from twentyone.engine.games.referee import total_words
from twentyone.engine.matches.match import Match
from twentyone.engine.plain.rounds import describe
from twentyone.events import Dealt, Held, Outcome, Rolled, Seat, Settled

from ..terminal import say
from .data import print_json, round_data
from .hands import hand_names, hands_of
from .pictures import draw_hand, labelled_hand

ENDINGS = {
    Outcome.WIN: ("The player wins.", "green"),
    Outcome.TIE: ("It is a tie.", "yellow"),
    Outcome.LOSS: ("The player loses.", "red"),
}


def moment_words(match: Match, before: Moment | None, moment: Moment) -> str:
    """What has just happened, as one line of a story."""
    event, _, total = moment
    if isinstance(event, Settled):
        net = match.remark(before, moment) if match.pays_amounts else ""
        return ENDINGS[event.outcome][0] + f" ({net})" * bool(net)
    words = f"{event.seat} {match.holds}" if isinstance(event, Held) else describe([event])
    remark = match.remark(before, moment)
    if total is not None:
        link = ": total" if isinstance(event, Rolled | Dealt) else " on"
        words += f"{link} {total_words(match.game, total)}"
    return sentence(words) + (f" ({remark})" if remark else "")


class Storyteller:
    """Tells one round as its moments arrive. With `pictures` it also draws each seat's hand."""

    def __init__(self, match: Match, number: int, *, pictures: bool) -> None:
        self.moments: list[Moment] = []
        self._match, self._pictures = match, pictures
        self._undrawn: Seat | None = None
        say(f"Round {number:,}", bold=True)

    def show_hand(self) -> None:
        """Draws the hand that has grown since the last picture, if one has."""
        if self._pictures and self._undrawn:
            hands = hands_of(self._match, self.moments)
            draw_hand(next(h for h in hands if h.seat == self._undrawn and h.is_latest))
        self._undrawn = None

    def _is_opening(self) -> bool:
        """Whether cards are still being dealt round the table, so that it is too soon to draw."""
        draws = [each.event for each in self.moments if isinstance(each.event, Dealt)]
        return 0 < sum(draw.seat == self._undrawn for draw in draws) < 2

    def tell(self, moment: Moment) -> None:
        event = moment.event
        before = self.moments[-1] if self.moments else None
        drawer = event.seat if isinstance(event, Rolled | Dealt) else None
        if drawer != self._undrawn and not (drawer and self._is_opening()):
            self.show_hand()
        self.moments.append(moment)
        self._undrawn = drawer
        colour = ENDINGS[event.outcome][1] if isinstance(event, Settled) else None
        say(f"  {moment_words(self._match, before, moment)}", colour, bold=bool(colour))

    def before_prompt(self, extra: Sequence[str]) -> None:
        """Shows the hand, and some lines of help."""
        self.show_hand()
        for line in extra:
            say(line, "cyan")

    def finish(self, outcome: Outcome, score: str) -> None:
        say(score)
        say()


def show_round(match: Match, played: Round, *, json: bool, pictures: bool = False) -> None:
    if json:
        print_json(round_data(played))
        return
    if pictures and match.pays_amounts:  # hands grow by turns there, so each is drawn just once
        show_at_a_glance(match, played.number, played.moments)
        return
    teller = Storyteller(match, played.number, pictures=pictures)
    for moment in played.moments:
        teller.tell(moment)


def show_at_a_glance(match: Match, number: int, moments: Sequence[Moment], lines: int = 0) -> None:
    """The hands in play, and then the story. With `lines`, only so many of its last lines."""
    say(f"Round {number:,}", bold=True)
    hands = hands_of(match, moments)
    for name, hand in zip(hand_names(hands, "Player"), hands, strict=True):
        for line in labelled_hand(match, name, hand) if hand.is_latest else ():
            print(line)
    for before, moment in [*zip([None, *moments], moments, strict=False)][-lines:]:
        say(f"  {moment_words(match, before, moment)}")
