"""The page that steps through one round of a log, for a player or for the teacher."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from flask import abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from twentyone.engine.play import YOU, Decision, Names
from twentyone.replays import Log, review

from .. import parsing
from ..views.moves import rules_in_words
from ..views.reviews import alike_mistakes
from .solving import why_unsolved

LISTED_MISTAKES = 50


class Mistake(NamedTuple):
    """A kind of mistake as a page lists it, with the place in the replay of its first time."""

    words: str
    times: int
    round: int
    step: int


def _step_of(log: Log, mistake: Decision) -> int:
    """How many moments the player had seen when they faced that choice."""
    return len(log.match.view.as_seen(log[mistake.round].moments[: mistake.event - 1]))


def listed_mistakes(log: Log, mistakes: Sequence[Decision], who: str) -> list[Mistake]:
    """The costliest kinds of mistake in a log."""
    words = log.match.view.mistake_words
    return [
        Mistake(words(first, who), 1 + len(others), first.round, _step_of(log, first))
        for first, *others in alike_mistakes(mistakes)[:LISTED_MISTAKES]
    ]


def _mistakes_by_step(log: Log, number: int, names: Names) -> dict[int, list[str]]:
    view, found = log.match.view, defaultdict(list)
    for seat in view.people:
        for mistake in review(log, range(number, number + 1), seat=seat).decisions:
            found[_step_of(log, mistake)].append(
                view.mistake_words(mistake, view.name(seat, names))
            )
    return dict(found)


def replay_page(
    log: Log, typed: str | None, address: Callable[..., str], names: Names, *, advises: bool
) -> ResponseReturnValue:
    """The page for the round that was typed. If it `advises`, it marks the people's mistakes.

    `address(round=, event=)` gives a link to this page.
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
    if not 0 <= shown <= len(moments):
        abort(404, f"There is no such event. Round {number:,} has {len(moments)}.")
    unsolved = why_unsolved(match) if advises else ""

    def link(round_number: int, event: int | None = None) -> str | None:
        return address(round=round_number, event=event) if round_number in numbers else None

    return render_template(
        "replay.html",
        title=", ".join(name for name in names.values() if name != YOU),
        rules=rules_in_words(match),
        number=number,
        numbers=numbers,
        shown=shown,
        scene=match.view.scene(moments[:shown], max(0, shown - 1), names),
        story=match.view.story(moments, names),
        unsolved=unsolved,
        mistakes=_mistakes_by_step(log, number, names) if advises and not unsolved else {},
        link=link,
        earlier=link(number, shown - 1) if shown > 1 else link(number - 1),
        later=link(number, shown + 1) if shown < len(moments) else link(number + 1, 1),
        search=address(),
    )
