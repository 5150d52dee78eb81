"""The teacher's pages, for a browser that has followed the teacher's link."""

import io
from functools import partial

from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from ..views.data import write_csv
from ..views.reviews import cost_figure
from .guards import classroom, is_same
from .replaying import replay_page
from .results import CSV_COLUMNS, Results, count_old, csv_rows

USE_THE_LINK = "Use the teacher's link. The table prints a new one each time that it starts."

pages = Blueprint("teacher", __name__, url_prefix="/class")


@pages.before_request
def _admit_teacher() -> None:
    if request.endpoint == "teacher.sign_in":
        return
    if not session.get("is_teacher"):
        abort(403, USE_THE_LINK)
    g.back = "The class", url_for(".overview")


@pages.get("/<secret>", strict_slashes=False)
def sign_in(secret: str) -> ResponseReturnValue:
    """Trades the link's secret for a cookie, so that a projector never shows the secret."""
    if not is_same(secret, classroom().teachers_secret):
        abort(403, USE_THE_LINK)
    session["is_teacher"] = True
    return redirect(url_for(".overview"))


def _results() -> Results:
    found: Results = current_app.config["RESULTS"]
    return found


def _replay_link(name: str) -> str | None:
    """The address of a log's replay, or `None` if its name is not UTF-8 and so has no address."""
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
        cost_figure=cost_figure,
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
    log = classroom().open_log(name)
    names = {log.match.reviewed_seat: log.header.name} if log.header.name else {}
    return replay_page(log, round, address, names, advises=True)
