"""Turns the names of published index sets, and people's own files, into `Indices`.

A row of a file that makes no sense is refused, and never guessed.
"""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath

from attrs import evolve

from ....errors import UsageError
from ....inputs import as_list, folded, read_text, user_path
from ....limits import MAX_COUNT
from ....play import Match
from ....query import Count, IndexSets
from ....rules import Action, check_name, is_chart_file
from ....stats import row_words
from ..assumptions import check_for_solver
from ..chart_files import LABEL_CELLS, SEPARATORS, Line, filled_lines, rows_named
from ..hands import EMPTY, Hands, hands_of
from ..ranks import rank_value
from ..strategy import COLUMN_OF, COLUMNS, HARD_ROWS, INSURANCE, PAIR_ROWS, ROWS, SOFT_ROWS, UP_OF
from ..table import table_of
from .counts import USUAL_COUNT, CardCount, card_count, spelling, tags_of
from .indices import IndexPlay, Indices

HEADINGS = {
    "hand": r"((player|your)('?s)? ?)?(hand|total)|player",
    "up": r"(dealer('?s)? ?)?(up|up ?card|card)|dealer|vs?\.?",
    "action": r"action|play|move|decision",
    "index": r"index|tc|(true |running )?count",
}
ACTION_WORDS = {
    Action.HIT: "h|hit",
    Action.STAND: "s|stand|stay",
    Action.DOUBLE: "d|dh|ds|double|double down",
    Action.SPLIT: "p|split",
    Action.SURRENDER: "r|sr|rh|rs|surrender",
    Action.INSURE: "i|insure|insurance",
}
LOWEST_STAND = {"H": 12, "S": 18}
"""A lower hard or soft total cannot gain by standing, so its choice is to hit or to double."""
SURRENDER_UPS = ("8", "9", "10", "A")
EXAMPLE = "H16,10,stand,0"


def _action_of(text: str) -> Action | None:
    return next((a for a, words in ACTION_WORDS.items() if re.fullmatch(words, text)), None)


def _header_of(cells: Sequence[str]) -> list[str] | None:
    """The name of each column, if the line has all four. Any other column is passed over."""
    plain = (re.sub("[-_]", " ", cell) for cell in cells)
    names = [
        next((n for n, forms in HEADINGS.items() if re.fullmatch(forms, c)), "") for c in plain
    ]
    return names if sorted(filter(None, names)) == sorted(HEADINGS) else None


def _index_of(text: str) -> tuple[int, bool]:
    """The index, and whether the action is for counts below it."""
    typed = text.replace(" ", "").replace("\u2264", "<=").replace("\u2265", ">=").lstrip("'")
    if not (found := re.fullmatch(r"([<>]=?)?([+-]?\d{1,9})(?:[.,]0+)?((?(1)|\+?))", typed)):
        raise ValueError(f"{text!r:.20} is no index; write a whole number, as in 3, -1 or <2")
    sign = found[1] or ">="
    return int(found[2]) + (sign in (">", "<=")), sign.startswith("<")


def check_play(hands: Hands, play: IndexPlay) -> None:
    """Raises a `ValueError` unless the play is about a decision that a player can face."""
    if play.up not in COLUMNS or play.hand not in (*ROWS, INSURANCE):
        raise ValueError(f"no chart has a cell for {play.hand!r:.20} against {play.up!r:.20}")
    if abs(play.index) > MAX_COUNT:
        raise ValueError(f"no count reaches {play.index}")
    if play.action in (Action.HIT, Action.DECLINE):
        raise ValueError(
            "this hit does not say what is done at other counts; say from which count to stand,"
            f" double, split or surrender, as in {EXAMPLE}"
        )
    if (play.hand == INSURANCE) != (play.action == Action.INSURE):
        raise ValueError("insurance goes by the count alone; write it as insurance,A,insure,3")
    if play.hand == INSURANCE and not hands.insurable[UP_OF[play.up] - 1]:
        raise ValueError(f"there is no insurance against {play.up}")
    if play.action == Action.SPLIT and play.hand not in PAIR_ROWS:
        raise ValueError(f"{row_words(play.hand)} cannot be split; write a pair as P8 or 8-8")
    if play.hand in ("H21", "S21"):
        raise ValueError("21 has nothing to decide")


