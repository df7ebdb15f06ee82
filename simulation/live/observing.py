"""The observation that an outside agent receives."""

from simulation.engine import Episode, as_data, as_text
from simulation.engine.messages import InfoNetObservation
from simulation.models import Simulation


def observe(simulation: Simulation, episode: Episode) -> InfoNetObservation:
    seen = episode.observe()
    fields = {"message": f"Flag up to {seen.max_flags} accounts, or none to wait.", **as_data(seen)}
    if episode.finished:
        result = episode.result
        parts = {name: getattr(result, name) for name in ("precision", "recall", "f1")}
        if result.steps_to_detection is not None:
            parts["steps_to_detection"] = result.steps_to_detection
        fields |= {"message": "The episode is over.", "score": result.f1, "breakdown": parts}
    return InfoNetObservation(
        episode_id=str(simulation.pk), step_count=episode.reviews_made, text=as_text(seen), **fields
    )
