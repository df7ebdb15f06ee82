"""How the baselines play a task. They are the scores for a model to beat."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.models import CaseSet
from moderation.rules.messages import Action
from players.agents import BaselineSpec

RANDOM, MAJORITY, NEAREST_PRECEDENT = BASELINES = ("random", "majority", "nearest-precedent")


class Baselines:
    """`seen` is the task's observation, which has the post in `content`."""

    def spec(self, case_set: CaseSet, name: str, *, seed: int) -> BaselineSpec:
        """Refuses a baseline that cannot play this set."""
        if name == RANDOM:
            return BaselineSpec(baseline=name, seed=seed)
        if name == MAJORITY:
            graded = case_set.cases.live().filter(revision__answer_key__isnull=False)
            stored = graded.order_by("revision_id").values_list("revision__answer_key", flat=True)
            if not (keys := list(filter(None, map(case_set.game.key.parse, stored)))):
                raise ValidationError(f"{case_set} has no answer keys, so no answer is commonest.")
            return BaselineSpec(baseline=name, answer=self.commonest_answer(keys))
        if not case_set.game.offers_search(case_set):
            raise ValidationError(f"{name} needs a review set, or a label set that has precedents.")
        return BaselineSpec(baseline=name)

    def act(self, case_set: CaseSet, spec: BaselineSpec, seen: Any) -> Action:
        game = case_set.game
        choices = game.prompt.choices(seen)
        if spec.baseline == RANDOM:
            # Seeded by the case, so that order, concurrency and resuming change nothing.
            fields = self.at_random(choices, Random(f"{spec.seed} {self.seed_of(seen)}"))
            return game.answer(**fields, reason="Chosen at random.")
        if spec.answer:
            return game.answer(**self.adapt(spec.answer, seen), reason="The commonest answer.")
        if not seen.step_count:
            return game.search(self.query_for(seen)[: settings.MOOT_MAX_QUERY_CHARS])
        return game.answer(**self.follow_nearest(seen, choices[game.verdict_field]))

    def at_random(self, choices: Mapping[str, Sequence[str]], random: Random) -> dict[str, str]:
        return {name: random.choice(values) for name, values in choices.items()}

    def seed_of(self, seen: Any) -> object:
        return seen.content

    def query_for(self, seen: Any) -> str:
        return str(seen.content)

    def commonest_answer(self, keys: list[Any]) -> dict[str, str]:
        """What the majority baseline is told. It is part of that agent's fingerprint."""
        verdicts = Counter(each.verdict for key in keys for each in key.expected)
        return {"verdict": verdicts.most_common(1)[0][0]}

    def adapt(self, answer: dict[str, str], seen: Any) -> dict[str, str]:
        """An answer to another case, changed so that it is valid in this one."""
        return answer

    def follow_nearest(self, seen: Any, verdicts: Sequence[str]) -> dict[str, str]:
        for nearest in seen.precedents:
            if nearest.decision in verdicts:
                return {"verdict": nearest.decision, "reason": f"Follows {nearest.case_id}."}
        return {"verdict": verdicts[0], "reason": "Nothing is like it, so the first label."}
