from research.models.evaluations import Call, Evaluation
from research.models.snapshots import Snapshot
from research.models.trials import Trial
from research.models.tuning import Draft, Experiment, Look

__all__ = ["Call", "Draft", "Evaluation", "Experiment", "Look", "Snapshot", "Trial"]