def _without_hit(hands: Hands, play: IndexPlay) -> IndexPlay:
    """Turns "hit below 2" into "stand from 2" or "double from 2", where only one can be meant.

    Tables give a bare index for a hit in either sense, so that row is left to be refused.
    """
    if play.action != Action.HIT or not play.below or play.hand not in (*HARD_ROWS, *SOFT_ROWS):
        return play
    may_surrender = any(Action.SURRENDER in each.legal for each in hands.situations)
    if int(play.hand[1:]) < LOWEST_STAND[play.hand[0]]:
        return evolve(play, action=Action.DOUBLE, below=False)
    if may_surrender and play.hand in HARD_ROWS and play.up in SURRENDER_UPS:
        return play
    return evolve(play, action=Action.STAND, below=False)


def _plays_in(cells: list[str], header: list[str], size: int) -> list[IndexPlay]:
    """The plays of one row. `size` is how many cells its hand takes, as A,7 takes two."""
    at = header.index("hand")
    cells = [*cells[:at], " ".join(cells[at : at + size]), *cells[at + size :]]
    given = dict(zip(header, cells, strict=False))
    if len(cells) > len(header) or not given.keys() >= HEADINGS.keys():
        raise ValueError(f"a row has a hand, an up card, an action and an index, as in {EXAMPLE}")
    if _action_of(given["index"]):  # No index looks like an action, so either may come first.
        given["action"], given["index"] = given["index"], given["action"]
    is_insurance = given["hand"] in (INSURANCE, "insure", "ins")
    if not (rows := [INSURANCE] if is_insurance else rows_named(given["hand"])):
        raise ValueError(f"{given['hand'].upper()!r:.20} is no hand; write it as 16, A7 or 8-8")
    if not (up := rank_value(given["up"] or ("a" if is_insurance else ""))):
        raise ValueError(f"{given['up'].upper()!r:.20} is no up card; write 2 to 10, or A")
    if not (action := _action_of(given["action"])):
        raise ValueError(
            f"{given['action']!r:.20} is no action; write stand, double, split, surrender or insure"
        )
    rows = [row for row in rows if row[1:] != "21"] or rows  # "17+" means to leave 21 alone
    index, column = _index_of(given["index"]), COLUMN_OF[up]
    return [IndexPlay(row, column, action, *index) for row in rows]


def _row_plays(cells: list[str], header: list[str]) -> list[IndexPlay]:
    """The plays of one row, whose hand takes as many cells as make the rest of it fit."""
    for size in range(1, LABEL_CELLS + 1):
        with suppress(ValueError):
            return _plays_in(cells, header, size)
    at = header.index("hand")
    is_two_cells = len(cells) > len(header) and rows_named(" ".join(cells[at : at + 2]))
    return _plays_in(cells, header, 2 if is_two_cells else 1)


def _split_lines(text: str) -> list[Line]:
    """The lines, split by the separator that gives the most actions a cell of their own."""

    def actions(lines: list[Line]) -> int:
        return sum(any(map(_action_of, cells)) or bool(_header_of(cells)) for _, cells in lines)

    return max(([*filled_lines(folded(text), each)] for each in SEPARATORS), key=actions)


def _numbered_plays(hands: Hands, text: str) -> Iterator[tuple[int, IndexPlay]]:
    """Each play with the number of its line.

    Without a header the columns are in the usual order. Titles may stand above a header.
    """
    lines, header = _split_lines(text), [*HEADINGS]
    first = next((number for number, cells in lines if _header_of(cells)), 0)
    for number, cells in lines:
        if named := _header_of(cells):
            header = named
        elif number > first or any(map(_action_of, cells[1:])):
            try:
                for play in (_without_hit(hands, each) for each in _row_plays(cells, header)):
                    check_play(hands, play)
                    yield number, play
            except ValueError as error:
                raise ValueError(f"on line {number}, {error}") from None


def read_plays(hands: Hands, text: str, source: object) -> list[IndexPlay]:
    """The plays in the text of an index file."""
    plays: dict[object, IndexPlay] = {}
    try:
        for number, play in _numbered_plays(hands, text):
            if plays.setdefault(play.question, play) != play:
                raise ValueError(
                    f"on line {number}, {row_words(play.hand)} against {play.up} gets a second,"
                    f" different index to {play.action}"
                )
        if not plays:
            raise ValueError(f"it has no rows; write them as {EXAMPLE}")
    except (ValueError, csv.Error) as error:
        raise UsageError(f"the index file {source} cannot be used: {error}") from None
    return [*plays.values()]


