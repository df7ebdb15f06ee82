"""Fits the network and calibrates it. Only this module needs scikit-learn."""

import math
import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from simulation.engine.detectors.learned import Learned
from simulation.engine.detectors.protocol import Answer
from simulation.engine.episode import Episode
from simulation.engine.learning.examples import INNOCENTS_KEPT, Examples, account_weight, guilty
from simulation.engine.learning.features import FEATURES, features
from simulation.engine.learning.weights import Weights, WeightsError
from simulation.engine.observation import Observation
from simulation.engine.playing import play
from simulation.engine.world.chance import Array

_UNITS, _PASSES, _PLACES = 32, 25, 5


def fitted(examples: Sequence[Examples]) -> Weights:
    rows = np.concatenate([each.rows for each in examples])
    labels = np.concatenate([each.guilty for each in examples])
    scaler = StandardScaler().fit(rows)
    network = MLPClassifier(
        (_UNITS,),
        alpha=0.01,
        batch_size=512,
        learning_rate_init=0.003,
        max_iter=_PASSES,
        random_state=0,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The number of passes is chosen.
        network.fit(scaler.transform(rows), labels)
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    layers = {
        "lowest": rows.min(axis=0),
        "highest": rows.max(axis=0),
        "hidden": hidden,
        "hidden_bias": network.intercepts_[0] - scaler.mean_ @ hidden,
        "output": network.coefs_[1][:, 0],
        "output_bias": network.intercepts_[1][0] + math.log(INNOCENTS_KEPT),
    }
    rounded = {name: each.round(_PLACES).tolist() for name, each in layers.items()}
    return Weights(features=FEATURES, **rounded)


def calibrated(weights: Weights, episodes: Iterable[Episode]) -> Weights:
    """Platt scaling on its own first flags, in episodes that it was not fitted to.

    The network's odds hold for an account picked blindly. A flag goes to whichever first crosses
    the bar, out of many accounts and reviews, so it is right less often.
    """
    flags = np.concatenate([_first_flags(weights, episode) for episode in episodes])
    if not len(flags):
        raise WeightsError("the network raised no flag, so it cannot be calibrated.")
    odds, right, counts = flags.T
    # Platt's soft targets keep the fit finite when few flags are wrong, or none.
    hits, misses = counts @ right, counts @ (1 - right)
    targets = np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2))
    line = LogisticRegression().fit(
        np.tile(odds, 2)[:, None],
        np.repeat([1, 0], len(odds)),
        np.concatenate([counts * targets, counts * (1 - targets)]),
    )
    calibration = (round(float(each), _PLACES) for each in (line.coef_[0, 0], line.intercept_[0]))
    return weights.model_copy(update={"calibration": tuple(calibration)})


def _first_flags(weights: Weights, episode: Episode) -> Array:
    """A row for each: its log-odds, whether it was right, and how much it counts."""
    detector, truth = _Noting(weights), guilty(episode)
    play(episode, detector, history=False)
    counts = account_weight(episode.parameters.accounts)
    rows = [(odds, truth[account], counts) for account, odds in detector.first_odds.items()]
    return np.array(rows).reshape(-1, 3)


class _Noting(Learned):
    def __init__(self, weights: Weights) -> None:
        super().__init__(weights)
        self.first_odds: dict[int, float] = {}

    def decide(self, seen: Observation) -> Answer:
        answer = super().decide(seen)
        if accounts := [flag.account_id for flag in answer.flags]:
            odds = self.weights.log_odds(features(seen)[accounts])
            self.first_odds = dict(zip(accounts, odds, strict=True)) | self.first_odds
        return answer
