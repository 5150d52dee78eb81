"""Solves a loop that value iteration cannot: by eliminating its nodes, and improving the policy.

Importing this loads scipy.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import dijkstra

from ...arrays import I32, I64
from .kernels.values import HIGH, LOW, SIZE, Problem

NOISE = 1e-13  # rounding may move a value by this share of its size
CLEAR_LOSS = 1e-9  # and it never moves one by this share
MOST_ENTRIES = 2_000_000  # of a matrix whose nodes are eliminated
MOST_WORK = 5_000_000_000  # entries, over all the iterations of a larger matrix
MOST_POLICIES = 10_000


class EndlessGainError(Exception):
    """A seat gains more, the longer it stays in a loop. The argument is a node of that loop."""

    def __init__(self, node: int, wanted: Any) -> None:
        """`wanted` marks the choices by which it would stay."""
        super().__init__(node)
        self.wanted = wanted


def _iterated(steps: Any, earned: Any) -> Any:
    """Adds up what is earned step by step, until the chance of more steps cannot matter."""
    term = np.column_stack([earned, np.ones(len(earned))])
    sums, largest = np.zeros_like(earned), abs(earned).max(axis=0)
    for count in range(1, MOST_WORK // steps.nnz):
        sums += term[:, :-1]
        term = steps @ term
        if count % 100 == 0:
            to_come = count * term[:, -1].max() * largest
            if (to_come <= NOISE * abs(sums).max(axis=0)).all():
                return sums
    raise FloatingPointError("the sums do not settle")


def _unlinked_nodes(steps: Any) -> Any:
    """A mask of nodes of which no two are linked. Those with few links come first."""
    links = (steps + steps.T).tocoo()
    count = steps.shape[0]
    ranks = np.bincount(links.row, minlength=count) * count
    ranks += np.random.default_rng(0).permutation(count)
    return np.bincount(links.row[ranks[links.col] < ranks[links.row]], minlength=count) == 0


def _as_chances(steps: Any, earned: Any) -> tuple[Any, Any]:
    """Drops the steps from a node to itself, and scales the rest of its row to a sum of 1."""
    steps = steps - diags_array(steps.diagonal())
    with np.errstate(divide="raise", over="raise"):
        scales = 1 / (steps.sum(axis=1) + earned[:, 0])
        return diags_array(scales) @ steps, earned * scales[:, None]


def _totals(steps: Any, earned: Any) -> Any:
    """What each node earns in all, given the weights of steps in the loop, and what a step earns.

    The first column of `earned` is the weight of leaving. This is the elimination of Grassmann,
    Taksar and Heyman. It never subtracts, so it keeps its digits however seldom the loop is left.
    An LU factorisation would lose them, and would also keep signals out for as long as it took.
    """
    steps, earned = whole = _as_chances(steps, earned)
    eliminated = []
    while steps.nnz:
        if steps.nnz > MOST_ENTRIES:
            return _iterated(*whole)
        gone = _unlinked_nodes(steps)
        onward, kept = steps[gone][:, ~gone], steps[~gone]
        eliminated.append((gone, onward, earned[gone]))
        steps, earned = _as_chances(
            kept[:, ~gone] + kept[:, gone] @ onward, earned[~gone] + kept[:, gone] @ earned[gone]
        )
    for gone, onward, own in reversed(eliminated):
        later, earned = earned, np.empty((len(gone), earned.shape[1]))
        earned[~gone], earned[gone] = later, own + onward @ later
    return earned


def _ranges(firsts: I32, items: Any) -> tuple[I64, I64]:
    """All numbers from `firsts[item]` up to `firsts[item + 1]`, each with its item's place."""
    counts = firsts[items + 1] - firsts[items]
    owners = np.repeat(np.arange(len(items)), counts)
    return np.arange(len(owners)) + (firsts[items] - np.cumsum(counts) + counts)[owners], owners


