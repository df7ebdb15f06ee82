from research.models.evaluations import Call, Evaluation
from research.models.snapshots import Snapshot

__all__ = ["Call", "Evaluation", "Snapshot"]
