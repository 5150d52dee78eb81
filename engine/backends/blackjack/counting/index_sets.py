"""Turns the names of index sets and files into the `Indices` that a log can hold."""

import re
import warnings
from pathlib import PurePath

from ....errors import UsageError
from ....inputs import as_list, read_text, user_path
from ....play import Match
from ....query import Count, IndexSets
from ....rules import Action, check_name, is_chart_file
from ..assumptions import check_for_solver
from ..hands import EMPTY, Hands, hands_of
from ..table import table_of
from .counts import USUAL_COUNT, CardCount, card_count, spelling, tags_of
from .index_files import check_play, read_plays
from .indices import IndexPlay, Indices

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
    """The same indices, if they make sense. They may come from a user's code or from a log."""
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
