"""People's rounds of a `Rules` game at the terminal, where a move is picked from a list."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from twentyone.engine import UsageError
from twentyone.engine.play import Match
from twentyone.engine.query import NO_QUESTION
from twentyone.engine.rules import AnyMove, seat_words, token_words
from twentyone.engine.stats import unit_of
from twentyone.engine.text import printable, sentence

from .parsing import tidy
from .session import Session
from .terminal import QUIT, can_redraw, note, progress_bar, wrapped
from .views.captions import seating_clause
from .views.moves import rules_in_words, word_for
from .views.pictures import board_lines
from .views.seat_board import SeatBoard, in_columns


def _spelling(text: str) -> str:
    """The same for "Keep 1, 5" and "keep 1 5"."""
    return " ".join(tidy(text).lower().replace(",", " ").split())


def _number_mark(words: Mapping[AnyMove, str]) -> str:
    """What a number in the list starts with, where a bare one would read as a move."""
    return "#" if any(_spelling(each)[:1].isdigit() for each in words.values()) else ""


def move_in(reply: str, words: Mapping[AnyMove, str]) -> AnyMove:
    """The legal move that was typed as its words, a unique start of them, or its number."""
    typed, mark = _spelling(reply), _number_mark(words)
    found = [move for move, each in words.items() if _spelling(each) == typed]
    if place := re.fullmatch(r"# ?(\d{1,9})" if mark else r"#? ?(\d{1,9})\.?", typed):
        found = [move for number, move in enumerate(words, 1) if number == int(place[1])]
    elif typed and not typed.isdigit() and not found:
        found = [move for move in words if _spelling(token_words(move)) == typed]
        found = found or [move for move in words if _spelling(words[move]).startswith(typed)]
    if len(found) == 1:
        return found[0]
    problem = "fits several moves" if found else "is not a move here"
    raise UsageError(f"{reply!r:.20} {problem}. Type a move, or {mark}1 to {mark}{len(words)}.")


def can_give_hints(match: Match) -> bool:
    """Solves the game, and says why if that cannot be done."""
    try:
        with progress_bar("Solving for hints", None):
            match.solver.odds(NO_QUESTION)
    except UsageError as error:
        for line in wrapped(f"Playing without hints: {error}."):
            note(line)
        return False
    return True


class SeatSession(Session):
    @cached_property
    def _quits(self) -> Sequence[str]:
        """A word that starts one of the game's moves is left to that move."""
        moves = [_spelling(word_for(move, self._game)) for move in self._match.view.all_moves]
        return [word for word in QUIT if not any(move.startswith(word) for move in moves)]

    def _rules(self) -> list[str]:
        seating = f"{sentence(seating_clause(self._match.matchup))}."
        keys = "Type a move, the start of it or its number, then Enter. ? shows this again."
        return wrapped(f"{rules_in_words(self._match)} {seating}", 1) + wrapped(keys, 1)

    def _new_view(self, number: int) -> SeatBoard:
        return SeatBoard(self._match, number)

    def _before_prompt(self, hints: Sequence[str], advice: Sequence[str]) -> None:
        if self._view and (can_redraw() or not advice):
            self._view.before_prompt([*hints, *advice])
            return
        for line in advice or [*board_lines(self._match, self._state), *hints]:
            note(line)

    def _menu(self, words: Mapping[AnyMove, str]) -> list[str]:
        mark, size = _number_mark(words), len(str(len(words))) + 1
        lines = {
            move: f"{f'#{number}' if mark else f'{number}.':>{size}} {printable(each)}"
            for number, (move, each) in enumerate(words.items(), 1)
        }
        longest = max(map(len, lines.values()))
        for hint in self._live.rounds.hints() if self._hints else ():
            worth = unit_of(self._match.scoring).result(hint.value).removesuffix(" of rounds")
            best = "  <- best" if hint.is_best else ""
            lines[hint.move] = f"{lines[hint.move]:<{longest}}  {worth}{best}"
        return in_columns([*lines.values()])

    def _ask_move(self, state: object) -> AnyMove:
        self._state, self._was_asked = state, True
        words = {move: word_for(move, self._game) for move in self._live.legal_moves()}
        seat = sentence(seat_words(self._live.rounds.seat))
        prompt = f"{seat}, your move ({[*self._quits, 'Ctrl-C'][0]} quits)?"
        return self._ask(prompt, lambda reply: move_in(reply, words), self._menu(words))
