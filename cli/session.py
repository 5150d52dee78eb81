"""People's rounds at the terminal: what is shown, and what is asked."""

import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import ceil
from typing import TypeVar

from twentyone.engine import Moment, UsageError
from twentyone.engine.play import Hint, Option, checked_roll
from twentyone.engine.query import Count
from twentyone.engine.rules import AnyMove, faces_of
from twentyone.engine.text import printable, sentence
from twentyone.events import Seat
from twentyone.replays import LiveGame

from . import parsing
from .quiz import QUESTION, Quiz, count_in, how_to_count
from .terminal import QUIT, ask, can_redraw, note, paint, paragraph, say, width, wrapped
from .views.data import print_json, round_data
from .views.moves import move_in, number_mark, rules_in_words, spelling
from .views.pictures import scene_lines
from .views.story import COLOURS, standing, tell

HELP = ("?", "help", "rules")
OR_QUIT = " or [q]uit?"
MOST_UNASKED_ROUNDS = 20
MOST_PICTURES = 3
LONGEST_COLUMN = 6  # of a list of moves
COLOUR_CODE = re.compile(r"\x1b\[\d+m")
Answer = TypeVar("Answer")


class _QuitError(Exception):
    """The player left in the middle of a round."""


def score_words(live: LiveGame) -> str:
    return ", ".join(" ".join(part) for part in standing(live.rounds, {}))


