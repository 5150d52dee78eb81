"""What a person is shown of a match. Each back end has a `View`, which makes its scenes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from twentyone.events import Busted, Dealt, Held, Outcome, Rolled, Seat, Settled

from ..rules import (
    DEALER,
    HUMAN,
    PLAYER,
    SEAT_NAMES,
    AnyMove,
    CardFace,
    DieFace,
    Moment,
    Piece,
    move_row,
    total_words,
)
from ..stats import MoveChart, unit_of
from ..text import sentence
from .review import Decision
from .scene import YOU, Names, OpenChoice, Option, Pause, Scene, ShownHand

RESULT_VERBS = {Outcome.WIN: "win", Outcome.TIE: "tie", Outcome.LOSS: "lose"}


def does(subject: str, verb: str) -> str:
    """The subject with its verb, such as "You roll" or "Dealer rolls"."""
    return f"{subject} {verb}{'' if subject == YOU else 's'}"


class View(ABC):
    """Turns a round's moments into words and scenes. By default, nothing is hidden."""

    is_slow_to_solve = False
    """Whether best play may take minutes to work out, or prove to be out of reach."""

    def __init__(self, match: Any) -> None:
        """`match` is a `Match`, whose module imports this one."""
        self._match, self._game = match, match.backend.game
        humans = [seat for seat, policy in enumerate(match.policies) if policy == HUMAN]
        self.people = humans or [PLAYER]
        """The seats whose side the screens take: those of people, or else the first."""

    @property
    def as_you(self) -> Names:
        """The names for whoever is playing. People who share a screen cannot all be "You"."""
        return {self.people[0]: YOU} if len(self.people) == 1 else {}

    def name(self, seat: int | None, names: Names) -> str:
        """The seat as a label, such as "Dealer", "Seat 2" or "Ada"."""
        if seat is None:
            return "The table"
        return names.get(seat) or sentence(self._match.backend.seat_names[seat])

    def _subject(self, seat: int, names: Names) -> str:
        """The seat as a sentence starts with it, such as "The dealer"."""
        return names.get(seat) or sentence(self._match.scoring.who(seat))

    # What a person may know.

    def as_seen(self, moments: Sequence[Moment]) -> Sequence[Moment]:
        """A round so far, as its player has seen it. Later moments only add to this."""
        return moments

    def shown(self, state: Any) -> Any:
        """What the player may know of a state."""
        return state

    # Moves.

    @property
    @abstractmethod
    def all_moves(self) -> tuple[AnyMove, ...]:
        """Every move that these rules can offer the player."""

    @abstractmethod
    def options(self, legal: Sequence[AnyMove]) -> tuple[Option, ...]:
        """These legal moves, each with its words and keys."""

    def chart(self) -> MoveChart | None:
        """The player's policy, in a game whose policies people know as charts."""
        return None

    def worth_words(self, value: float, digits: int = 1) -> str:
        """What a move with this value does, such as "wins 65.0%"."""
        unit = unit_of(self._match.scoring)
        form = {"shares": "wins {}", "stakes": "earns {} of the stake", "scores": "makes {}"}
        return form[unit.kind].format(unit.figure(value, digits))

    @abstractmethod
    def mistake_words(self, mistake: Decision, who: str = YOU) -> str:
        """A mistake and the better move, in whole sentences."""

    # A round so far. These take its moments as they were seen.

    @abstractmethod
    def line(self, moments: Sequence[Moment], place: int, names: Names) -> str:
        """The moment at that place, as one line of the round's story."""

    @abstractmethod
    def outcome(self, last: Moment) -> Outcome | None:
        """The best outcome among `people`, if this moment ends the round."""

    @abstractmethod
    def _layout(
        self, moments: Sequence[Moment], told: int, names: Names, choice: OpenChoice | None
    ) -> Scene:
        """The scene with its pieces, its prompt and any verdict."""

    def story(self, moments: Sequence[Moment], names: Names, start: int = 0) -> tuple[str, ...]:
        """A line for each moment from `start` on."""
        return tuple(self.line(moments, place, names) for place in range(start, len(moments)))

    def scene(
        self, moments: Sequence[Moment], told: int, names: Names, choice: OpenChoice | None = None
    ) -> Scene:
        """The scene after these moments, of which the first `told` have been shown before."""
        return evolve(
            self._layout(moments, told, names, choice),
            news=self.story(moments, names, told),
            options=self.options(choice.legal) if choice else (),
            outcome=self.outcome(moments[-1]) if moments else None,
        )

    def pauses(self, moments: Sequence[Moment], told: int, to_move: int | None) -> list[Pause]:
        """Where to wait among the new moments. A scene that can show them all needs no pause."""
        return []


