"""A person's rounds at the terminal: what is shown, and what is asked."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from twentyone.engine import Action, Rules, UsageError
from twentyone.engine.play import Hint, checked_roll
from twentyone.engine.query import Count
from twentyone.engine.rules import AnyMove, as_number, faces_of, seat_words
from twentyone.engine.text import plural, sentence, signed
from twentyone.events import Outcome, Seat
from twentyone.replays import LiveGame

from . import parsing
from .quiz import QUESTION, Quiz, count_in, how_to_count
from .terminal import QUIT, ask, can_redraw, note, say, width, wrapped
from .views.board import Board
from .views.data import print_json, round_data
from .views.moves import REPLIES, YES, hint_words, key_for, menu, rules_in_words, word_for
from .views.seat_board import SeatBoard
from .views.story import Storyteller

HELP = ("?", "help", "rules")
OR_QUIT = " or [q]uit?"
MOST_UNASKED_ROUNDS = 20
Answer = TypeVar("Answer")


class _QuitError(Exception):
    """The player left in the middle of a round."""


def score_words(live: LiveGame) -> str:
    rounds = live.rounds
    if isinstance(rounds.match.game, Rules):
        sums = (f"{round(as_number(payoff), 4):,.10g}" for payoff in rounds.payoffs)
        seats = ", ".join(f"{seat_words(seat)} has {each}" for seat, each in enumerate(sums))
        return f"after {plural(live.score.total(), 'round')}, {seats}"
    net = (
        f", net {signed(as_number(rounds.net))}"
        if ("amount" in rounds.match.backend.event_columns)
        else ""
    )
    return "won {}, tied {}, lost {}".format(*(live.score[each] for each in Outcome)) + net


class Session:
    def __init__(self, *, hints: bool, json: bool, quiz: bool = False, count: Count = None) -> None:
        self._hints, self._json, self._count = hints, json, count
        self.quiz = Quiz() if quiz else None
        self._view: Board | SeatBoard | Storyteller | None = None

    @property
    def _quits(self) -> Sequence[str]:
        return QUIT

    def _rules(self) -> list[str]:
        game, moves = self._game, self._match.view.all_moves
        keys = "".join(f"{key_for(move, game)} to {word_for(move, game)}, " for move in moves)
        keys = f"Type {keys}q to quit or ? for help, then Enter."
        counting = wrapped(how_to_count(self._match, self._count), 1) if self.quiz else []
        return (
            wrapped(rules_in_words(self._match), 1) + (wrapped(keys, 1) if moves else []) + counting
        )

    def _hint(self, hint: Hint) -> str:
        word = sentence(word_for(hint.move, self._game))
        return f"    {word}: {hint_words(hint)}" + ("  <- best" if hint.is_best else "")

    def _before_prompt(self, hints: Sequence[str], advice: Sequence[str]) -> None:
        """`advice` answers a reply that was not understood."""
        if isinstance(self._view, Board):
            self._view.before_prompt(advice if advice[1:] else [*hints, *advice])
        elif self._view and not advice:
            self._view.before_prompt(hints)
        else:
            for line in advice or hints:
                note(line)

    def _ask(
        self, prompt: str, understand: Callable[[str], Answer], hints: Sequence[str] = ()
    ) -> Answer:
        """Asks until a reply is understood. `understand` raises what is wrong with any other."""
        advice: list[str] = []
        while True:
            self._before_prompt(hints, advice)
            if (reply := ask(prompt)) is None or reply in self._quits:
                raise _QuitError
            try:
                return understand(reply)
            except UsageError as error:
                advice = self._rules() if reply in HELP else [sentence(str(error))]

    def _ask_move(self, state: object) -> AnyMove:
        legal, self._was_asked = self._live.legal_moves(), True

        def move_in(reply: str) -> AnyMove:
            if reply in YES and Action.DECLINE in legal:
                return legal[0]
            if chosen := [move for move in legal if reply in REPLIES[move]]:
                return chosen[0]
            keys = ", ".join(key_for(move, self._game) for move in legal)
            is_a_move = any(reply in REPLIES[move] for move in self._match.view.all_moves)
            problem = "is not a move here" if is_a_move else "is not a move"
            raise UsageError(f"{reply!r:.20} {problem}. Type {keys} or q, or ? for the rules.")

        given = self._live.rounds.hints() if self._hints else []
        notes = (
            f"    {line}" for hint in given if hint.note for line in wrapped(sentence(hint.note), 5)
        )
        hints = [*map(self._hint, given), *notes]
        question = f"{self._match.view.situation(state)} {menu(legal, self._game)}"
        has_room = len(question) < width() - len(OR_QUIT) - 2
        return self._ask(question + (OR_QUIT if has_room else "?"), move_in, hints)

    def ask_roll(self, seat: Seat) -> tuple[int, ...]:
        """What real dice show."""
        die, self._was_asked = self._match.backend.die(), True
        are_digits = all(0 <= face <= 9 for face in faces_of(die))

        def roll_in(reply: str) -> tuple[int, ...]:
            return checked_roll(die, parsing.faces(reply, die.count if are_digits else 1))

        who = "yourself" if seat == Seat.PLAYER else "the dealer"
        example = " ".join(map(str, die.outcomes[len(die.outcomes) // 2]))
        return self._ask(f"Roll for {who}. What came up (such as {example})?", roll_in)

    def _new_view(self, number: int) -> Board | SeatBoard | Storyteller:
        if can_redraw():
            return Board(self._match, number)
        return Storyteller(self._match, number, pictures=True)

    def _one_round(self) -> None:
        self._was_asked = False
        self._view = None if self._json else self._new_view(self._live.next_round)
        played = self._live.play_round(self._ask_move, self._view.tell if self._view else None)
        if self._view:
            self._view.finish(played.outcome or Outcome.TIE, f"Score: {score_words(self._live)}")
        else:
            print_json(round_data(played))
        sys.stdout.flush()

    def _ask_count(self, finished: int) -> None:
        if not (self.quiz and self.quiz.is_due(finished)):
            return
        self._view, count = None, self._live.rounds.running_count(self._count)
        self.quiz = self.quiz.answered(finished, self._ask(QUESTION, count_in), count)
        for line in (self.quiz.verdict, ""):
            (note if self._json else say)(line)

    def _wants_another(self) -> bool:
        while sys.stdin.isatty():
            if (reply := ask("Enter plays another round, q quits.")) not in HELP:
                return reply not in (None, "n", "no", *QUIT)
            for line in self._rules():
                note(line)
        return False

    def run(self, live: LiveGame, rounds: int | None) -> None:
        """Plays until the log holds so many rounds, or the player quits."""
        self._live, self._match = live, live.rounds.match
        self._game = self._match.game
        for line in [*self._rules(), ""]:
            (note if self._json else say)(line)
        # Without prompts there is no place to quit, so the game stops to offer one.
        most_unasked, unasked = MOST_UNASKED_ROUNDS if self._match.view.all_moves else 1, 0
        with suppress(_QuitError):
            while rounds is None or live.score.total() < rounds:
                number = live.next_round
                try:
                    self._one_round()
                    self._ask_count(number)
                    unasked = 0 if self._was_asked else unasked + 1
                except (_QuitError, KeyboardInterrupt):
                    if live.next_round == number:
                        note(f"Round {number:,} was left midway, so it is dropped.")
                    raise
                if rounds is None and unasked >= most_unasked and not self._wants_another():
                    return
