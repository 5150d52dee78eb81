"""The moments of a `Rules` game, laid out for a page."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from twentyone.engine import Moment
from twentyone.engine.backends.any_rules import BoardView
from twentyone.engine.play import Match
from twentyone.engine.rules import HUMAN, label, seat_words, token_words
from twentyone.engine.text import sentence
from twentyone.events import Card, Ended, Moved, Outcome
from twentyone.events.move_codebook import top_seat

from ..views.moves import rule_words
from ..views.story import story_line
from .scenes import LAST_BEAT, Tile, card_tile, die_tile

SHOWN_MOVES = 100


class Sitter(NamedTuple):
    name: str
    about: str
    score: str
    is_active: bool


class Deed(NamedTuple):
    """One move. It has no words if it repeats the move before it."""

    words: str
    tiles: list[Tile]
    remark: str


class BoardScene(NamedTuple):
    seats: list[Sitter]
    lines: list[str]
    turns: list[tuple[str, list[Deed]]]
    """The latest moves, under the name of each seat that made some in a row."""
    story: list[str]
    outcome: Outcome | None
    """A win if a person has won."""
    verdict: str
    beats: int


def seat_names(match: Match, *, for_player: bool) -> list[str]:
    """A player who shares the screen with nobody is "You"."""
    is_alone = for_player and match.policies.count(HUMAN) == 1
    seats = enumerate(match.policies)
    return ["You" if is_alone and p == HUMAN else sentence(seat_words(seat)) for seat, p in seats]


def _tiles(view: BoardView, event: Moved) -> list[Tile]:
    if event.drawn is None:
        return []
    if view.rolls_dice(event.move):
        return [*map(die_tile, event.drawn)]
    if isinstance(event.drawn, Card):
        return [card_tile(event.drawn)]
    return [Tile(words := token_words(event.drawn), words, is_plain=True)]


def _deeds(view: BoardView, moments: Sequence[Moment], run: list[int], first: int) -> list[Deed]:
    """The moves at these places. Of several like moves in a row, only the last has its remark."""
    deeds: list[Deed] = []
    for place in run:
        event, before = moments[place].event, moments[place - 1] if place else None
        assert isinstance(event, Moved)
        beat, words = min(LAST_BEAT, place - first), view.move_words(event.move)
        tiles = [tile._replace(beat=beat) for tile in _tiles(view, event)]
        if deeds and tiles and before and getattr(before.event, "move", None) == event.move:
            deeds[-1], words = deeds[-1]._replace(remark=""), ""
        deeds.append(Deed(words, tiles, view.remark(before, moments[place])))
    return deeds


def _outcome(match: Match, ended: Ended) -> Outcome:
    if top_seat(ended.payoffs) is None:
        return Outcome.TIE if min(ended.payoffs) >= 0 or ended.payoffs[1:] else Outcome.LOSS
    return Outcome.WIN if match.policies[top_seat(ended.payoffs) or 0] == HUMAN else Outcome.LOSS


def board_scene(
    match: Match, moments: Sequence[Moment], told: int, to_move: int | None, names: list[str]
) -> BoardScene:
    """It shows the moves after the first `told` moments, and the state that they lead to."""
    view = match.view
    assert isinstance(view, BoardView)
    last, state = (moments[-1].event, moments[-1].state) if moments else (None, view.initial)
    seats = [
        Sitter(
            name,
            "" if policy == HUMAN else rule_words(match.game, label(policy)),
            "" if score is None else f"{round(score, 2):,}",
            seat == (top_seat(last.payoffs) if isinstance(last, Ended) else to_move),
        )
        for seat, (name, policy, score) in enumerate(
            zip(names, match.policies, view.scores(state), strict=True)
        )
    ]
    new = [n for n in range(told, len(moments)) if isinstance(moments[n].event, Moved)]
    new = new[-SHOWN_MOVES:]
    turns = [
        ("The table" if seat is None else names[seat], _deeds(view, moments, [*run], new[0]))
        for seat, run in groupby(new, lambda place: getattr(moments[place].event, "seat", None))
    ]
    story = [story_line(match, moments[max(0, n - 1) : n + 1]) for n in range(len(moments))]
    outcome, verdict = (_outcome(match, last), story[-1]) if isinstance(last, Ended) else (None, "")
    if "You" in names:
        yours = sentence(seat_words(names.index("You")))
        verdict = re.sub(rf"^{yours} (win|lose|gain)s", r"You \1", verdict)
    beats = min(LAST_BEAT, len(new))
    return BoardScene(seats, view.board(state), turns, story, outcome, verdict, beats)
