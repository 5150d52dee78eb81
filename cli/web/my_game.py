"""A player's pages about their own game: its review, its log and its replay."""

import shlex
from functools import partial
from typing import Any

from flask import abort, g, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from twentyone.engine import FairSeed
from twentyone.engine.play import Names, commitment_to
from twentyone.replays import Log
from twentyone.replays.analysis.reviews import grade_of, review_with_habits

from ..views import reviews
from .guards import classroom
from .limits import RANKED_DECISIONS
from .players import own_game, pages
from .replaying import listed_mistakes, replay_page
from .solving import NOT_YET, why_unsolved
from .table_game import TableGame

__all__ = ["pages"]


def _visit(game_id: str) -> TableGame:
    """The player's game. Any error page will lead back to its review."""
    game = own_game(game_id)
    g.back = "My game", url_for(".my_game", game_id=game_id)
    return game


def _may_advise(game: TableGame) -> bool:
    """A table without hints names no better move while the game can still go on."""
    return classroom().allows_hints or game.saved.closed


def _judgement(log: Log, seat: int, names: Names) -> dict[str, Any]:
    """What the review page says of one person's moves. It grades them as the class board does."""
    (found, habits), name = review_with_habits(log, seat), log.match.view.name(seat, names)
    grade, verdict = found.grade, reviews.verdict(found)
    if habits and found.decisions and found.choices >= RANKED_DECISIONS:
        grade, size = grade_of(habits.cost, found.scale), reviews.unit(found).size(habits.cost)
        verdict = f"In the long run, playing like this costs {size}."
    return {
        "name": name,
        "review": found,
        "grade": grade,
        "conditions": reviews.conditions(log.match, found.hints, found.indices),
        "verdict": verdict,
        "mistakes": listed_mistakes(log, found.decisions, name),
        "sheet": reviews.result_parts(found),
    }


def _audit_command(log: Log, fair: FairSeed) -> str:
    """The command that audits the log, quoted for a POSIX shell whatever the table runs on."""
    flags = ["--commitment", fair.commitment, "--word", fair.word]
    return shlex.join(["twentyone", "audit", log.path.name, *flags])


@pages.get("/games/<game_id>/review")
def my_game(game_id: str) -> ResponseReturnValue:
    saved = (game := _visit(game_id)).saved
    g.back = "New game", url_for(".start")
    if not saved.closed:
        g.back = "Back to the table", url_for(".table", game_id=game_id)
    log = game.open_log()
    fair = log.header.fair_seed if saved.closed else None
    unsolved = why_unsolved(log.match) if _may_advise(game) else ""
    view = log.match.view
    judged = view.people if _may_advise(game) and not unsolved else []
    return render_template(
        "review.html",
        saved=saved,
        rounds=len(log),
        replay=partial(url_for, ".replay", game_id=game_id),
        people=[_judgement(log, seat, saved.names(view)) for seat in judged],
        unsolved=unsolved,
        is_being_solved=unsolved == NOT_YET,
        commitment=commitment_to(log.header.secret or b""),
        fair=fair,
        audit_command=fair and _audit_command(log, fair),
    )


@pages.get("/games/<game_id>/log")
def download(game_id: str) -> ResponseReturnValue:
    if not (game := _visit(game_id)).saved.closed:
        abort(403, "The log holds the seed, which gives every draw away. End the game first.")
    path = game.open_log().path.absolute()
    return send_file(path, "application/octet-stream", as_attachment=True)


@pages.get("/games/<game_id>/rounds")
@pages.get("/games/<game_id>/rounds/<round>")
def replay(game_id: str, round: str | None = None) -> ResponseReturnValue:
    game, address = _visit(game_id), partial(url_for, ".replay", game_id=game_id)
    names = game.saved.names((log := game.open_log()).match.view)
    return replay_page(log, round, address, names, advises=_may_advise(game))
