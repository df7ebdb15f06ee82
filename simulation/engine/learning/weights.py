"""A trained network with one hidden layer, as it is kept in a JSON file."""

from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from simulation.engine.learning.features import FEATURES
from simulation.engine.world.chance import Array

SHIPPED = Path(__file__).with_name("weights.json")
_LARGEST_FILE = 1_000_000


class WeightsError(ValueError):
    """The message says what is wrong with them."""


class Weights(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    features: tuple[str, ...]
    lowest: list[float]  # By feature. Beyond what it was trained on, a network only guesses.
    highest: list[float]
    hidden: list[list[float]]  # A row for each feature, and a column for each unit.
    hidden_bias: list[float]
    output: list[float]
    output_bias: float
    calibration: tuple[float, float] = (1, 0)  # Slope and intercept, on the log-odds of a flag.

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        if self.features != FEATURES:
            raise ValueError("they are for other features, so train them again")
        inputs = {len(each) for each in (FEATURES, self.lowest, self.highest, self.hidden)}
        units = {len(each) for each in (*self.hidden, self.hidden_bias, self.output)}
        if len(inputs) > 1 or len(units) > 1:
            raise ValueError("the layers' sizes do not match")
        return self

    def log_odds(self, rows: Array) -> Array:
        """That each row of features is a propagandist's."""
        # Not `@`, which would start threads in every worker for so small a product.
        units = np.einsum("af,fu->au", rows.clip(self.lowest, self.highest), self.hidden)
        units += self.hidden_bias
        odds: Array = np.einsum("au,u->a", np.maximum(units, 0, out=units), self.output)
        return odds + self.output_bias

    def confidence(self, log_odds: float) -> float:
        """The chance that a flag which was raised at these odds is right."""
        slope, intercept = self.calibration
        return float(1 + np.tanh((slope * log_odds + intercept) / 2)) / 2


def read_weights(path: Path) -> Weights:
    try:
        with path.open("rb") as file:
            return Weights.model_validate_json(file.read(_LARGEST_FILE))
    except OSError as failure:
        raise WeightsError(f"{path} cannot be read: {failure.strerror}.") from None
    except ValidationError as failure:
        error = failure.errors()[0]
        fault = ": ".join([*map(str, error["loc"][:1]), error["msg"].removeprefix("Value error, ")])
        raise WeightsError(f"{path} does not hold a detector's weights: {fault}.") from None


@cache
def shipped() -> Weights:
    return read_weights(SHIPPED)
