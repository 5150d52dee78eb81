"""The page that steps through one round of a log, for a player or for the teacher."""

from collections.abc import Callable, Sequence

from flask import abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from twentyone.engine import Moment, Rules
from twentyone.engine.play import Decision
from twentyone.events import Seat
from twentyone.replays import Log, review

from .. import parsing
from ..views.moves import rules_in_words
from ..views.reviews import mistake_words
from .board_scenes import BoardScene, board_scene, seat_names
from .scenes import Scene, scene_of
from .solving import why_unsolved


def _players_steps(moments: Sequence[Moment]) -> list[int]:
    seats = (getattr(moment.event, "seat", None) for moment in moments)
    return [step for step, seat in enumerate(seats, 1) if seat == Seat.PLAYER]


def step_of(log: Log, mistake: Decision) -> int:
    """The step of this page that shows the move.

    The page holds a hole card back, so its steps differ from the log's events. The player's own
    events come in the same order in both.
    """
    if isinstance(log.game, Rules):  # nothing is hidden there
        return mistake.event
    moments = log[mistake.round].moments
    steps = _players_steps(log.match.view.as_seen(moments))
    return steps[_players_steps(moments).index(mistake.event)]


def replay_page(
    log: Log,
    typed: str | None,
    address: Callable[..., str],
    back: tuple[str, str],
    *,
    advises: bool = False,
) -> ResponseReturnValue:
    """`address(round=, event=)` gives a link to this page. `back` is a link's words and address.

    If it `advises`, it marks the player's mistakes.
    """
    numbers = log.numbers
    if not numbers:
        abort(404, "No round of this game has been finished yet.")
    number = parsing.number("a round", typed or request.args.get("go") or str(numbers[0]))
    if number not in numbers:
        held = f"rounds {numbers[0]:,} to {numbers[-1]:,}"
        abort(404, f"There is no such round. This log has {held}.")
    if typed is None:
        return redirect(address(round=number))
    match = log.match
    moments = match.view.as_seen(log[number].moments)
    shown = parsing.number("an event", request.args.get("event", str(len(moments))))
    if not 1 <= shown <= len(moments):
        abort(404, f"There is no such event. Round {number:,} has {len(moments)}.")
    unsolved = why_unsolved(match) if advises else ""
    mistakes = review(log, range(number, number + 1)).decisions if advises and not unsolved else ()

    def scene(count: int) -> Scene | BoardScene:
        """The round after so many events."""
        if not isinstance(match.game, Rules):
            return scene_of(match, moments[:count], count - 1, "Player")
        return board_scene(
            match, moments[:count], count - 1, None, seat_names(match, for_player=False)
        )

    def link(round_number: int, event: int | None = None) -> str | None:
        return address(round=round_number, event=event) if round_number in numbers else None

    return render_template(
        "replay.html",
        title=log.header.name or log.path.name,
        rules=rules_in_words(match),
        has_dealer=len(match.game.seats) > 1,
        number=number,
        numbers=numbers,
        shown=shown,
        scene=scene(shown),
        story=scene(len(moments)).story,
        unsolved=unsolved,
        mistakes={step_of(log, each): mistake_words(each, log.game) for each in mistakes},
        link=link,
        earlier=link(number, shown - 1) if shown > 1 else link(number - 1),
        later=link(number, shown + 1) if shown < len(moments) else link(number + 1, 1),
        search=address(),
        back=back,
    )