PUBLISHED = {
    "illustrious-18": """
        insurance,A,insure,3 H16,10,stand,0 H15,10,stand,4 P10,5,split,5 P10,6,split,4
        H10,10,double,4 H12,3,stand,2 H12,2,stand,3 H11,A,double,1 H9,2,double,1
        H10,A,double,4 H9,7,double,3 H16,9,stand,5 H13,2,stand,-1 H12,4,stand,0
        H12,5,stand,-2 H12,6,stand,-1 H13,3,stand,-2""",
    "fab-4": "H14,10,surrender,3 H15,10,surrender,0 H15,9,surrender,2 H15,A,surrender,1",
}
"""Don Schlesinger's indices for Hi-Lo, from Blackjack Attack."""
BEST = "best"
NAMES = {spelling(name): name for name in (*PUBLISHED, BEST)} | {spelling("i18"): "illustrious-18"}


def _rule_assumed(hands: Hands, plays: list[IndexPlay]) -> str | None:
    """The rule that these published plays rely on and that the table lacks, if there is one."""
    ace, ten = hands.add[EMPTY][0], hands.add[EMPTY][-1]
    if not (hands.ends_at_peek[hands.add[ace][-1]] and hands.ends_at_peek[hands.add[ten][0]]):
        return "whose dealer peeks"
    if "early" in hands.surrender and any(play.action == Action.SURRENDER for play in plays):
        return "with late surrender"
    return None


def _named_set(match: Match, count: CardCount, given: object) -> tuple[str, list[IndexPlay]]:
    hands = hands_of(match.game)
    if isinstance(given, PurePath) or (isinstance(given, str) and is_chart_file(given)):
        path = user_path(given)
        return path.name, read_plays(hands, read_text(path), path)
    if not (name := NAMES.get(spelling(str(given)))):
        raise UsageError(
            f"{given!r:.60} is no set of indices; give {', '.join(PUBLISHED)}, {BEST} or FILE.csv"
        )
    if name == BEST:
        check_for_solver(hands)
        from .mean_shoes import best_plays

        return name, best_plays(hands, table_of(match).threshold, count)
    if count.name != USUAL_COUNT:
        raise UsageError(
            f"{name} is for the count {USUAL_COUNT}, and not for {count.name}; use --indices"
            f" {BEST}, or --count {USUAL_COUNT}"
        )
    plays = read_plays(hands, "\n".join(PUBLISHED[name].split()), name)
    if rule := _rule_assumed(hands, plays):
        raise UsageError(
            f"{name} is for a table {rule}, and its plays would lose money at this one; use"
            f" --indices {BEST}, which works them out for these rules"
        )
    return name, plays


def _checked(hands: Hands, indices: Indices) -> Indices:
    """Returns the indices if they are valid. They may come from a user's code or from a log."""
    for name in indices.sets or [""]:
        check_name("the name of a set of indices", name)
    if tags_of(indices.count) != indices.tags:
        raise UsageError(f"the tags of the indices are not those of {indices.count}")
    if len({play.question for play in indices.plays}) < len(indices.plays):
        raise UsageError("the indices answer one question twice")
    try:
        for play in indices.plays:
            check_play(hands, play)
    except ValueError as error:
        raise UsageError(f"the indices cannot be used: {error}") from None
    return indices


def indices_for(match: Match, given: IndexSets, count: Count) -> Indices:
    hands, counted = hands_of(match.game), card_count(table_of(match).game, count)
    if isinstance(given, Indices):
        if count is not None and counted.tags != given.tags:
            raise UsageError(f"these indices are for {given.count}, and not for {counted.name}")
        return _checked(hands, given)
    parts = re.split("[,;\uff0c]", given) if isinstance(given, str) else as_list(given)
    parts = [part.strip() if isinstance(part, str) else part for part in parts]
    names, plays = [], dict[object, IndexPlay]()
    allowed = {Action.INSURE, *match.view.all_moves}
    for part in [*filter(None, parts)] or [given]:
        name, own = _named_set(match, counted, part)
        if own and not any(play.action in allowed for play in own):
            message = f"{name} changes nothing here, since no hand may {own[0].action}"
            warnings.warn(message, stacklevel=2)
        names.append(name)
        plays |= {play.question: play for play in own}
    return _checked(hands, Indices((*names,), counted.name, counted.tags, (*plays.values(),)))