def _in_columns(items: Sequence[str]) -> list[str]:
    """A short list in one column, and a long one in several. A game starts faster without rich."""
    size = max(map(len, items)) + 3
    columns = max(1, min(ceil(len(items) / LONGEST_COLUMN), width() // size))
    rows = ceil(len(items) / columns)
    lines = ("".join(item.ljust(size) for item in items[row::rows]) for row in range(rows))
    return [f"  {line}".rstrip() for line in lines]


class Session:
    """Tells each round's story, and below it shows the scene. A terminal redraws that in place."""

    def __init__(self, *, hints: bool, json: bool, quiz: bool = False, count: Count = None) -> None:
        self._hints, self._json, self._count = hints, json, count
        self.quiz = Quiz() if quiz else None
        self._say = note if json else say
        self._height = 0
        """How many rows the scene and its prompt take up on the screen."""

    def _rules(self) -> list[str]:
        keys = "Type a move, the start of it or its number, then Enter. ? shows this again."
        if all(option.replies for option in self._all_options):
            each = "".join(f"{option.key} to {option.row}, " for option in self._all_options)
            keys = each and f"Type {each}q to quit or ? for help, then Enter."
        counting = how_to_count(self._match, self._count) if self.quiz else ""
        texts = rules_in_words(self._match), keys, counting
        return [line for text in texts for line in wrapped(text, 1)]

    def _erase(self) -> None:
        if self._height:
            print(f"\x1b[{self._height}F\x1b[J", end="")
        self._height = 0

    def _scene_lines(self) -> list[str]:
        """The scene. Where the story is not told, its latest line comes with it."""
        scene = self._live.rounds.scene(self._names)
        latest = () if self._tells_story else scene.news[-1:]
        news = (paint(f"  {line}", COLOURS[scene.outcome], bold=True) for line in latest)
        return [*scene_lines(scene, MOST_PICTURES), *news]

    def _before_prompt(self, scene: list[str], menu: Sequence[str], advice: Sequence[str]) -> None:
        """Shows the scene and the menu. `advice` answers a reply that was not understood."""
        if self._json or (advice and not can_redraw()):
            for line in advice or [*scene, *menu]:
                note(line)
            return
        self._erase()
        if len(advice) > 1:  # the rules are too long to be erased again, so they join the story
            print("\n".join(paint(line, "cyan") for line in advice))
            advice = ()
        for line in (*scene, *(paint(line, "cyan") for line in (*menu, *advice))):
            print(line)
        if can_redraw():
            columns = shutil.get_terminal_size().columns
            sizes = (len(COLOUR_CODE.sub("", line)) for line in (*scene, *menu, *advice))
            self._height = sum(ceil(size / columns) or 1 for size in sizes) + 1

    def _ask(
        self,
        prompt: str,
        understand: Callable[[str], Answer],
        scene: Sequence[str] = (),
        menu: Sequence[str] = (),
    ) -> Answer:
        """Asks until a reply is understood. `understand` raises what is wrong with any other."""
        advice: list[str] = []
        while True:
            self._before_prompt([*scene], menu, advice)
            if (reply := ask(prompt)) is None or reply in self._quits:
                raise _QuitError
            try:
                return understand(reply)
            except UsageError as error:
                advice = self._rules() if reply in HELP else [sentence(str(error))]

    def _hint_words(self, hint: Hint) -> str:
        words = self._match.view.worth_words(hint.value).removeprefix("earns ")
        words = words if hint.is_exact else f"about {words}"
        if hint.chances:
            words = "win {:6.2%}, tie {:6.2%}, lose {:6.2%}".format(*map(float, hint.chances))
        return words + ("  <- best" if hint.is_best else "")

    def _menu(self, options: Sequence[Option]) -> list[str]:
        """The numbered moves with any hints. Moves that have keys are listed only for hints."""
        hints = self._live.rounds.hints() if self._hints else []
        if options[0].replies and not hints:
            return []
        entries, mark = {}, number_mark(options)
        for option in options:
            words, number = printable(str(option.row)), f"#{option.name}" if mark else option.name
            numbered = f"{number + ('' if mark else '.'):>{len(options[-1].name) + 1}} {words} "
            entries[option.move] = f"{sentence(words)}:" if option.replies else numbered
        size = 0 if options[0].replies else max(map(len, entries.values()))
        for hint in hints:
            entries[hint.move] = f"{entries[hint.move]:<{size}} {self._hint_words(hint)}"
        notes = [f"  {line}" for hint in hints for line in wrapped(sentence(hint.note), 3)]
        return _in_columns([*entries.values()]) + notes

    def _ask_move(self, _: object) -> AnyMove:
        scene, self._was_asked = self._live.rounds.scene(self._names), True
        prompt = f"{scene.prompt.removesuffix('.')} ({[*self._quits, 'Ctrl-C'][0]} quits)?"
        if scene.options[0].replies:
            keys = (option.replies[:2] for option in scene.options)
            prompt = f"{scene.prompt} {', '.join(w.replace(k, f'[{k}]', 1) for k, w in keys)}"
            prompt += OR_QUIT if len(prompt) < width() - len(OR_QUIT) - 2 else "?"
        lines, menu = self._scene_lines(), self._menu(scene.options)
        return self._ask(printable(prompt), lambda text: move_in(text, scene.options), lines, menu)

    def ask_roll(self, seat: Seat) -> tuple[int, ...]:
        """Asks what real dice show."""
        die, self._was_asked = self._match.backend.die(), True
        are_digits = all(0 <= face <= 9 for face in faces_of(die))

        def roll_in(reply: str) -> tuple[int, ...]:
            return checked_roll(die, parsing.faces(reply, die.count if are_digits else 1))

        who = "yourself" if seat == Seat.PLAYER else "the dealer"
        example = " ".join(map(str, die.outcomes[len(die.outcomes) // 2]))
        prompt = f"Roll for {who}. What came up (such as {example})?"
        return self._ask(prompt, roll_in, self._scene_lines() if can_redraw() else ())

    def _play_round(self) -> None:
        self._was_asked, seen = False, list[Moment]()

        def watch(moment: Moment) -> None:
            self._erase()
            seen.append(moment)
            if self._tells_story:
                tell(self._match, seen, len(seen) - 1, self._names)

        if self._json:
            print_json(round_data(self._live.play_round(self._ask_move)))
        else:
            say(f"Round {self._live.next_round:,}", bold=True)
            self._live.play_round(self._ask_move, watch)
            for line in self._scene_lines():
                print(line)
            paragraph(f"Score: {score_words(self._live)}")
            say()
        sys.stdout.flush()

    def _ask_count(self, finished: int) -> None:
        if self.quiz and self.quiz.is_due(finished):
            count = self._live.rounds.running_count(self._count)
            self.quiz = self.quiz.answered(finished, self._ask(QUESTION, count_in), count)
            self._height = 0  # the question stays above its verdict
            self._say(self.quiz.verdict)
            self._say("")

    def _wants_another(self) -> bool:
        while sys.stdin.isatty():
            if (reply := ask("Enter plays another round, q quits.")) not in HELP:
                return reply not in (None, "n", "no", *QUIT)
            for line in self._rules():
                note(line)
        return False

    def run(self, live: LiveGame, rounds: int | None) -> None:
        """Plays until the log holds so many rounds, or the player quits."""
        self._live, self._match, view = live, live.rounds.match, live.rounds.match.view
        self._names, self._all_options = view.as_you, view.options(view.all_moves)
        # Hands show a whole round, so where they can be redrawn, nothing has to scroll away.
        self._tells_story = not (can_redraw() and view.scene((), 0, {}).near)
        # A word that starts one of the game's moves is left to that move.
        moves = [spelling(str(option.row)) for option in self._all_options]
        self._quits = [word for word in QUIT if not any(move.startswith(word) for move in moves)]
        for line in [*self._rules(), ""]:
            self._say(line)
        # Without prompts there is no place to quit, so the game stops to offer one.
        most_unasked, unasked = MOST_UNASKED_ROUNDS if moves else 1, 0
        with suppress(_QuitError):
            while rounds is None or live.score.total() < rounds:
                number = live.next_round
                try:
                    self._play_round()
                    self._ask_count(number)
                    unasked = 0 if self._was_asked else unasked + 1
                except (_QuitError, KeyboardInterrupt):
                    if live.next_round == number:
                        note(f"Round {number:,} was left midway, so it is dropped.")
                    raise
                if rounds is None and unasked >= most_unasked and not self._wants_another():
                    return
