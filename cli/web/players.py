"""A player's pages: the start page and the table."""

import secrets
from typing import Any

from attrs import evolve
from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from twentyone.engine import BaseGame, Rules, UsageError
from twentyone.engine.limits import MAX_NAME
from twentyone.engine.play import commitment_to
from twentyone.engine.rules import AnyMove, as_number
from twentyone.engine.stats import unit_of
from twentyone.engine.text import sentence, signed
from twentyone.events import Shuffled

from ..quiz import QUESTION, count_in, how_to_count
from ..views.moves import key_for, rules_in_words, word_for
from .board_scenes import board_scene, seat_names
from .classroom import FullTableError, StartForm
from .guards import classroom
from .limits import MAX_PLAYER_NAME
from .scenes import scene_of
from .table_game import DEAL, PlayerView, StalePageError, TableGame

SEE_OTHER = 303
# The same form may have come before and been played, with only its reply lost.
OUT_OF_DATE = (
    "That page was out of date: your game had already moved on. Nothing was played twice, and this"
    " is how it stands now."
)
LISTED_ENDED_GAMES = 20

pages = Blueprint("player", __name__)


def own_game(game_id: str) -> TableGame:
    if not (game := classroom().game(g.owner, game_id)):
        abort(404, "This browser has no such game. A game stays with the browser that started it.")
    game.touch()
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
        aims_at_21=next(iter(classroom().offers.values())).aims_at_21,
        allows_hints=classroom().allows_hints,
        has_quiz=any(offer.has_count for offer in classroom().offers.values()),
        commitment=commitment_to(classroom().secret_for(g.owner, form.nonce)),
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
    form = StartForm(**typed, hints="hints" in request.form, quiz="quiz" in request.form)
    try:
        game = classroom().start(g.owner, form)
    except StalePageError as error:
        return _start_page(evolve(form, nonce=_blank_form().nonce, word=""), error), 409
    except UsageError as error:
        return _start_page(form, error), 503 if isinstance(error, FullTableError) else 400
    return redirect(url_for(".table", game_id=game.saved.id), SEE_OTHER)


def _hands(view: PlayerView) -> dict[str, Any]:
    return {
        "scene": scene_of(view.match, view.moments, view.told),
        "situation": view.situation,
        "totals": [],
        "worth": "{:+.1%}".format,
        "about_hints": "A figure is what the move earns on average, in % of your stake.",
        "net": signed(as_number(view.payoffs[0]))
        if ("amount" in view.match.backend.event_columns)
        else "",
    }


def _board(view: PlayerView) -> dict[str, Any]:
    names = seat_names(view.match, for_player=True)
    unit = unit_of(view.match.scoring)
    figure = "how often you win" if unit.kind == "shares" else "your mean payoff"
    return {
        "scene": board_scene(view.match, view.moments, view.told, view.seat, names),
        "situation": "Your move." if "You" in names else view.situation,
        "worth": unit.figure,
        "about_hints": f"A figure is {figure} after that move, if you play best from then on.",
        "totals": [
            (name, signed(round(as_number(total), 2)))
            for name, total in zip(names, view.payoffs, strict=True)
        ],
    }


def _key(name: str, move: AnyMove, game: BaseGame) -> str:
    """The key that makes a move. In a `Rules` game, only the first nine moves have one."""
    if isinstance(game, Rules):
        return name if len(name) == 1 else ""
    return key_for(move, game)


@pages.get("/games/<game_id>")
def table(game_id: str) -> ResponseReturnValue:
    if not (view := (game := own_game(game_id)).player_view()):
        return redirect(url_for(".my_game", game_id=game_id))
    rules = view.match.game
    hints = {hint.move: hint for hint in view.hints if classroom().allows_hints}
    moves = [
        (name, sentence(word_for(move, rules)), _key(name, move, rules), hints.get(move))
        for name, move in view.legal.items()
    ]
    return render_template(
        "table.html",
        saved=game.saved,
        view=view,
        moves=moves or [(DEAL, "Next round", "n", None)],
        rules=rules_in_words(view.match),
        how_to_count=how_to_count(view.match, game.saved.count) if game.saved.quiz else "",
        question=QUESTION,
        is_new_shoe=any(isinstance(moment.event, Shuffled) for moment in view.moments),
        why_best=sentence("".join(hint.note for hint in hints.values())),
        has_dealer=len(rules.seats) > 1,
        why_no_hints=view.why_no_hints if classroom().allows_hints else "",
        **(_board(view) if isinstance(rules, Rules) else _hands(view)),
    )


@pages.post("/games/<game_id>")
def move(game_id: str) -> ResponseReturnValue:
    try:
        own_game(game_id).act(request.form.get("turn", ""), request.form.get("move", ""))
    except StalePageError:
        flash(OUT_OF_DATE)
    return redirect(url_for(".table", game_id=game_id), SEE_OTHER)


@pages.post("/games/<game_id>/count")
def answer_quiz(game_id: str) -> ResponseReturnValue:
    game = own_game(game_id)
    try:
        given = count_in(request.form.get("count", ""))
    except UsageError:
        flash("Type a number, such as 3 or -2.")
        return redirect(url_for(".table", game_id=game_id), SEE_OTHER)
    try:
        game.answer_quiz(request.form.get("turn", ""), given)
    except StalePageError:
        flash(OUT_OF_DATE)
    return redirect(url_for(".table", game_id=game_id), SEE_OTHER)


@pages.get("/games/<game_id>/end")
def ask_before_ending(game_id: str) -> ResponseReturnValue:
    view = (game := own_game(game_id)).player_view()
    if not (view and view.legal):
        return redirect(url_for(".table", game_id=game_id))
    return render_template("ending.html", saved=game.saved, view=view)


@pages.post("/games/<game_id>/end")
def end(game_id: str) -> ResponseReturnValue:
    """Ends the game. In mid-round, the player must first have agreed at this very move."""
    view = (game := own_game(game_id)).player_view()
    if view and view.legal and request.form.get("asked") != view.turn:
        return redirect(url_for(".ask_before_ending", game_id=game_id), SEE_OTHER)
    game.close()
    return redirect(url_for(".my_game", game_id=game_id), SEE_OTHER)
