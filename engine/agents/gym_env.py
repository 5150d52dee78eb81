"""A game as a Gymnasium environment. Importing this needs the `gym` extra."""

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from ..errors import UsageError
from ..limits import switch
from ..play import STOPPING, Match, Recording, Stop, choose_seed
from ..rules import AnyMove
from .gym_spaces import observations_of
from .gym_specs import registered_spec

Info = dict[str, Any]


@cache
def _mask(legal: tuple[bool, ...]) -> Any:
    return np.array(legal, np.int8)


class Environment(gymnasium.Env[Any, Any]):
    """Episode n after `reset(seed=s)` is round n of a simulation with that seed."""

    def __init__(
        self,
        match: Match,
        recording: Recording | None = None,
        *,
        flat: bool = False,
    ) -> None:
        flat = switch("flat", flat)
        self._episodes, self._recording = match.backend.episodes(match), recording
        self.moves = tuple(self._episodes.moves)
        """What each action stands for."""
        self.fields = tuple(self._episodes.ranges)
        """The name of each part of an observation."""
        self.action_space = Discrete(len(self.moves))
        self.observation_space, self._shown = observations_of(self._episodes, flat)
        self.spec = registered_spec(match, flat)
        self._stop: Stop | None = None
        self._made: list[AnyMove] = []
        self._round = 0
        self._reseed(recording.seed if recording else choose_seed(None))

    def _place(self, action: Any) -> int:
        with suppress(TypeError):
            if 0 <= (place := operator.index(action)) < len(self.moves):
                return place
        listed = ", ".join(f"{place} to {move}" for place, move in enumerate(self.moves))
        raise UsageError(f"{action!r:.60} is no action; the actions are {listed}")

    def _reseed(self, seed: int) -> None:
        if self._recording and (self._round or seed != self._recording.seed):
            raise UsageError(
                "a log has one seed, and its rounds in order; give the seed to record_episodes, and"
                " reset without one"
            )
        self._episodes.restart(seed := choose_seed(seed))
        super().reset(seed=seed)
        self._round, self._stop = 0, None

    def _finish_recorded_round(self, recording: Recording, stop: Stop) -> None:
        """Makes the same moves as the log, since they decide which cards later rounds get."""
        made, self._made, self._stop = self._made, [], None
        added = (self.moves.index(move) for move in recording.finish(made) if move in self.moves)
        while stop.reward is None:
            # The log has no move left if a dealer's natural ended its round right after an offer.
            stop = self._episodes.move(next(added, STOPPING))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Deals the next round. One that was left midway is first finished, by standing.

        In a recording it is finished with best play, so that a review finds no false mistake.
        """
        if seed is not None:
            self._reseed(seed)
        if self._recording and self._stop and self._stop.reward is None:
            self._finish_recorded_round(self._recording, self._stop)
        while self._stop and (self._recording or self._episodes.first_state is None):
            self.step(STOPPING)
        self._round += 1
        self._stop = stop = self._episodes.begin()
        info = {"action_mask": _mask(stop.legal).copy(), "round": self._round}
        return self._shown(stop.observation), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """An action that the mask rules out stands, and sets `illegal` in the info."""
        if type(action) is not int or not 0 <= action < len(self.moves):
            action = self._place(action)
        if not (stop := self._stop):
            raise UsageError("no round is being played; call reset first")
        is_legal = stop.legal[action]
        if stop.reward is None:
            if not is_legal:
                action = stop.legal.index(True)
            stop = self._episodes.move(action)
            if self._recording:
                self._made.append(self.moves[action])
        observation, legal, reward, gain = stop
        self._stop = stop if reward is None else None
        if self._recording and reward is not None:
            made, self._made = self._made, []
            self._recording.keep(made)
        info = {"action_mask": _mask(legal).copy(), "illegal": not is_legal}
        return self._shown(observation), reward or gain, reward is not None, False, info

    def action_masks(self) -> Any:
        """Whether each action is legal, as booleans. Between rounds, only standing is."""
        if self._stop:
            return np.array(self._stop.legal)
        return np.arange(len(self.moves)) == STOPPING

    def policy(self, agent: Callable[[Any], Any]) -> Callable[..., Any]:
        """A function from observation to action, as a player for `solve`, `simulate` or `sweep`."""
        policy = self._episodes.policy(lambda seen: self._place(agent(self._shown(seen))))
        policy.__name__ = "agent"
        return policy
