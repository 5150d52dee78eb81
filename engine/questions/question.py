"""A question: which rounds count, and how they are grouped."""

from collections.abc import Hashable, Iterable, Mapping

from attrs import frozen

from ..basics import MAX_GROUPS, LimitError, UsageError, as_list
from .conditions import Condition, field_named, parse_condition
from .fields import Field, Reducer, field_from_default
from .ramps import Ramp

By = str | Reducer | Iterable[str | Reducer] | None
"""Fields by name, as in "player_first,outcome", or reducers that have a default initial value."""
Where = str | Iterable[str] | None
"""Conditions such as "dealer_draws>=4", which must all hold."""
Count = str | Iterable[float] | None
"""A way to count cards: its name, tags as in "2-6:+1,T:-1,A:-1", or ten tags from ace to ten."""
GroupKey = tuple[Hashable, ...]


@frozen
class Question:
    """It is false if it asks nothing."""

    by: tuple[Field, ...] = ()
    where: tuple[Condition, ...] = ()
    bet: Field | None = None
    """If the question is about varying the stake: each round's stake under the `ramp`, or with a
    `spread`, the round's count and fold."""
    ramp: Ramp | None = None
    spread: int | None = None
    """The highest stake, if the best ramp is to be found."""

    def __bool__(self) -> bool:
        return bool(self.by or self.where or self.bet)

    @property
    def fields(self) -> tuple[Field, ...]:
        """Each field that has to be folded, once."""
        tested = (each.field for each in self.where)
        return tuple(dict.fromkeys([*self.by, *tested, *filter(None, [self.bet])]))

    def admits(self, field: Field, value: Hashable) -> bool:
        """Whether this value meets the conditions on its field."""
        return all(each.holds(value) for each in self.where if each.field is field)

    def key_of(self, values: Mapping[Field, Hashable]) -> GroupKey | None:
        """The group of a round with these values, or `None` if it does not count."""
        counts = all(self.admits(field, value) for field, value in values.items())
        return tuple(values[field] for field in self.by) if counts else None

    def check_group_count(self, groups: int) -> None:
        if groups > MAX_GROUPS:
            raise LimitError(
                f"grouping by {', '.join(field.name for field in self.by)} makes more than"
                f" {MAX_GROUPS:,} groups; use fewer fields, or a condition"
            )


NO_QUESTION = Question()


def question_about(known: dict[str, Field], by: By | Field, where: Where) -> Question:
    """The question about these fields. A condition may also name a reducer that `by` gives."""
    grouping: list[Field] = []
    for item in as_list(by):
        if isinstance(item, str):
            grouping += [field_named(name, known) for name in item.strip(", ").split(",")]
        elif not (callable(item) or isinstance(item, Field)):
            raise UsageError(f"rounds are grouped by a field's name or a reducer, not {item!r:.60}")
        else:
            own = item if isinstance(item, Field) else field_from_default(item)
            if any(own.name == each.name for each in grouping):
                raise UsageError(f"two fields are both called {own.name}; rename the reducer")
            known[own.name] = own
            grouping.append(own)
    conditions = [parse_condition(text, known) for text in as_list(where)]
    return Question(tuple(dict.fromkeys(grouping)), tuple(conditions))
