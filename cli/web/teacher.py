"""The teacher's pages. Their address holds a secret."""

import io
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, current_app, g, render_template, url_for
from flask.typing import ResponseReturnValue

from ..views.data import write_csv
from .guards import hall, is_same, teachers_secret
from .replaying import replay_page
from .results import WAITING, Results, csv_rows

pages = Blueprint("teacher", __name__, url_prefix="/class/<secret>")


@pages.url_value_preprocessor
def _take_secret(_: str | None, values: dict[str, Any] | None) -> None:
    g.secret = (values or {}).pop("secret", "")


@pages.url_defaults
def _give_secret(_: str, values: dict[str, Any]) -> None:
    values["secret"] = g.secret


@pages.before_request
def _check_secret() -> None:
    if not is_same(g.secret, teachers_secret(hall())):
        abort(403, "That is not the teacher's link. The table printed it when it started.")


def _results() -> Results:
    found: Results = current_app.config["RESULTS"]
    return found


@pages.get("")
def overview() -> ResponseReturnValue:
    pools, others = _results().look()
    playing = {game.ticket.log for game in hall().open_games()}
    return render_template(
        "class.html",
        pools=pools,
        others=others,
        playing=playing,
        players_link=current_app.config["LINK"],
    )


@pages.get("/class.csv")
def spreadsheet() -> ResponseReturnValue:
    pools, others = _results().look()
    if any(other.words == WAITING for other in others):
        abort(503, "Some logs have not been judged yet. Try again in a moment.")
    write_csv(csv_rows(pools, others), text := io.StringIO())
    headers = {"Content-Disposition": "attachment; filename=class.csv"}
    return Response(text.getvalue(), mimetype="text/csv", headers=headers)


@pages.get("/logs/<name>")
@pages.get("/logs/<name>/<round>")
def replay(name: str, round: str | None = None) -> ResponseReturnValue:
    if name not in hall().log_names():
        abort(404, "There is no such log in the table's folder.")
    back = "The class", url_for(".overview")
    return replay_page(hall().open_log(name), round, partial(url_for, ".replay", name=name), back)
