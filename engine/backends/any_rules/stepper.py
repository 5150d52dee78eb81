"""The policies and the draws of a `Rules` game, for the stepper."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, compress, count
from typing import TYPE_CHECKING, Any

from twentyone.events import Ended, Event, Moved

from ...arrays import I32
from ...play import CarryOver, Match, Step, Supply
from ...rules import OPTIMAL, RANDOM, AnyMove, Function, Moment, RoundEnd, Scoring, ToMove, label
from ..graph import GraphStepper
from .chance import RoundChance, stream_words
from .policies import ASKED_TWICE, function_weights, is_known, threshold_move
from .referee import Branches, RulesReferee, rules_referee_of
from .sample import sample_of

if TYPE_CHECKING:
    from .rules_graph import RulesGraph


class RulesStepper(GraphStepper):
    _referee: RulesReferee

    def __init__(self, match: Match) -> None:
        super().__init__(rules_referee_of(match.game))
        self._match, self._policies, self.draw_of = match, match.policies, {}
        self._askings = count()
        self._located: tuple[Step | None, int] = None, 0

    @cached_property
    def scoring(self) -> Scoring:  # type: ignore[override]
        """Finding it may take a search, which a worker that only plays rounds can do without."""
        return self._match.scoring

    def legal_moves(self, state: Any) -> tuple[AnyMove, ...]:
        turn = self._referee.turn(state)
        return turn.moves if isinstance(turn, ToMove) else ()

    def choice(self, state: Any, seat: int) -> AnyMove | None:
        """Only a threshold is held to without the seed."""
        if not isinstance(total := self._policies[seat], int):
            return None
        move: AnyMove = threshold_move(self._referee.game, total, state, self.legal_moves(state))
        return move

    def seeded_choice(self, step: Step, draws: Any) -> Any:
        if label(self._policies[step.seat]) == OPTIMAL:
            return step.moves[self._best_places[self._node_of(step)]]
        return self.move_in(step.state, step.seat, step.moves, draws)

    def move_in(self, state: Any, seat: int, legal: Sequence[Any], draws: RoundChance) -> Any:
        """The move of a threshold, of `random` or of a function. Other policies give `None`."""
        policy = self._policies[seat]
        if isinstance(policy, int):
            return threshold_move(self._referee.game, policy, state, legal)
        if policy == RANDOM:
            return legal[draws.policies[seat].pick(range(1, len(legal) + 1))]
        if not is_known(policy):
            return None
        twice = next(self._askings) < ASKED_TWICE
        weights = function_weights(policy, state, legal, twice=twice)
        moves = [move for move, weight in zip(legal, weights, strict=True) if weight]
        return moves[draws.policies[seat].pick([*accumulate(filter(None, weights))])]

    def policy_moves(self, step: Step) -> Sequence[AnyMove]:
        policy, legal = self._policies[step.seat], step.moves
        if label(policy) == OPTIMAL:
            return [legal[self._best_places[self._node_of(step)]]]
        if isinstance(policy, Function) and is_known(policy):
            return [*compress(legal, function_weights(policy, step.state, legal))]
        return legal

    @cached_property
    def _graph(self) -> "RulesGraph":
        from .graphs import graph_for

        return graph_for(self._match)

    @cached_property
    def _best_places(self) -> I32:
        from .solutions import best_places

        return best_places(self._match, self._graph)

    def _node_of(self, step: Step) -> int:
        """A graph keeps no states, so this follows the events since the last step that it found."""
        (known, node), since = self._located, []
        earlier: Step | None = step
        while earlier is not known and earlier is not None:
            since += reversed(earlier.moments)
            earlier = earlier.before
        node = self._graph.node_after([each.event for each in since[::-1]], node if earlier else 0)
        self._located = step, node
        return node

    def move_shown_by(self, state: Any, event: Event | None) -> AnyMove:
        """A move that is not legal there becomes one that is, whose event will not match."""
        legal = self.legal_moves(state)
        return event.move if isinstance(event, Moved) and event.move in legal else legal[0]

    def draw_shown_by(self, event: Event | None, seat: Any, source: Branches) -> int | None:
        return source.places.get(event)

    def ending(self, last: Moment) -> RoundEnd:
        assert isinstance(last.event, Ended)
        return RoundEnd(last.event.payoffs, ())

    def seed_draws(self, seed: int, number: int, carried: CarryOver) -> RoundChance:
        return RoundChance(partial(stream_words, seed, number), len(self._policies))

    def supply(self, carried: CarryOver) -> Supply:
        return Supply(None)

    def checks(self, sample: Sequence[Moment]) -> Iterator[tuple[str, bool]]:
        sample_of(self._referee)
        yield "the reducers are pure", True
