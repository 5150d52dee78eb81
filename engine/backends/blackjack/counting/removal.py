"""Effects of removal, and a count's correlation with them. Importing this loads numba."""

from statistics import StatisticsError, correlation

from twentyone.events.money import in_stakes

from ....rules import Action
from ..hands import VALUES, Hands
from ..solver.best_play import insurance_values
from ..solver.up_cards import HandSolver, fresh_shoe, without
from ..strategy import COLUMN_OF, Actions
from .counts import CardCount, CountValue


def _correlation(hands: Hands, count: CardCount, effects: list[float]) -> float | None:
    """The correlation over a deck's cards, or `None` if all tags or all effects are equal."""
    try:
        return correlation(*([each[n] for n in hands.value_of] for each in (count.tags, effects)))
    except StatisticsError:
        return None


def count_value(hands: Hands, threshold: int, chart: Actions, count: CardCount) -> CountValue:
    """Rates a count for a player who keeps to this chart, whichever card is removed."""
    solver, shoe = HandSolver(hands, threshold, chart), fresh_shoe(hands)
    thinner, edge = [without(shoe, [column]) for column in range(len(VALUES))], solver.edge(shoe)
    effects = [edge - solver.edge(each) for each in thinner]
    ups = [up for up, is_insurable in enumerate(hands.insurable) if is_insurable]
    insuring = [
        sum(insurance_values(hands, each, up)[Action.INSURE] for up in ups) for each in thinner
    ]
    names = [COLUMN_OF[value] for value in VALUES]
    return CountValue(
        name=count.name,
        tags=dict(zip(names, map(in_stakes, count.tags), strict=True)),
        effects_of_removal=dict(zip(names, effects, strict=True)),
        betting_correlation=_correlation(hands, count, effects),
        insurance_correlation=_correlation(hands, count, insuring),
    )
