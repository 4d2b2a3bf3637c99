"""The user's own classes, from some known nodes. Cross-validation weighs several guessers."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from treefind import _core
from treefind.communities.propagation import budgets, tuning
from treefind.communities.propagation.eigen import Matrix, as_matrix
from treefind.communities.propagation.fitting import best
from treefind.communities.propagation.grouping import Grouping
from treefind.communities.propagation.guessers import Guessers
from treefind.communities.propagation.observations import Groups, Observations
from treefind.communities.propagation.runs import Fit, run
from treefind.communities.propagation.starts import Starts
from treefind.runtime.caching import cached_property


@dataclass(frozen=True)
class Classes:
    observed: Observations
    count: int
    seed: int

    def grouping(self) -> Grouping:
        from scipy.special import softmax

        known = self.observed.known
        odds, fit = self._odds(known, None)
        weights = self._weights(fit)
        beliefs = softmax(sum(weights[name] * odds[name] for name in odds), axis=1)
        beliefs[self._nodes] = np.eye(self.count)[known[self._nodes]]
        labels = beliefs.argmax(axis=1).astype(np.uint32)
        return replace(Grouping.of_fit(fit), labels=labels, beliefs=beliefs, is_convincing=True)

    def _odds(self, known: Groups, like: Fit | None) -> tuple[dict[str, Matrix], Fit]:
        """By each guesser, from these `known` nodes alone. `like` says how a full run starts."""
        marks = as_matrix(known[:, None] == np.arange(self.count))
        odds = self._guessers.odds(marks, self._shares)
        odds["shares"] = np.broadcast_to(np.log(self._shares), marks.shape)
        guess = np.argmax(sum(tuning.USUAL_SAY[name] * odds[name] for name in odds), axis=1)
        fit = self._fit(known, np.where(known == _core.UNKNOWN, guess, known), like)
        # Where the model holds, a run is as sure as it may be.
        floor = tuning.LEAST_RATIO ** (3 if self.observed.is_plain else 1)
        return odds | {"run": np.log(fit.beliefs / self._shares + np.float32(floor))}, fit

    def _fit(self, known: Groups, guess: NDArray[np.generic], like: Fit | None) -> Fit:
        if like and not self._is_affordable:
            return replace(like, beliefs=np.broadcast_to(self._shares, like.beliefs.shape))
        observed = replace(self._thinned, known=known)
        starts = Starts(observed, self.count, observed.views(self.count)[0], self.seed)
        # Only a start from noise finds classes that link across.
        cold = [starts.cold(-1), starts.cold()] if self.count <= budgets.FEW_GROUPS else []
        if like:
            cold = [] if len(like.start.guess) else [like.start]
        return best(run(observed, [starts.guessed(guess.astype(np.uint32)), *cold]))

    def _weights(self, fit: Fit) -> dict[str, float]:
        """Those under which the known nodes' classes are likeliest, when each is left out."""
        known, nodes = self.observed.known, self._nodes
        usual = tuning.USUAL_SAY | ({} if self._is_affordable else {"run": 0.0})
        if trusts_run := self.observed.is_plain and self._is_affordable:
            usual = dict.fromkeys(usual, 0.0) | {"run": 1.0, "shares": 1.0}
        # A class's only known node says nothing of how well the class is told.
        nodes = nodes[np.bincount(known[nodes])[known[nodes]] > 1]
        nodes = np.random.default_rng(self.seed).permutation(nodes)
        nodes = nodes[np.argsort(known[nodes], kind="stable")]
        folds = [nodes[at :: budgets.FOLDS] for at in range(min(budgets.FOLDS, len(nodes)))]
        if not folds:
            return usual
        told = []
        for fold in folds:
            others = known.copy()
            others[fold] = _core.UNKNOWN
            told.append({name: odds[fold] for name, odds in self._odds(others, fit)[0].items()})
        names = list(told[0])
        odds = np.array([np.vstack([fold[name] for fold in told]) for name in names], float)
        truth = np.eye(self.count)[known[np.concatenate(folds)]]
        weights, gain = _pooled(odds, truth, np.array([usual[name] for name in names]))
        # Where the model holds, the run is the best guesser. Other weights would only add noise.
        if trusts_run and gain < tuning.CONVINCING + len(names):
            return usual
        return dict(zip(names, weights, strict=True))

    @cached_property
    def _nodes(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.observed.known != _core.UNKNOWN)

    @cached_property
    def _shares(self) -> Matrix:
        counts = np.bincount(self.observed.known[self._nodes]) + 1
        return as_matrix(counts / counts.sum())

    @cached_property
    def _guessers(self) -> Guessers:
        return Guessers(self.observed, self.seed)

    @cached_property
    def _thinned(self) -> Observations:
        return self.observed.thinned(self.seed)

    @property
    def _is_affordable(self) -> bool:
        """Whether there can be a full run for each fold."""
        return self.count <= max(self._thinned.affordable_groups / 2, budgets.FEW_GROUPS)


def _pooled(
    odds: NDArray[np.float64], truth: NDArray[np.float64], usual: NDArray[np.float64]
) -> tuple[list[float], float]:
    """A weight from 0 up for each guesser's `odds`. Few nodes leave them near the `usual` ones.

    Also returns what they gain over those, in nats.
    """
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        ln_chances = log_softmax(np.tensordot(weights, odds, 1), axis=1)
        pull = weights - usual
        slope = np.tensordot(odds, np.exp(ln_chances) - truth, 2) + pull
        return pull @ pull / 2 - (ln_chances * truth).sum(), slope

    found = minimize(loss, usual, jac=True, bounds=[(0, None)] * len(usual))
    return found.x.tolist(), float(loss(usual)[0] - found.fun)
