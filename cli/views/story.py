"""A round told event by event."""

from collections.abc import Sequence

from twentyone.engine import Moment, Round, Rules
from twentyone.engine.play import Match, describe
from twentyone.engine.rules import HUMAN, amount_words, seat_words, token_words, total_words
from twentyone.engine.text import sentence
from twentyone.events import (
    Dealt,
    Ended,
    Event,
    Held,
    Moved,
    Outcome,
    Paid,
    Rolled,
    Seat,
    Settled,
    Split,
)
from twentyone.events.move_codebook import top_seat

from ..terminal import say
from .data import print_json, round_data
from .hands import hands_of
from .moves import word_for
from .pictures import draw_hand, table_lines

ENDINGS = {
    Outcome.WIN: ("The player wins.", "green"),
    Outcome.TIE: ("It is a tie.", "yellow"),
    Outcome.LOSS: ("The player loses.", "red"),
}


def _payment_words(paid: Paid, hand: str) -> str:
    bet, stakes = "The insurance" if paid.insurance else hand, abs(paid.amount)
    if not stakes:
        return f"{bet} is a push: its stake comes back"
    verb = "wins" if paid.amount > 0 else "loses"
    return f"{bet} {verb} {stakes} {'stake' if stakes == 1 else 'stakes'}"


def _paid_hand(earlier: Sequence[Moment]) -> str:
    """The hand that is paid next. After a split, hands go by their numbers."""
    if not any(isinstance(each.event, Split) for each in earlier):
        return "The hand"
    paid = sum(isinstance(each.event, Paid) and not each.event.insurance for each in earlier)
    return f"Hand {paid + 1}"


def _ending_words(ended: Ended) -> str:
    """Who has won a `Rules` game, with the payoffs unless they are one prize for that seat."""
    amounts = ", ".join(map(amount_words, ended.payoffs))
    if not ended.payoffs[1:]:
        verb = "loses" if ended.payoffs[0] < 0 else "wins" if ended.payoffs[0] else "gains nothing"
        return f"Seat 1 {verb}. The payoff is {amounts}."
    payoffs = f"The payoffs are {amounts}."
    if top_seat(ended.payoffs) is None:
        return f"It is a tie. {payoffs}"
    wins = f"{sentence(seat_words(top_seat(ended.payoffs)))} wins."
    return wins if set(ended.payoffs) <= {0, 1} else f"{wins} {payoffs}"


def story_line(match: Match, moments: Sequence[Moment]) -> str:
    """The last of these moments, as one line of a story."""
    before, moment = moments[-2] if len(moments) > 1 else None, moments[-1]
    event, _, total = moment
    if own := match.view.own_words(moment):
        return own
    if isinstance(event, Paid):
        return _payment_words(event, _paid_hand(moments[:-1]))
    if isinstance(event, Ended):
        return _ending_words(event)
    if isinstance(event, Settled):
        net = match.view.remark(before, moment) if ("amount" in match.backend.event_columns) else ""
        return ENDINGS[event.outcome][0] + (f" ({net})" if net else "")
    if isinstance(event, Moved):
        drawn = "" if event.drawn is None else f", gets {token_words(event.drawn)}"
        words = f"{seat_words(event.seat)}: {word_for(event.move, match.game)}{drawn}"
    elif isinstance(event, Held):
        words = f"{event.seat} {match.view.holds}"
    else:
        words = describe([event])
    remark = match.view.remark(before, moment)
    if total is not None:
        link = ": total" if isinstance(event, Rolled | Dealt) else " on"
        words += f"{link} {total_words(match.game, total)}"
    return sentence(words) + (f" ({remark})" if remark else "")


def _colour(match: Match, event: Event) -> str | None:
    """Only an ending has one. A win is green if it is a person's, or without people seat 1's."""
    if not isinstance(event, Ended):
        return ENDINGS[event.outcome][1] if isinstance(event, Settled) else None
    if top_seat(event.payoffs) is None:
        return "yellow"
    is_ours = (
        top_seat(event.payoffs) == match.reviewed_seat
        or match.policies[top_seat(event.payoffs) or 0] == HUMAN
    )
    return "green" if is_ours else "red"


class Storyteller:
    """Tells one round as its moments arrive.

    With `pictures` it also draws each seat's hand. Hands of blackjack grow by turns, so there it
    draws the whole table, before each question and at the end.
    """

    def __init__(self, match: Match, number: int, *, pictures: bool) -> None:
        self.moments: list[Moment] = []
        self._match = match
        self._draws_table = pictures and ("amount" in match.backend.event_columns)
        self._draws_hands = pictures and not self._draws_table
        self._undrawn: Seat | None = None
        say(f"Round {number:,}", bold=True)

    def show_hand(self) -> None:
        """Draws the hand that has grown since the last picture, if one has."""
        if self._draws_hands and self._undrawn:
            hands = hands_of(self._match, self.moments)
            draw_hand(next(h for h in hands if h.seat == self._undrawn and h.is_latest))
        self._undrawn = None

    def _show_table(self) -> None:
        if self._draws_table:
            print("\n".join(table_lines(self._match, self.moments)))

    def _is_opening(self) -> bool:
        """Whether cards are still being dealt round the table, so that it is too soon to draw."""
        draws = [each.event for each in self.moments if isinstance(each.event, Dealt)]
        return 0 < sum(draw.seat == self._undrawn for draw in draws) < 2

    def tell(self, moment: Moment) -> None:
        event = moment.event
        drawer = event.seat if isinstance(event, Rolled | Dealt) else None
        if drawer != self._undrawn and not (drawer and self._is_opening()):
            self.show_hand()
        self.moments.append(moment)
        self._undrawn = drawer
        colour = _colour(self._match, event)
        say(f"  {story_line(self._match, self.moments)}", colour, bold=bool(colour))

    def before_prompt(self, extra: Sequence[str]) -> None:
        """Shows the hand or the table, and some lines of help."""
        self.show_hand()
        self._show_table()
        for line in extra:
            say(line, "cyan")

    def finish(self, outcome: Outcome, score: str) -> None:
        self._show_table()
        say(score)
        say()


def show_round(match: Match, played: Round, *, json: bool, pictures: bool = False) -> None:
    if json:
        print_json(round_data(played))
        return
    if pictures and (
        "amount" in match.backend.event_columns
    ):  # hands grow by turns there, so each is drawn just once
        show_at_a_glance(match, played.number, played.moments)
        return
    teller = Storyteller(match, played.number, pictures=pictures)
    for moment in played.moments:
        teller.tell(moment)
    if pictures and isinstance(match.game, Rules):
        for line in table_lines(match, played.moments):
            print(line)


def show_at_a_glance(match: Match, number: int, moments: Sequence[Moment], lines: int = 0) -> None:
    """The table, and then the story. With `lines`, only as much of its end as fits in so many."""
    say(f"Round {number:,}", bold=True)
    table = [*table_lines(match, moments, "Player", pictures=2)]
    for line in table:
        print(line)
    first = max(0, len(table) + len(moments) - lines) if lines else 0
    for place in range(first, len(moments)):
        say(f"  {story_line(match, moments[: place + 1])}")
