"""The teacher's pages, for a browser that has followed the teacher's link."""

import io
from functools import cache, partial
from typing import Any

import segno
from attrs import evolve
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

from twentyone.engine.text import plural

from ..views.data import write_csv
from .class_board import CSV_COLUMNS, Student, csv_rows, groups_of
from .classroom import checked_name
from .guards import classroom, is_same
from .limits import RANKED_DECISIONS
from .players import SEE_OTHER
from .replaying import listed_mistakes, replay_page
from .results import Findings, Results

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


@cache
def _qr_code(link: str) -> str:
    return segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff", title=link)


@pages.get("", strict_slashes=False)
def overview() -> ResponseReturnValue:
    found, settings, link = _results().look(), classroom().store.board, current_app.config["LINK"]
    groups = groups_of(found, settings)
    shown = [student for group in groups for student in group.students]
    playing = {student.owner for student in shown if student.is_playing}
    return render_template(
        "class.html",
        found=found,
        groups=groups,
        playing=len(playing),
        done=len({student.owner for student in shown} - playing),
        hides_names=settings.hides_names,
        needed=RANKED_DECISIONS,
        replay_link=_replay_link,
        link=link,
        qr_code=_qr_code(link),
    )


def _student(key: str, found: Findings) -> Student:
    for group in groups_of(found, classroom().store.board):
        for student in (*group.students, *group.hidden):
            if student.key == key:
                return student
    abort(404, "The class board has no such row.")


@pages.get("/students/<key>")
def student_page(key: str) -> ResponseReturnValue:
    """One row of the board, with the mistakes in each of its logs."""
    student = _student(key, _results().look())
    hides_names = classroom().store.board.hides_names
    who, games = "The student" if hides_names else student.name, []
    for entry in student.entries:
        link = _replay_link(entry.log) if entry.cell.rounds else None
        reviews = entry.people[student.seat].reviews if link and entry.people else ()
        decisions = sorted((m for each in reviews for m in each.decisions), key=lambda m: -m.cost)
        mistakes = listed_mistakes(classroom().open_log(entry.log), decisions, who)
        games.append((entry, link, mistakes, partial(url_for, ".replay", name=entry.log)))
    return render_template(
        "student.html",
        student=student,
        games=games,
        hides_names=hides_names,
        is_hidden=key in classroom().store.board.hidden,
    )


def _back_to_the_board(**changes: Any) -> ResponseReturnValue:
    """Saves these changes to the board's settings. They are kept apart from the logs."""
    classroom().store.save_board(evolve(classroom().store.board, **changes))
    return redirect(url_for(".overview"), SEE_OTHER)


@pages.post("/students/<key>")
def change_row(key: str) -> ResponseReturnValue:
    _student(key, _results().look())
    board = classroom().store.board
    if "name" in request.form:
        return _back_to_the_board(names=board.names | {key: checked_name(request.form["name"])})
    others = tuple(each for each in board.hidden if each != key)
    return _back_to_the_board(hidden=(*others, key) if request.form.get("hide") else others)


@pages.post("/names")
def show_or_hide_names() -> ResponseReturnValue:
    return _back_to_the_board(hides_names=bool(request.form.get("hide")))


@pages.post("/end")
def end_all_games() -> ResponseReturnValue:
    if left := classroom().close_all_games():
        abort(503, f"{plural(left, 'game')} could not be ended yet. Try again in a minute.")
    return redirect(url_for(".overview"), SEE_OTHER)


@pages.get("/class.csv", strict_slashes=False)
def spreadsheet() -> ResponseReturnValue:
    if (found := _results().look(waits=True)).old:
        abort(503, "Some logs have not been judged yet. Try again in a moment.")
    write_csv(csv_rows(found, classroom().store.board), text := io.StringIO(), CSV_COLUMNS)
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
    player = None if classroom().store.board.hides_names else log.header.name
    names = {log.match.reviewed_seat: player} if player else {}
    return replay_page(log, round, address, names, advises=True)
