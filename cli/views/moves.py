"""What people call each move, and the keys that make it."""

from collections.abc import Sequence

from twentyone.engine import Action, BaseGame, Move, Rules
from twentyone.engine.backends.any_rules import BoardView
from twentyone.engine.play import Hint, Match
from twentyone.engine.rules import (
    AnyMove,
    Label,
    label,
    policy_words,
    token_words,
    total_words,
    words_of,
)

REPLIES: dict[AnyMove, tuple[str, ...]] = {
    Move.DRAW: ("r", "roll", "hit", "d", "draw"),
    Move.HOLD: ("h", "hold", "s", "stand", "stay"),
    Action.HIT: ("h", "hit"),
    Action.STAND: ("s", "stand", "stay", "hold"),
    Action.DOUBLE: ("d", "double", "double down"),
    Action.SPLIT: ("p", "split"),
    Action.SURRENDER: ("u", "surrender"),
    Action.INSURE: ("y", "insure"),
    Action.DECLINE: ("n", "no", "decline"),
}
"""All that may be typed for a move. Its key comes first, unless it is a draw."""
YES = ("y", "yes")  # takes up any offer


def word_for(move: AnyMove, game: BaseGame) -> str:
    if isinstance(game, Rules):
        return BoardView(game).move_words(move)
    return game.source.verb if move == Move.DRAW else token_words(move)


def key_for(move: AnyMove, game: BaseGame) -> str:
    return game.source.verb[0] if move == Move.DRAW else REPLIES[move][0]


def menu(moves: Sequence[AnyMove], game: BaseGame) -> str:
    """Such as "[r]oll, [h]old"."""
    if Action.DECLINE in moves:
        return "[y]es, [n]o"
    keys = {word_for(move, game): key_for(move, game) for move in moves}
    return ", ".join(word.replace(key, f"[{key}]", 1) for word, key in keys.items())


def hint_words(hint: Hint) -> str:
    if hint.chances:
        return "win {:6.2%}, tie {:6.2%}, lose {:6.2%}".format(*map(float, hint.chances))
    return f"{'' if hint.is_exact else 'about '}{hint.value:+.1%} of the stake"


def rule_words(game: BaseGame, policy: Label | None) -> str:
    """What a seat does, with a threshold shown as the game shows totals."""
    if isinstance(policy, int) and not isinstance(game, Rules):
        return f"holds on {total_words(game, policy)}"
    return policy_words(policy)


def rules_in_words(match: Match) -> str:
    """The game, how it is played, and what its dealer does."""
    game, dealer = match.game, label(match.dealer)
    rules = f"{words_of(game, game.in_words)}. {words_of(game, game.how_to_play)}".strip()
    if dealer is None or isinstance(game, Rules):
        return rules
    or_more = " or more" if isinstance(dealer, int) else ""
    return f"{rules} The dealer {rule_words(game, dealer)}{or_more}."
