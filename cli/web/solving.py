"""Solves games in the background, where that can take longer than a page may wait."""

import time
from threading import Lock, Thread

from attrs import evolve

from twentyone.engine import LimitError, TwentyOneError
from twentyone.engine.play import Match
from twentyone.engine.rules import is_built_in

from .limits import SOLVING_SECONDS
from .teachers_terminal import tell_teacher

NOT_YET = "The table is still working out best play, which can take a minute the first time."
TOO_BIG = "This game is too big to work out best play, so there are no hints and no grades."
NEVER = "The table cannot work out best play in this game, so there are no hints and no grades."


class _Job(Thread):
    def __init__(self, match: Match) -> None:
        super().__init__(daemon=True)  # Ctrl-C does not wait for it
        self._match, self.excuse = match, NOT_YET
        self.deadline = time.monotonic() + SOLVING_SECONDS
        self.start()

    def run(self) -> None:
        excuse = NEVER
        try:
            self._match.solver.review_sums()  # the engine keeps the solution, also for hints
            excuse = ""
        except TwentyOneError as error:
            excuse = TOO_BIG if type(error) is LimitError else NEVER
            tell_teacher(f"No hints or grades: {error}.")
        finally:
            self.excuse = excuse


_jobs: dict[Match, _Job] = {}
_lock = Lock()


def why_unsolved(match: Match) -> str:
    """Nothing if hints and reviews are at hand, and otherwise a sentence for the page.

    The first call starts the work. Calls wait for it only during its first moments.
    """
    if not match.view.is_slow_to_solve:
        return ""
    with _lock:
        if (nameless := evolve(match, name=None)) not in _jobs:
            _jobs[nameless] = _Job(nameless)
        job = _jobs[nameless]
    job.join(max(0, job.deadline - time.monotonic()))
    return job.excuse


def can_give_hints(match: Match) -> bool:
    """Whether to offer hints. A game of one's own must first have proved that it can be solved."""
    if not match.backend.has_decisions:
        return False
    if is_built_in(match.game) and evolve(match, name=None) not in _jobs:
        return True
    return why_unsolved(match) in (("", NOT_YET) if is_built_in(match.game) else ("",))
