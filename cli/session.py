"""A person's rounds at the terminal: what is shown, and what is asked."""

import sys
from contextlib import suppress

from twentyone.engine import Move
from twentyone.engine.basics.phrases import sentence
from twentyone.engine.games.game import AnyGame
from twentyone.engine.games.policies import policy_words
from twentyone.engine.games.referee import referee_of
from twentyone.events import Outcome, Seat
from twentyone.replays import LiveGame

from .terminal import QUIT, ask, can_redraw, note, say, wrapped
from .views.board import Board
from .views.data import print_json, round_data
from .views.story import Storyteller

MOVES = dict.fromkeys(("r", "roll", "hit", "d", "draw"), Move.DRAW) | dict.fromkeys(
    ("h", "hold", "s", "stand", "stay"), Move.HOLD
)
HELP = ("?", "help", "rules")
MOST_UNASKED_ROUNDS = 20


class _QuitError(Exception):
    """The player left in the middle of a round."""


def score_words(live: LiveGame) -> str:
    return "won {}, tied {}, lost {}".format(*(live.score[each] for each in Outcome))


class Session:
    def __init__(self, game: AnyGame, live: LiveGame, *, hints: bool, json: bool) -> None:
        self._game, self._live, self._hints, self._json = game, live, hints, json
        self._verb = game.source.verb
        self._has_choices = Seat.PLAYER in game.default_policies

    def _rules(self) -> list[str]:
        game, words, dealer = self._game, referee_of(self._game).words, self._live.dealer
        rules = f"{words(game.in_words)}. {words(game.how_to_play)}".strip()
        if dealer is not None:
            rules += f" The dealer {policy_words(dealer)}{' or more' * isinstance(dealer, int)}."
        keys = (
            f"Type {self._verb[0]} to {self._verb}, h to hold, q to quit or ? for help, then Enter."
        )
        return [*wrapped(rules, 1), *wrapped(keys, 1) * self._has_choices]

    def _odds(self) -> list[str]:
        odds, best = self._live.odds(), self._live.best_move()
        return [
            "    {}: win {:6.2%}, tie {:6.2%}, lose {:6.2%}".format(word, *map(float, odds[move]))
            + "  <- best" * (move == best)
            for move, word in ((Move.DRAW, sentence(self._verb)), (Move.HOLD, "Hold"))
        ]

    def _ask_move(self, view: Board | Storyteller | None, total: int) -> Move:
        prompt = f"You have {total}. [{self._verb[0]}]{self._verb[1:]}, [h]old or [q]uit?"
        hints = self._odds() if view and self._hints else []
        advice: list[str] = []
        while True:
            if isinstance(view, Board):
                view.before_prompt([*hints, *advice])
            elif view and not advice:
                view.before_prompt(hints)
            for line in () if isinstance(view, Board) else advice:
                note(line)
            if (reply := ask(prompt)) is None or reply in QUIT:
                raise _QuitError
            if reply in MOVES:
                return MOVES[reply]
            wrong = (
                f"{reply!r:.20} is not a move. Type {self._verb[0]}, h or q, or ? for the rules."
            )
            advice = self._rules() if reply in HELP else [wrong]

    def _one_round(self) -> bool:
        """Plays a round on screen. Returns whether the player was asked anything."""
        game, number, asked = self._game, self._live.next_round, False
        view: Board | Storyteller | None = None
        if not self._json:
            view = Board(game, number) if can_redraw() else Storyteller(game, number, pictures=True)

        def choose(state: object) -> Move:
            nonlocal asked
            asked = True
            return self._ask_move(view, game.total(state, Seat.PLAYER))

        played = self._live.play_round(choose, view.tell if view else None)
        if view:
            view.finish(played.outcome, f"Score: {score_words(self._live)}")
        else:
            print_json(round_data(played))
        sys.stdout.flush()
        return asked

    def _wants_another(self) -> bool:
        while sys.stdin.isatty():
            if (reply := ask("Enter plays another round, q quits.")) not in HELP:
                return reply not in (None, "n", "no", *QUIT)
            for line in self._rules():
                note(line)
        return False

    def run(self, rounds: int | None) -> None:
        """Plays until the log holds so many rounds, or the player quits."""
        for line in [*self._rules(), ""]:
            (note if self._json else say)(line)
        # Without prompts there is no place to quit, so the game stops to offer one.
        live, patience, unasked = self._live, MOST_UNASKED_ROUNDS if self._has_choices else 1, 0
        with suppress(_QuitError):
            while rounds is None or live.score.total() < rounds:
                number = live.next_round
                try:
                    unasked = 0 if self._one_round() else unasked + 1
                except (_QuitError, KeyboardInterrupt):
                    if live.next_round == number:
                        note(f"Round {number:,} was left midway, so it is dropped.")
                    raise
                if rounds is None and unasked >= patience and not self._wants_another():
                    return
