"""The Flask application, and the one place where errors become pages."""

import os
import secrets
from functools import partial
from urllib.parse import urlsplit

from flask import Flask, render_template
from flask.logging import default_handler
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from twentyone.engine import TwentyOneError
from twentyone.engine.text import plural, printable, sentence, signed
from twentyone.replays import LogError, WriteError

from ..views.pictures import PIPS, SUIT_SIGNS
from . import guards, my_game, teacher
from .classroom import Classroom
from .limits import MAX_REQUEST_BYTES
from .results import Results
from .teachers_terminal import tell_teacher

STATIC_SECONDS = 600
NOT_SAVED = (
    "The table cannot save your game just now: its disk may be full or locked. Nothing is lost."
    " Tell your teacher, and then try again."
)


def _as_text(value: object) -> object:
    """Plain text is made safe to show. What a template has rendered already is left alone."""
    return printable(value) if type(value) is str else value


def _problem_page(words: str | None, code: int, *, again: bool = False) -> ResponseReturnValue:
    return render_template("problem.html", words=words, again=again), code


def _failure(classroom: Classroom, error: TwentyOneError) -> ResponseReturnValue:
    if isinstance(error, WriteError):
        tell_teacher(f"error: {error}")
        return _problem_page(NOT_SAVED, 507, again=True)
    words = str(error).replace(f"{classroom.folder}{os.sep}", "")
    if isinstance(error, LogError):
        return _problem_page(f"This log cannot be used: {words}.", 409)
    return _problem_page(f"The table says: {words}.", 400)


def make_site(classroom: Classroom, host: str, link: str) -> Flask:
    """`host` is a name that the table goes by, and `link` is the players'."""
    site = Flask(__name__)
    # Flask takes the program's own handlers for its outlet, and they would drop a traceback.
    site.logger.addHandler(default_handler)
    site.config.update(
        CLASSROOM=classroom,
        RESULTS=Results(classroom),
        HOST=host,
        LINK=link,
        SECRET_KEY=secrets.token_bytes(),  # a new key at each start signs the teacher out
        # Browsers share cookies between ports, and one machine may run two tables.
        SESSION_COOKIE_NAME=f"twentyone-{urlsplit(link).port}",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        SEND_FILE_MAX_AGE_DEFAULT=STATIC_SECONDS,
    )
    site.jinja_options = {
        "finalize": _as_text,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    site.jinja_env.globals.update(plural=plural, signed=signed, PIPS=PIPS, SUIT_SIGNS=SUIT_SIGNS)
    site.jinja_env.filters.update(sentence=sentence, kind=lambda piece: type(piece).__name__)
    site.before_request(guards.admit)
    site.after_request(guards.finish)
    site.register_error_handler(
        HTTPException, lambda e: _problem_page(e.description, e.code or 500)
    )
    site.register_error_handler(TwentyOneError, partial(_failure, classroom))
    site.register_blueprint(my_game.pages)  # the players' pages, with those that it adds
    site.register_blueprint(teacher.pages)
    return site
