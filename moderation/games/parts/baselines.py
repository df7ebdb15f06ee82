"""How the baselines play a task. They are the scores for a model to beat."""

from collections import Counter
from random import Random
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.models import CaseSet
from moderation.rules.messages import Action
from players.agents import BaselineSpec

RANDOM, MAJORITY, NEAREST_PRECEDENT = BASELINES = ("random", "majority", "nearest-precedent")


class Baselines:
    """For one set. `seen` is the task's observation, which has the post in `content`."""

    def __init__(self, case_set: CaseSet) -> None:
        self.case_set, self.game = case_set, case_set.game
        self.prompt = self.game.prompt(case_set)

    def spec(self, name: str, *, seed: int) -> BaselineSpec:
        """Refuses a baseline that cannot play this set."""
        if name == RANDOM:
            return BaselineSpec(baseline=name, seed=seed)
        if name == MAJORITY:
            graded = self.case_set.cases.live().filter(revision__answer_key__isnull=False)
            stored = graded.order_by("revision_id").values_list("revision__answer_key", flat=True)
            if not (keys := list(filter(None, map(self.game.key.parse, stored)))):
                raise ValidationError(
                    f"{self.case_set} has no answer keys, so no answer is commonest."
                )
            return BaselineSpec(baseline=name, answer=self.commonest_answer(keys))
        if not self.prompt.is_searchable():
            raise ValidationError(f"{name} needs a review set, or a label set that has precedents.")
        return BaselineSpec(baseline=name)

    def act(self, spec: BaselineSpec, seen: Any) -> Action:
        if spec.baseline == RANDOM:
            # Seeded by the case, so that order, concurrency and resuming change nothing.
            choose = Random(f"{spec.seed} {self.seed_of(seen)}").choice
            fields = {name: choose(values) for name, values in self.prompt.choices(seen).items()}
            return self.game.action.model_validate({**fields, "reason": "Chosen at random."})
        if spec.answer:
            return self.answer(seen, {**spec.answer, "reason": "The commonest answer."})
        if not seen.step_count:
            return self.game.search(self.query_for(seen)[: settings.MOOT_MAX_QUERY_CHARS])
        return self.follow_nearest(seen)

    def seed_of(self, seen: Any) -> object:
        return seen.content

    def query_for(self, seen: Any) -> str:
        return str(seen.content)

    def commonest_answer(self, keys: list[Any]) -> dict[str, str]:
        """What the majority baseline is told. It is part of that agent's fingerprint."""
        verdicts = Counter(each.verdict for key in keys for each in key.expected)
        return {"verdict": verdicts.most_common(1)[0][0]}

    def answer(self, seen: Any, fields: dict[str, str]) -> Action:
        """From the fields of `commonest_answer`, and a reason."""
        return self.game.answer(fields["verdict"], reason=fields["reason"])

    def follow_nearest(self, seen: Any) -> Action:
        verdicts = self.prompt.choices(seen)[self.game.verdict_field]
        for nearest in seen.precedents:
            if nearest.decision in verdicts:
                return self.game.answer(nearest.decision, reason=f"Follows {nearest.case_id}.")
        return self.game.answer(verdicts[0], reason="Nothing is like it, so the first label.")
