"""A player's pages: the start page and the table."""

import secrets

from attrs import evolve
from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from twentyone.engine import UsageError
from twentyone.engine.limits import MAX_NAME
from twentyone.engine.play import commitment_to
from twentyone.engine.stats import unit_of
from twentyone.engine.text import sentence

from ..quiz import QUESTION, count_in, how_to_count
from ..views.moves import rules_in_words
from .classroom import FullTableError, StartForm
from .guards import classroom
from .limits import MAX_PLAYER_NAME
from .solving import NOT_YET, can_give_hints
from .table_game import PlayerView, StalePageError, TableGame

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
    offers, in_the_way = [*classroom().offers.values()], classroom().game_in_the_way(g.owner)
    return render_template(
        "start.html",
        form=form,
        name=(form.name or (games[0].name if games else ""))[:MAX_PLAYER_NAME],
        problem=problem and f"{sentence(str(problem))}.",
        offers=classroom().offers,
        first=offers[0],
        offers_hints=classroom().allows_hints and any(can_give_hints(o.match) for o in offers),
        has_quiz=any(offer.has_count for offer in offers),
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
    hints, quiz = "hints" in request.form, "quiz" in request.form
    form = StartForm(**typed, hints=hints, quiz=quiz, partners=(*request.form.getlist("partner"),))
    try:
        game = classroom().start(g.owner, form)
    except StalePageError as error:
        return _start_page(evolve(form, nonce=_blank_form().nonce, word=""), error), 409
    except UsageError as error:
        return _start_page(form, error), 503 if isinstance(error, FullTableError) else 400
    return redirect(url_for(".table", game_id=game.saved.id), SEE_OTHER)


def _about_hints(view: PlayerView) -> str:
    """A sentence on the figures under the moves, or on why there are none."""
    if not view.hints:
        return view.why_no_hints and f"{view.why_no_hints} You can play on."
    if note := "".join(hint.note for hint in view.hints):
        return f"Your indices pick the best move here, whatever the figures say ({note})."
    if view.hints[0].chances:
        return "The bold figure decides: your chance to win minus your chance to lose."
    figure = {
        "shares": "how often you win",
        "stakes": "what you earn on average, in % of your stake,",
        "scores": "your mean score",
    }[view.match.scoring.payoffs_are]
    return f"A figure is {figure} after that move, if you play best from then on."


@pages.get("/games/<game_id>")
def table(game_id: str) -> ResponseReturnValue:
    game = own_game(game_id)
    is_same_turn = request.args.get("turn") == game.turn
    stage = max(0, request.args.get("stage", 0, int)) if is_same_turn else 0
    if not (view := game.player_view(stage)):
        return redirect(url_for(".my_game", game_id=game_id))
    if not classroom().allows_hints:
        view = evolve(view, hints=(), why_no_hints="")
    match, next_person = view.match, view.pause.next_person if view.pause else None
    names = game.saved.names(match.view)
    return render_template(
        "table.html",
        saved=game.saved,
        view=view,
        scene=view.scene,
        next_stage=stage + 1,
        next_person="" if next_person is None else match.view.name(next_person, names),
        hints={hint.move: hint for hint in view.hints},
        unit=unit_of(match.scoring),
        about_hints=_about_hints(view),
        awaits_hints=view.why_no_hints == NOT_YET,
        rules=rules_in_words(match),
        how_to_count=how_to_count(match, game.saved.count) if game.saved.quiz else "",
        question=QUESTION,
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
    given = -abs(given) if "minus" in request.form else given
    try:
        game.answer_quiz(request.form.get("turn", ""), given)
    except StalePageError:
        flash(OUT_OF_DATE)
    return redirect(url_for(".table", game_id=game_id), SEE_OTHER)


@pages.get("/games/<game_id>/end")
def ask_before_ending(game_id: str) -> ResponseReturnValue:
    is_in_mid_round = (game := own_game(game_id)).is_in_mid_round
    if game.saved.closed:
        return redirect(url_for(".my_game", game_id=game_id))
    return render_template(
        "ending.html", saved=game.saved, turn=game.turn, is_in_mid_round=is_in_mid_round
    )


@pages.post("/games/<game_id>/end")
def end(game_id: str) -> ResponseReturnValue:
    """Ends the game, if the player has agreed to that at this very move."""
    if request.form.get("asked") != (game := own_game(game_id)).turn:
        return redirect(url_for(".ask_before_ending", game_id=game_id), SEE_OTHER)
    game.close()
    return redirect(url_for(".my_game", game_id=game_id), SEE_OTHER)
