"""A scene, drawn in a terminal."""

from collections.abc import Iterator, Sequence

from twentyone.engine import CardFace, DieFace, Row, Tile, Track
from twentyone.engine.play import Scene, ShownHand
from twentyone.engine.rules import Piece
from twentyone.engine.text import printable

from ..terminal import has_unicode, paint, width, wrapped

PIPS = {
    1: ("     ", "  o  ", "     "),
    2: ("o    ", "     ", "    o"),
    3: ("o    ", "  o  ", "    o"),
    4: ("o   o", "     ", "o   o"),
    5: ("o   o", "  o  ", "o   o"),
    6: ("o   o", "o   o", "o   o"),
}
SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣", "": ""}
PICTURE_WIDTH = 10
TRACK_WIDTH = 30
LABEL_WIDTH = 10


def _picture(piece: DieFace | CardFace) -> list[str]:
    """The five lines of a die or a card."""
    is_fancy, colour = has_unicode(), None
    if isinstance(piece, DieFace):
        pips = PIPS.get(piece.number, ("", f"{piece.number:^5}", ""))
        rows = [row.replace("o", "●" if is_fancy else "o") for row in pips]
    elif piece.rank:
        suit = SUIT_SIGNS[piece.suit] if is_fancy else piece.suit
        rows = [piece.rank, f"{suit:^5}", f"{piece.rank:>5}"]
        colour = "red" if piece.suit in ("H", "D") else None
    else:
        rows = [("░" if is_fancy else "#") * 5] * 3
    top, side, bottom = ("╭───────╮", "│", "╰───────╯") if is_fancy else ("+-------+", "|", "")
    return [top, *(f"{side} {paint(row.ljust(5), colour)} {side}" for row in rows), bottom or top]


def _in_text(piece: Piece) -> str:
    """A piece within a line."""
    if isinstance(piece, Track):
        done, rest = "█░" if has_unicode() else "#-"
        return (done * int(piece.share * TRACK_WIDTH)).ljust(TRACK_WIDTH, rest) + f" {piece}"
    if isinstance(piece, Tile):
        return f"[{piece}]" if piece.up else f"[{'-' * len(str(piece.text))}]"
    return str(piece) or "??"


def _has_pictures(pieces: Sequence[Piece]) -> bool:
    return bool(pieces) and all(isinstance(piece, DieFace | CardFace) for piece in pieces)


def _pictures(labels: Sequence[str], pieces: Sequence[Piece], compact: bool) -> Iterator[str]:
    """Dice or cards beside up to five labels. If `compact`, only the latest get a row."""
    pictures = [_picture(piece) for piece in pieces if isinstance(piece, DieFace | CardFace)]
    margin = [*map(printable, labels), *[""] * 5][:5]
    size = max(LABEL_WIDTH, *(len(label) + 1 for label in margin))
    room = max(1, (width() - size - 2) // PICTURE_WIDTH)
    if compact and len(pictures) > room:
        margin[0], pictures = f"+{len(pictures) - room} more", pictures[-room:]
    for start in range(0, len(pictures), room):
        for label, *parts in zip(margin, *pictures[start : start + room], strict=True):
            yield f"  {'' if start else label:<{size}}{' '.join(parts)}"


def _in_lines(text: str) -> list[str]:
    return [f"  {line}" for line in wrapped(text, 2)]


def _paid_words(amount: float | None) -> str:
    """What a bet gained, in few enough letters for the margin."""
    if amount is None:
        return ""
    return f"{'wins' if amount > 0 else 'loses'} {abs(amount)}" if amount else "push"


def _hand_lines(hand: ShownHand, has_picture: bool, compact: bool) -> Iterator[str]:
    # A doubled hand has to stand, so the double is the thing to show.
    status = hand.bet if hand.bet and hand.status != "bust" else hand.status
    facts = [hand.total, status.replace("surrendered", "gives up"), _paid_words(hand.paid)]
    if has_picture and _has_pictures(hand.pieces):
        yield from _pictures(["", hand.name, *facts], hand.pieces, compact)
        return
    shown = " ".join(map(_in_text, hand.pieces))
    if not isinstance(hand.pieces[0], Track) and any(facts):
        shown += f": {', '.join(filter(None, facts))}"
    yield from _in_lines(f"{hand.name:<{LABEL_WIDTH - 1}} {shown}")


def _row_lines(row: Row, compact: bool) -> Iterator[str]:
    if _has_pictures(row.pieces):
        yield from _pictures(["", str(row.label), row.note], row.pieces, compact)
    elif row.pieces:
        label = " ".join(filter(None, [str(row.label), row.note]))
        yield from _in_lines(f"{label}{': ' if label else ''}{' '.join(map(_in_text, row.pieces))}")
    else:
        yield f"  {printable(str(row))}"


def _latest_draws(scene: Scene) -> list[Piece]:
    """What came up in the last move, and in those before it that it repeats."""
    drawn: list[Piece] = []
    for move in scene.turns[-1].moves if scene.turns else ():
        drawn = [*move.drawn] if move.words else [*drawn, *move.drawn]
    return drawn


def scene_lines(scene: Scene, most_pictures: int | None = None) -> Iterator[str]:
    """The hands and the board. With `most_pictures`, it keeps low enough to fit a screen.

    Of more hands than that, only the active one and the far side then get a picture.
    """
    hands, compact = (*scene.near, *scene.far), most_pictures is not None
    has_room = most_pictures is None or len(hands) <= most_pictures
    if scene.notice:
        yield f"  {scene.notice}"
    drawn = _latest_draws(scene)
    if _has_pictures(drawn) and not any(_has_pictures(row.pieces) for row in scene.board):
        yield from _pictures([], drawn, compact)
    scores = (f"{hand.name}: {hand.total}" for hand in hands if hand.total and not hand.pieces)
    yield from _in_lines("   ".join(scores))
    for hand in hands:
        if hand.pieces:
            yield from _hand_lines(hand, has_room or hand.is_active or hand in scene.far, compact)
    for bet in scene.side_bets:
        yield f"  {bet.name} {_paid_words(bet.paid) or 'is taken'}"
    for row in scene.board:
        yield from _row_lines(row, compact)
