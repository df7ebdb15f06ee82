"""The agents that an evaluation can run. Each is handed observations and nothing else."""

from moderation.models import CaseSet, Run
from moderation.rules.messages import Observation
from players.agents import BaselineSpec, ModelSpec, model_of
from research.evaluations.agent_settings import check, uses_moots_prompt
from research.evaluations.model_agents import AdaptedModel, PromptedModel
from research.evaluations.turns import Agent, Turn

__all__ = ["Agent", "Turn", "build", "check", "for_model"]


class _Baseline(Agent):
    def __init__(self, spec: BaselineSpec, case_set: CaseSet) -> None:
        self._spec, self._case_set = spec, case_set

    async def answer(self, seen: Observation) -> Turn:
        return Turn(self._case_set.game.baselines.act(self._case_set, self._spec, seen))


def for_model(spec: ModelSpec, case_set: CaseSet, key_variable: str) -> Agent:
    """`spec` is one that `check` returned."""
    return (PromptedModel if uses_moots_prompt(spec) else AdaptedModel)(
        spec, case_set, key_variable
    )


def build(run: Run, key_variable: str) -> Agent:
    if model := model_of(run.player):
        return for_model(model, run.case_set, key_variable)
    return _Baseline(BaselineSpec.of(run.player), run.case_set)