class DuelView(View):
    """The view of a player and a dealer, whose dice or cards stay in front of them."""

    holds = "hold"
    """The verb for a seat that stops."""

    @abstractmethod
    def _replies(self, move: AnyMove, legal: Sequence[AnyMove]) -> tuple[str, ...]: ...

    @abstractmethod
    def _prompt(self, state: Any) -> str:
        """One of the player's choices, in a sentence."""

    @abstractmethod
    def _remark(self, before: Moment | None, moment: Moment) -> str:
        """What the story should point out about a moment, given the one before it."""

    def options(self, legal: Sequence[AnyMove]) -> tuple[Option, ...]:
        return tuple(
            Option(move, str(move), move_row(self._game, move), self._replies(move, legal))
            for move in legal
        )

    def mistake_words(self, mistake: Decision, who: str = YOU) -> str:
        where = mistake.situation or total_words(self._game, mistake.total)
        if mistake.cards:
            where += f" (with {'-'.join(card.rank for card in mistake.cards)})"
        move, best = (str(move_row(self._game, each)) for each in (mistake.move, mistake.best))
        return (
            f"{sentence(move)} on {where}: better to {best}."
            f" It costs {float(mistake.cost):.1%} of the stake."
        )

    def outcome(self, last: Moment) -> Outcome | None:
        return last.event.outcome if isinstance(last.event, Settled) else None

    def _verdict(self, moments: Sequence[Moment], outcome: Outcome, names: Names) -> str:
        if outcome == Outcome.TIE:
            return "It is a tie."
        return f"{does(self._subject(PLAYER, names), RESULT_VERBS[outcome])}."

    def _action(self, event: Any, name: str) -> str:
        """What a seat does in this event, such as "Dealer rolls 3+4"."""
        if isinstance(event, Rolled):
            return f"{does(name, 'roll')} {'+'.join(map(str, event.faces))}"
        if isinstance(event, Dealt):
            return f"{name} {'are' if name == YOU else 'is'} dealt {event.card}"
        return does(name, self.holds if isinstance(event, Held) else "bust")

    def line(self, moments: Sequence[Moment], place: int, names: Names) -> str:
        event: Any = (moment := moments[place]).event
        if isinstance(event, Settled):
            return self._verdict(moments, event.outcome, names)
        words = self._action(event, self.name(SEAT_NAMES.index(event.seat), names))
        if moment.total is not None:
            link = ": total" if isinstance(event, Rolled | Dealt) else " on"
            words += f"{link} {total_words(self._game, moment.total)}"
        remark = self._remark(moments[place - 1] if place else None, moment)
        return f"{words} ({remark})" if remark else words

    def _after(self, hand: ShownHand, moment: Moment, beat: int | None) -> ShownHand:
        """The hand after one of its own events."""
        event, drawn = moment.event, list[Piece]()
        if isinstance(event, Rolled):
            drawn += map(DieFace, event.faces)
        elif isinstance(event, Dealt):
            drawn.append(CardFace(event.card.rank, event.card.suit))
        return evolve(
            hand,
            pieces=(*hand.pieces, *drawn),
            beats=(*hand.beats, *[beat] * len(drawn)),
            total=total_words(self._game, moment.total),
            status={Held: f"{self.holds}s", Busted: "bust"}.get(type(event), ""),
        )

    def _hands(
        self, moments: Sequence[Moment], beats: dict[int, int], seat: Seat, name: str
    ) -> list[ShownHand]:
        """The seat's hands. `beats` has the order of the new draws, by their moments' places."""
        hand = ShownHand(name)
        for place, moment in enumerate(moments):
            if getattr(moment.event, "seat", None) == seat:
                hand = self._after(hand, moment, beats.get(place))
        return [hand]

    def _layout(
        self, moments: Sequence[Moment], told: int, names: Names, choice: OpenChoice | None
    ) -> Scene:
        draws = [n for n, each in enumerate(moments) if isinstance(each.event, Rolled | Dealt)]
        beats = {place: beat for beat, place in enumerate(n for n in draws if n >= told)}
        outcome = self.outcome(moments[-1]) if moments else None
        far = []
        if self._match.scoring.dealer is not None:
            [dealer] = self._hands(moments, beats, Seat.DEALER, self.name(DEALER, names))
            idle = "does not need to play" if outcome else "is waiting"
            far.append(dealer if dealer.pieces else evolve(dealer, about=idle))
        return Scene(
            far=tuple(far),
            near=tuple(self._hands(moments, beats, Seat.PLAYER, self.name(PLAYER, names))),
            beats=len(beats),
            prompt=self._prompt(choice.state) if choice else "",
            verdict=self._verdict(moments, outcome, names) if outcome else "",
        )
