"""A player's pages about their own game: its review, its log and its replay."""

from functools import partial

from flask import abort, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from twentyone.engine.plain.fair_seeds import commitment_to
from twentyone.replays import review

from ..views import reviews
from .players import own_game, pages
from .replaying import replay_page

SHOWN_MISTAKES = 50


@pages.get("/games/<game_id>/review")
def my_game(game_id: str) -> ResponseReturnValue:
    ticket, log = (game := own_game(game_id)).ticket, game.open_log()
    found = review(log)
    return render_template(
        "review.html",
        ticket=ticket,
        review=found,
        conditions=reviews.conditions(found, log.game),
        verdict=reviews.verdict(found),
        mistakes=[
            (d.round, reviews.mistake_words(d, log.game)) for d in found.decisions[:SHOWN_MISTAKES]
        ],
        sheets=[reviews.wrong_cells(found, log.game), reviews.result_parts(found)],
        commitment=commitment_to(log.header.secret or b""),
        fair=log.header.fair_seed if ticket.closed else None,
    )


@pages.get("/games/<game_id>/log")
def download(game_id: str) -> ResponseReturnValue:
    if not (game := own_game(game_id)).ticket.closed:
        abort(403, "The log holds the seed, which gives every draw away. End the game first.")
    return send_file(
        game.open_log().path.absolute(), "application/octet-stream", as_attachment=True
    )


@pages.get("/games/<game_id>/rounds")
@pages.get("/games/<game_id>/rounds/<round>")
def replay(game_id: str, round: str | None = None) -> ResponseReturnValue:
    back = "My game", url_for(".my_game", game_id=game_id)
    return replay_page(
        own_game(game_id).open_log(), round, partial(url_for, ".replay", game_id=game_id), back
    )