class SlowLoop:
    """A loop's nodes, numbered from 0 and followed by its exits. A policy weighs their choices."""

    def __init__(self, problem: Problem, members: I32) -> None:
        graph, nodes = problem.graph, np.sort(members[~problem.is_known[members]])
        self._problem, self._nodes = problem, nodes
        self._choices, self._owners = _ranges(graph.first_choices, nodes)
        self._aims = problem.aims[nodes][self._owners]
        edges, rows = _ranges(graph.first_edges, self._choices)
        entries = _ranges(graph.first_entries, graph.choice_labels[self._choices])[0]
        targets = graph.targets[edges]
        is_inside = np.isin(targets, nodes)
        exits = np.unique(targets[~is_inside])
        columns = np.where(
            is_inside, np.searchsorted(nodes, targets), len(nodes) + np.searchsorted(exits, targets)
        )
        chances = problem.chances[entries] * (columns != self._owners[rows])
        shape = len(self._choices), len(nodes) + len(exits)
        self._moves = csr_array((chances, (rows, columns)), shape)
        """The chance that a choice leads to each node but its own."""
        self._edges = self._moves.tocoo()
        self._exits = problem.bounds[exits]
        self._put_off: set[tuple[int, bytes]] = set()
        """The policies against which a seat could gain without end. None gets a second reply."""
        self._gains = np.zeros((len(self._choices), problem.bounds.shape[1], 2))
        """By choice and column: the mean gain, and the mean of its size."""
        if len(problem.earned):
            self._gains = problem.earned[graph.choice_labels[self._choices]]

    def _steps(self, policy: Any) -> Any:
        made = np.flatnonzero(policy)
        shape = self._moves.shape[::-1]
        return (
            csr_array((policy[made].astype(float), (self._owners[made], made)), shape) @ self._moves
        )

    def _evaluate(self, policy: Any) -> tuple[Any, Any, Any]:
        """For nodes and exits: the values and sizes by column, and the mean number of steps."""
        count, exits = len(self._nodes), self._exits
        steps = self._steps(policy)[:count]
        paid = np.column_stack([np.ones(len(exits)), exits[..., LOW], exits[..., SIZE]])
        earned = np.column_stack([steps[:, count:] @ paid, steps.sum(axis=1)])
        gains = np.hstack([self._gains[..., 0], self._gains[..., 1]])
        np.add.at(earned[:, 1:-1], self._owners, policy[:, None] * gains)
        totals = _totals(steps[:, :count], earned)
        values, sizes = np.hsplit(np.vstack([totals[:, 1:-1], paid[:, 1:]]), 2)
        return values, sizes, np.append(totals[:, -1], np.zeros(len(exits)))

    def _rises(self, by_node: Any) -> Any:
        """How far each choice raises a figure on average. Differences keep a small rise exact."""
        edges = self._edges
        rises = edges.data * (by_node[edges.col] - by_node[self._owners[edges.row]])
        return np.bincount(edges.row, rises, len(self._choices))

    def _switched(self, policy: Any, wanted: Any) -> Any:
        """The policy with the wanted choices made, wherever the loop can then still be left."""
        changed = np.where(np.isin(self._owners, self._owners[wanted]), wanted, policy)
        exits = np.arange(len(self._nodes), self._moves.shape[1])
        distances = dijkstra(self._steps(changed).T, indices=exits, unweighted=True, min_only=True)
        return np.where(np.isfinite(distances)[self._owners], changed, policy)

    def _improved(self, policy: Any, values: Any, sizes: Any, aim: int) -> Any:
        """A policy that is better for the nodes with this aim, or else the same one."""
        gain, gain_size = self._gains[:, 0].T
        is_own, noise = self._aims == aim, NOISE * (self._moves @ sizes + gain_size)
        gains = np.where(is_own, aim * (self._rises(values) + gain), -np.inf)
        highest = np.full(len(self._nodes), -np.inf)
        np.maximum.at(highest, self._owners, np.where(gains > noise, gains, -np.inf))
        wanted = (gains > noise) & (gains == highest[self._owners])
        if ((better := self._switched(policy, wanted)) != policy).any():
            return better
        if gain.any() and (gains > noise).any():  # only switches that close the loop are better
            raise EndlessGainError(int(self._nodes[self._owners[gains.argmax()]]), wanted)
        return self._with_hidden_gains(policy, values, sizes, aim, gains >= -noise)

    def _with_hidden_gains(self, policy: Any, values: Any, sizes: Any, aim: int, ties: Any) -> Any:
        """A better policy of choices that look tied, or else the same one.

        A gain that is too small to see in one step can add up in a loop that is seldom left. So the
        tied choices are tried together, and again without those that leave the loop sooner. If they
        lose, they were not really tied, and that loss may hide a gain among them.
        """
        count = len(self._nodes)
        could_gain = (aim * values[count:]).max() - aim * values > 10 * NOISE * sizes
        could_gain |= self._gains.any()
        is_in_doubt = could_gain & (np.bincount(self._owners, ties, len(values)) > 1)
        trial, tried, has_lost = self._switched(policy, ties), np.empty(0), False
        while is_in_doubt.any() and not np.array_equal(trial, tried):
            found, found_sizes, lengths = self._evaluate(tried := trial)
            gains, scales = aim * (found[:, 0] - values), np.maximum(sizes, found_sizes[:, 0])
            is_made = (self._aims == aim) & (trial > 0)
            if (has_gained := gains > 10 * NOISE * scales).any():
                return self._switched(policy, is_made & has_gained[self._owners])
            has_lost |= (gains < -CLEAR_LOSS * scales)[is_in_doubt].any()
            stays = self._rises(lengths) >= -NOISE * lengths[self._owners] - 1
            trial = self._switched(trial, is_made & stays)
        if has_lost:
            raise FloatingPointError("floats cannot tell the choices apart")
        return policy

    def _next_policy(self, policy: Any, values: Any, sizes: Any) -> Any:
        """A policy that is better for one of the seats, or else the same one.

        A gain without end may be due to the other seat's policy. So that seat first improves its
        own, or else makes all its choices again, in case one of them leaves the loop.
        """
        endless = None
        for aim in np.unique(self._aims[self._aims != 0]):
            try:
                if ((better := self._improved(policy, values, sizes, aim)) != policy).any():
                    return better
            except EndlessGainError as error:
                endless, reopened = error, np.where(self._aims == -aim, 1, policy)
                if (attempt := (aim, policy.tobytes())) in self._put_off:
                    raise
                self._put_off.add(attempt)
        if endless is None:
            return policy
        if ((better := self._switched(reopened, endless.wanted)) == reopened).all():
            raise endless
        return better

    def solve(self) -> None:
        """Fills in the loop's bounds and best choices, or raises `FloatingPointError`.

        Every choice is made at first, so the loop can be left, and no switch changes that. The
        minimiser replies in full before the maximiser switches, as in Hoffman and Karp's method.
        """
        problem, count = self._problem, len(self._nodes)
        policy = np.where(self._aims, 1, problem.weights[self._choices])
        for _ in range(MOST_POLICIES):
            values, sizes, _ = self._evaluate(policy)
            better = self._next_policy(policy, values[:, 0], sizes[:, 0])
            if (better != policy).any():
                policy = better
            else:
                for bound, found in ((LOW, values), (HIGH, values), (SIZE, sizes)):
                    problem.bounds[self._nodes, :, bound] = found[:count]
                problem.weights[self._choices], problem.is_known[self._nodes] = policy, True
                return
        raise FloatingPointError("the policy does not settle")
