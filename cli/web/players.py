"""A player's pages: the start page and the table."""

import secrets

from attrs import evolve
from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from twentyone.engine import UsageError
from twentyone.engine.basics import MAX_NAME, sentence, signed
from twentyone.engine.rounds import commitment_to
from twentyone.engine.rules import as_number

from ..views.moves import key_for, rules_in_words, word_for
from .classroom import USUAL_WORD, FullTableError, StartForm
from .guards import classroom
from .limits import MAX_PLAYER_NAME
from .scenes import scene_of
from .table_game import DEAL, StalePageError, TableGame

SEE_OTHER = 303
LISTED_ENDED_GAMES = 20

pages = Blueprint("player", __name__)


def own_game(game_id: str) -> TableGame:
    if not (game := classroom().game(g.owner, game_id)):
        abort(404, "This browser has no such game. A game stays with the browser that started it.")
    return game


def _start_page(form: StartForm, problem: UsageError | None = None) -> str:
    games = [game.saved for game in classroom().games_of(g.owner)]
    in_the_way = classroom().game_in_the_way(g.owner)
    return render_template(
        "start.html",
        form=form,
        name=(form.name or (games[0].name if games else ""))[:MAX_PLAYER_NAME],
        problem=problem and f"{sentence(str(problem))}.",
        offers=classroom().offers,
        aims_at_21=all(offer.aims_at_21 for offer in classroom().offers.values()),
        allows_hints=classroom().allows_hints,
        commitment=commitment_to(classroom().secret_for(g.owner, form.nonce)),
        usual_word=USUAL_WORD,
        open_games=[saved for saved in games if not saved.closed],
        ended_games=[saved for saved in games if saved.closed][:LISTED_ENDED_GAMES],
        in_the_way=in_the_way and in_the_way.saved,
        longest={"name": MAX_PLAYER_NAME, "word": MAX_NAME},
    )


def _blank_form() -> StartForm:
    return StartForm(secrets.token_hex(16), "", next(iter(classroom().offers)), "", hints=False)


@pages.get("/")
def start() -> ResponseReturnValue:
    return _start_page(_blank_form())


@pages.post("/")
def start_game() -> ResponseReturnValue:
    typed = {key: request.form.get(key, "") for key in ("nonce", "name", "game", "word", "ends")}
    form = StartForm(**typed, hints="hints" in request.form)
    try:
        game = classroom().start(g.owner, form)
    except StalePageError as error:
        return _start_page(evolve(form, nonce=_blank_form().nonce, word=""), error), 409
    except UsageError as error:
        return _start_page(form, error), 503 if isinstance(error, FullTableError) else 400
    return redirect(url_for(".table", game_id=game.saved.id), SEE_OTHER)


@pages.get("/games/<game_id>")
def table(game_id: str) -> ResponseReturnValue:
    if not (view := (game := own_game(game_id)).player_view()):
        return redirect(url_for(".my_game", game_id=game_id, stale=request.args.get("stale")))
    rules = view.match.game
    hints = {hint.move: hint for hint in view.hints if classroom().allows_hints}
    moves = [
        (move, sentence(word_for(move, rules)), key_for(move, rules), hints.get(move))
        for move in view.legal
    ]
    return render_template(
        "table.html",
        saved=game.saved,
        view=view,
        scene=scene_of(view.match, view.moments, view.told),
        moves=moves or [(DEAL, "Next round", "n", None)],
        rules=rules_in_words(view.match),
        has_dealer=len(rules.seats) > 1,
        net=signed(as_number(view.net)) if view.match.pays_amounts else "",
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
    view = (game := own_game(game_id)).player_view()
    if not (view and view.legal):
        return redirect(url_for(".table", game_id=game_id))
    return render_template("ending.html", saved=game.saved, view=view)


@pages.post("/games/<game_id>/end")
def end(game_id: str) -> ResponseReturnValue:
    """An open hand is held only if the player was asked about that very hand."""
    view = (game := own_game(game_id)).player_view()
    if view and view.legal and request.form.get("asked") != view.turn:
        return redirect(url_for(".ask_before_ending", game_id=game_id), SEE_OTHER)
    game.close()
    return redirect(url_for(".my_game", game_id=game_id), SEE_OTHER)
