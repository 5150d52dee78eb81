"""The words for a game's moves and policies, and how a person types a move."""

import re
from collections.abc import Sequence

from twentyone.engine import BaseGame, UsageError
from twentyone.engine.play import Match, Option
from twentyone.engine.rules import (
    AnyMove,
    Label,
    move_row,
    policy_words,
    token_words,
    total_words,
    words_of,
)
from twentyone.engine.text import sentence

from ..parsing import tidy


def word_for(move: AnyMove, game: BaseGame) -> str:
    return str(move_row(game, move))


def rule_words(game: BaseGame, policy: Label | None) -> str:
    """What a seat does, with a threshold shown as the game shows totals."""
    if isinstance(policy, int):
        return f"holds on {total_words(game, policy)}"
    return policy_words(policy)


def computers_rules(match: Match, or_more: str = "") -> list[str]:
    """A clause for each opponent that has choices to make, such as "the dealer holds on 17"."""
    return [
        f"{match.scoring.who(seat)} {rule_words(match.game, policy)}"
        + (or_more if isinstance(policy, int) else "")
        for seat, policy in enumerate(match.labels)
        if policy is not None and seat not in (*match.view.people, *match.scoring.idle_seats)
    ]


def rules_in_words(match: Match) -> str:
    """The game, how it is played, and what its computers do."""
    game = match.game
    sentences = [f"{words_of(game, game.in_words)}.", words_of(game, game.how_to_play)]
    sentences += [f"{sentence(clause)}." for clause in computers_rules(match, " or more")]
    return " ".join(filter(None, sentences))


def spelling(text: str) -> str:
    """The text in a form that is the same for "Keep 1, 5" and "keep 1 5"."""
    return " ".join(tidy(text).lower().replace(",", " ").split())


def number_mark(options: Sequence[Option]) -> str:
    """What the numbers in a list of moves start with, where a bare one would read as a move."""
    return "#" if any(spelling(str(each.row))[:1].isdigit() for each in options) else ""


def move_in(reply: str, options: Sequence[Option]) -> AnyMove:
    """The move that was typed: by its key, or else its words, a start of them, or its number."""
    typed, mark = spelling(reply), number_mark(options)
    words = {each.move: spelling(str(each.row)) for each in options}
    advice = f"Type a move, or {mark}1 to {mark}{len(options)}."
    found = [move for move in words if words[move] == typed]
    if options[0].replies:
        found = [each.move for each in options if typed in each.replies]
        advice = f"Type {', '.join(each.key for each in options)} or q, or ? for the rules."
    elif place := re.fullmatch(r"# ?(\d{1,9})" if mark else r"#? ?(\d{1,9})\.?", typed):
        found = [move for number, move in enumerate(words, 1) if number == int(place[1])]
    elif typed and not typed.isdigit() and not found:
        found = [move for move in words if spelling(token_words(move)) == typed]
        found = found or [move for move in words if words[move].startswith(typed)]
    if len(found) == 1:
        return found[0]
    problem = "fits several moves" if found else "is not a move here"
    raise UsageError(f"{reply!r:.20} {problem}. {advice}")
