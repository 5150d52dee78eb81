"""A player's pages: the start page and the table."""

import secrets

from attrs import evolve
from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from twentyone.engine import UsageError
from twentyone.engine.basics import MAX_NAME, sentence
from twentyone.engine.rounds import commitment_to
from twentyone.engine.rules import as_number

from ..views.moves import key_for, rules_in_words, word_for
from .guards import hall
from .hall import USUAL_WORD, FullTableError, Wish
from .limits import MAX_PLAYER_NAME
from .scenes import scene_of, signed
from .table_game import DEAL, StalePageError, TableGame

SEE_OTHER = 303
LISTED_ENDED_GAMES = 20

pages = Blueprint("player", __name__)


def own_game(game_id: str) -> TableGame:
    if not (game := hall().game(g.owner, game_id)):
        abort(404, "This browser has no such game. A game stays with the browser that started it.")
    return game


def _start_page(wish: Wish, problem: UsageError | None = None) -> str:
    games = [game.ticket for game in hall().games_of(g.owner)]
    in_the_way = hall().game_in_the_way(g.owner)
    return render_template(
        "start.html",
        wish=wish,
        name=(wish.name or (games[0].name if games else ""))[:MAX_PLAYER_NAME],
        problem=problem and f"{sentence(str(problem))}.",
        offers=hall().offers,
        aims_at_21=all(offer.aims_at_21 for offer in hall().offers.values()),
        allows_hints=hall().allows_hints,
        commitment=commitment_to(hall().secret_for(g.owner, wish.nonce)),
        usual_word=USUAL_WORD,
        open_games=[ticket for ticket in games if not ticket.closed],
        ended_games=[ticket for ticket in games if ticket.closed][:LISTED_ENDED_GAMES],
        in_the_way=in_the_way and in_the_way.ticket,
        longest={"name": MAX_PLAYER_NAME, "word": MAX_NAME},
    )


def _new_wish() -> Wish:
    return Wish(secrets.token_hex(16), "", next(iter(hall().offers)), "", hints=False)


@pages.get("/")
def start() -> ResponseReturnValue:
    return _start_page(_new_wish())


@pages.post("/")
def start_game() -> ResponseReturnValue:
    nonce, name, offer, word, ends = (
        request.form.get(key, "") for key in ("nonce", "name", "game", "word", "ends")
    )
    wish = Wish(nonce, name, offer, word, "hints" in request.form, ends)
    try:
        game = hall().start(g.owner, wish)
    except StalePageError as error:
        return _start_page(evolve(wish, nonce=_new_wish().nonce, word=""), error), 409
    except UsageError as error:
        return _start_page(wish, error), 503 if isinstance(error, FullTableError) else 400
    return redirect(url_for(".table", game_id=game.ticket.id), SEE_OTHER)


@pages.get("/games/<game_id>")
def table(game_id: str) -> ResponseReturnValue:
    if not (sight := (game := own_game(game_id)).sight()):
        return redirect(url_for(".my_game", game_id=game_id, stale=request.args.get("stale")))
    rules, hints = (
        sight.match.game,
        {hint.move: hint for hint in sight.hints if hall().allows_hints},
    )
    moves = [
        (move, sentence(word_for(move, rules)), key_for(move, rules), hints.get(move))
        for move in sight.legal
    ]
    return render_template(
        "table.html",
        ticket=game.ticket,
        sight=sight,
        scene=scene_of(sight.match, sight.moments, sight.told),
        moves=moves or [(DEAL, "Next round", "n", None)],
        rules=rules_in_words(sight.match),
        has_dealer=len(rules.seats) > 1,
        net=signed(as_number(sight.net)) if sight.match.pays_amounts else "",
    )


@pages.post("/games/<game_id>")
def move(game_id: str) -> ResponseReturnValue:
    try:
        own_game(game_id).act(request.form.get("turn", ""), request.form.get("move", ""))
    except StalePageError:
        return redirect(url_for(".table", game_id=game_id, stale=1), SEE_OTHER)
    return redirect(url_for(".table", game_id=game_id), SEE_OTHER)


@pages.get("/games/<game_id>/end")
def ask_before_ending(game_id: str) -> ResponseReturnValue:
    sight = (game := own_game(game_id)).sight()
    if not (sight and sight.legal):
        return redirect(url_for(".table", game_id=game_id))
    return render_template("ending.html", ticket=game.ticket, sight=sight)


@pages.post("/games/<game_id>/end")
def end(game_id: str) -> ResponseReturnValue:
    """An open hand is held only if the player was asked about that very hand."""
    sight = (game := own_game(game_id)).sight()
    if sight and sight.legal and request.form.get("asked") != sight.turn:
        return redirect(url_for(".ask_before_ending", game_id=game_id), SEE_OTHER)
    game.close()
    return redirect(url_for(".my_game", game_id=game_id), SEE_OTHER)
