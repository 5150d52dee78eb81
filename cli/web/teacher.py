"""The teacher's pages. Their address holds a secret."""

import io
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, current_app, g, render_template, url_for
from flask.typing import ResponseReturnValue

from ..views.data import write_csv
from .guards import classroom, is_same, teachers_secret
from .replaying import replay_page
from .results import CSV_COLUMNS, Results, count_old, csv_rows

pages = Blueprint("teacher", __name__, url_prefix="/class/<secret>")


@pages.url_value_preprocessor
def _take_secret(_: str | None, values: dict[str, Any] | None) -> None:
    g.secret = (values or {}).pop("secret", "")


@pages.url_defaults
def _give_secret(_: str, values: dict[str, Any]) -> None:
    values["secret"] = g.secret


@pages.before_request
def _check_secret() -> None:
    if not is_same(g.secret, teachers_secret(classroom())):
        abort(403, "That is not the teacher's link. The table printed it when it started.")
    g.back = "The class", url_for(".overview")


def _results() -> Results:
    found: Results = current_app.config["RESULTS"]
    return found


def _replay_link(name: str) -> str | None:
    """There is none for a file whose name is not UTF-8, since no address can hold that."""
    try:
        return url_for(".replay", name=name)
    except UnicodeEncodeError:
        return None


@pages.get("", strict_slashes=False)
def overview() -> ResponseReturnValue:
    pools, others = _results().look()
    return render_template(
        "class.html",
        pools=pools,
        others=others,
        old=count_old(pools, others),
        replay_link=_replay_link,
        players_link=current_app.config["LINK"],
    )


@pages.get("/class.csv", strict_slashes=False)
def spreadsheet() -> ResponseReturnValue:
    pools, others = _results().look(waits=True)
    if count_old(pools, others):
        abort(503, "Some logs have not been judged yet. Try again in a moment.")
    write_csv(csv_rows(pools, others), text := io.StringIO(), CSV_COLUMNS)
    headers = {"Content-Disposition": "attachment; filename=class.csv"}
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    return Response(text.getvalue().encode("utf-8-sig"), mimetype="text/csv", headers=headers)


@pages.get("/logs/<name>", strict_slashes=False)
@pages.get("/logs/<name>/<round>", strict_slashes=False)
def replay(name: str, round: str | None = None) -> ResponseReturnValue:
    if name not in classroom().log_names():
        abort(404, "There is no such log in the table's folder.")
    address = partial(url_for, ".replay", name=name)
    return replay_page(classroom().open_log(name), round, address, g.back, advises=True)
