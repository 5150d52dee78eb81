"""What a person is shown of a `Rules` game: its scores, its board and the latest moves."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from attrs import evolve

from twentyone.events import Card, Ended, Moved, Outcome

from ...errors import USER_FAULTS
from ...play import (
    RESULT_VERBS,
    YOU,
    Decision,
    Match,
    Names,
    OpenChoice,
    Option,
    Pause,
    Scene,
    ShownHand,
    ShownMove,
    ShownTurn,
    View,
    does,
)
from ...rules import (
    HUMAN,
    AnyMove,
    Die,
    DieFace,
    Moment,
    Payoffs,
    Piece,
    Pool,
    Row,
    Tile,
    amount_words,
    checked_pieces,
    move_row,
    policy_words,
    rows_in,
    token_words,
    words_of,
)
from .referee import rules_referee_of

SHOWN_MOVES = 100  # of those that were made since the last scene


def _score_words(score: float) -> str:
    return f"{round(score, 2):,.10g}"


class BoardView(View):
    is_slow_to_solve = True

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._referee, self._seats = rules_referee_of(match.game), range(len(match.policies))

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        return tuple(self._referee.moves.sources)

    def options(self, legal: Sequence[AnyMove]) -> tuple[Option, ...]:
        numbered = enumerate(legal, 1)
        return tuple(Option(move, str(n), move_row(self._game, move)) for n, move in numbered)

    def _rows(self, state: Any) -> list[Row]:
        try:
            rows = rows_in(self._game.show(state))
            for row in rows:
                if isinstance(row.label, int) and row.label not in self._seats:
                    raise ValueError(f"a Row is for the seat {row.label}, but there is none")
        except USER_FAULTS as error:
            raise self._referee.fault(state, error) from error
        return rows

    def scores(self, state: Any) -> list[float | None]:
        """Each seat's score. A game without a scoreboard has `None` for each."""
        try:
            given = [self._game.score(state, seat) for seat in self._seats]
            return [None if score is None else float(score) for score in given]
        except USER_FAULTS as error:
            raise self._referee.fault(state, error) from error

    def _drawn(self, event: Moved, state: Any) -> tuple[Piece, ...]:
        """The pieces for what came up in a move. `state` is for the message of an error."""
        if event.drawn is None:
            return ()
        try:
            if (own := self._game.show_draw(event.move, event.drawn)) is not None:
                return checked_pieces(own)
        except USER_FAULTS as error:
            raise self._referee.fault(state, error) from error
        if isinstance(self._referee.moves.sources[event.move], Die | Pool):
            return tuple(map(DieFace, event.drawn))
        is_card = isinstance(event.drawn, Card)
        return checked_pieces([event.drawn if is_card else Tile(token_words(event.drawn))])

    def _remark(self, moments: Sequence[Moment], place: int) -> str:
        before = moments[place - 1].state if place else self._referee.initial
        return words_of(self._game, self._game.remark, before, moments[place].state)

    def situation(self, state: Any, seat: int) -> str:
        """The board and the scores within a sentence, such as "with pot 11, at 9 to 0".

        A row whose pieces all lie face down says nothing, and is left out.
        """
        board_rows = (row for row in self._rows(state) if isinstance(row.label, str))
        rows = (str(row) for row in board_rows if not row.pieces or str(row) != row.label)
        board = ", ".join(words[:1].lower() + words[1:] for words in rows if words)
        scores = self.scores(state)
        own_first = [scores[seat], *scores[:seat], *scores[seat + 1 :]]
        standing = " to ".join(_score_words(score) for score in own_first if score is not None)
        return ", ".join(filter(None, [board and f"with {board}", standing and f"at {standing}"]))

    def mistake_words(self, mistake: Decision, who: str = YOU) -> str:
        move, best = (move_row(self._game, each) for each in (mistake.move, mistake.best))
        values = mistake.value, mistake.value + float(mistake.cost)
        for digits in range(5):  # the fewest decimals that tell the two moves apart
            worth, best_worth = (self.worth_words(value, digits) for value in values)
            if worth != best_worth:
                break
        choice = f'{who} chose "{move}" {mistake.situation}'.rstrip()
        return f'{choice}. That {worth}, and "{best}" {best_worth}.'

    def outcome(self, last: Moment) -> Outcome | None:
        if not isinstance(last.event, Ended):
            return None
        own = {self._match.scoring.outcome(last.event.payoffs, seat) for seat in self.people}
        return next((outcome for outcome in Outcome if outcome in own), None)

    def _verdict(self, payoffs: Payoffs, names: Names) -> str:
        """How each person has fared, and the payoffs unless one seat simply took the prize."""
        scoring = self._match.scoring
        outcomes = [scoring.outcome(payoffs, seat) for seat in self._seats]
        if not scoring.has_outcomes:
            score = amount_words(payoffs[0]).removeprefix("+")
            return f"{does(self._subject(0, names), 'score')} {score}."
        seats = [*self.people]
        is_plain = scoring.payoffs_are == "shares" and Outcome.TIE not in outcomes
        if is_plain:
            seats += [s for s in self._seats if outcomes[s] == Outcome.WIN and s not in seats]
        sentences = [
            f"{does(self._subject(seat, names), RESULT_VERBS[outcome])}."
            for seat in seats
            if (outcome := outcomes[seat])
        ]
        if all(outcomes[seat] == Outcome.TIE for seat in seats):
            sentences = ["It is a tie."]
        if not is_plain:
            lead = "The payoffs are" if len(payoffs) > 1 else "The payoff is"
            sentences.append(f"{lead} {', '.join(map(amount_words, payoffs))}.")
        return " ".join(sentences)

    def line(self, moments: Sequence[Moment], place: int, names: Names) -> str:
        event, state, _ = moments[place]
        if isinstance(event, Ended):
            return self._verdict(event.payoffs, names)
        assert isinstance(event, Moved)
        words = f"{self.name(event.seat, names)}: {move_row(self._game, event.move)}"
        if drawn := self._drawn(event, state):
            words += f", {'get' if words.startswith(f'{YOU}:') else 'gets'} {Row('', drawn)}"
        remark = self._remark(moments, place)
        return f"{words} ({remark})" if remark else words

    def _turn(self, moments: Sequence[Moment], places: list[int], first: int) -> list[ShownMove]:
        """The moves at these places. Of several like draws in a row, the last has the remark."""
        moves: list[ShownMove] = []
        for place in places:
            event: Any = moments[place].event
            words = str(move_row(self._game, event.move))
            drawn = self._drawn(event, moments[place].state)
            if moves and drawn and getattr(moments[place - 1].event, "move", None) == event.move:
                moves[-1], words = evolve(moves[-1], remark=""), ""
            moves.append(ShownMove(words, drawn, self._remark(moments, place), place - first))
        return moves

    def _hand(self, seat: int, state: Any, rows: list[Row], names: Names) -> ShownHand:
        score, policy = self.scores(state)[seat], self._match.labels[seat]
        has_policy = policy != HUMAN and seat not in self._match.scoring.idle_seats
        return ShownHand(
            self.name(seat, names),
            pieces=tuple(piece for row in rows if row.label == seat for piece in row.pieces),
            total="" if score is None else _score_words(score),
            about=policy_words(policy) if has_policy else "",
        )

    def _layout(
        self, moments: Sequence[Moment], told: int, names: Names, choice: OpenChoice | None
    ) -> Scene:
        last = moments[-1].event if moments else None
        state = moments[-1].state if moments else self._referee.initial
        rows = self._rows(state)
        hands = [self._hand(seat, state, rows, names) for seat in self._seats]
        prompt = ""
        if choice:
            hands[choice.seat] = evolve(hands[choice.seat], is_active=len(hands) > 1)
            name = hands[choice.seat].name
            prompt = "Your move." if name == YOU else f"{name}, your move."
        new = [n for n in range(told, len(moments)) if isinstance(moments[n].event, Moved)]
        new = new[-SHOWN_MOVES:]
        turns = (
            ShownTurn(self.name(seat, names), tuple(self._turn(moments, [*places], new[0])))
            for seat, places in groupby(new, lambda n: getattr(moments[n].event, "seat", None))
        )
        return Scene(
            far=tuple(hand for hand in hands if len(hands) > 1 or hand.total or hand.pieces),
            turns=tuple(turns),
            board=tuple(row for row in rows if isinstance(row.label, str)),
            beats=len(new),
            prompt=prompt,
            verdict=self._verdict(last.payoffs, names) if isinstance(last, Ended) else "",
        )

    def pauses(self, moments: Sequence[Moment], told: int, to_move: int | None) -> list[Pause]:
        """A page waits where chance has ended a person's turn, and where people take over."""
        moves = [(n, m.event) for n, m in enumerate(moments) if isinstance(m.event, Moved)]
        turns = [(n, event.seat, event.drawn) for n, event in moves if n >= told]
        if to_move is not None:
            turns.append((len(moments), to_move, None))
        pauses, person, has_drawn = [], None, False
        for place, seat, drawn in turns:
            if seat is None:  # what the table deals is part of the turn that it follows
                continue
            is_person = seat in self.people
            takes_over = is_person and person not in (None, seat)
            if takes_over or (has_drawn and not is_person):
                pauses.append(Pause(place, seat if takes_over else None))
            person, has_drawn = seat if is_person else person, is_person and drawn is not None
        return pauses
