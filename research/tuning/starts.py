"""The earlier run of a model from which tuning starts."""

from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from moderation.models import CaseSet
from moderation.splits import Split, cases_in
from players.agents import ModelSpec
from players.language_models.adapters.registry import ADAPTERS
from players.models import Player
from precedents.models import PolicyVersion
from research.evaluations.forms import EvaluationForm, settings_of
from research.models import Draft, Evaluation
from research.tuning import markdown


def models_runs(case_set: CaseSet) -> QuerySet[Evaluation]:
    """The latest first."""
    runs = Evaluation.objects.filter(
        run__case_set=case_set, run__player__source=Player.Source.MODEL
    )
    return runs.select_related("run__player", "run__case_set", "policy_version").order_by("-pk")


def offered(case_set: CaseSet) -> QuerySet[Evaluation]:
    return models_runs(case_set).filter(status=Evaluation.Status.FINISHED, run__excluded=False)


def version_played(evaluation: Evaluation) -> PolicyVersion:
    """A run that pins none was given the policy as it then stood."""
    if evaluation.policy_version:
        return evaluation.policy_version
    first = evaluation.run.episodes.order_by("position").first()
    version = first.policy_version if first else evaluation.run.case_set.policy.current
    assert version
    return version


@dataclass
class Start:
    evaluation: Evaluation

    @classmethod
    def find(cls, case_set: CaseSet, pk: int | None) -> "Start | None":
        """That run, or else the latest that has finished."""
        if pk is None:
            found = offered(case_set).first()
        elif not (found := models_runs(case_set).filter(pk=pk).first()):
            raise ValidationError({"run": "This set has no such run by a model."})
        return cls(found) if found else None

    @cached_property
    def spec(self) -> ModelSpec:
        return ModelSpec.of(self.evaluation.run.player).model_copy(update={"adjustments": []})

    @cached_property
    def version(self) -> PolicyVersion:
        return version_played(self.evaluation)

    @property
    def prompt(self) -> str:
        return markdown.tidy(self.spec.template)

    @property
    def takes_a_prompt(self) -> bool:
        return "prompt" in ADAPTERS[self.spec.adapter].uses

    def prompt_in(self, draft: Draft) -> str:
        return self.prompt if draft.prompt is None or not self.takes_a_prompt else draft.prompt

    def why_policy_is_unread(self, draft: Draft) -> str:
        if not ADAPTERS[self.spec.adapter].reads_policy:
            return (
                "This model is sent the post alone and never reads the policy, so no rewording "
                "can change its answers."
            )
        if (prompt := self.prompt_in(draft)) and "{policy}" not in prompt:
            return "The prompt has no {policy}, so the model does not read the policy."
        return ""

    @cached_property
    def cases(self) -> dict[str, list[int]]:
        """Each split's, with those that it played first, so that a short run pairs with it."""
        run, played = self.evaluation.run, set(self.evaluation.run.plan)
        live = run.case_set.cases.live()
        live = live.filter(difficulty=run.difficulty) if run.difficulty else live
        return {
            split: sorted(cases_in(split, live), key=lambda pk: pk not in played) for split in Split
        }

    def played(self, split: str) -> int:
        return len(set(self.evaluation.run.plan).intersection(self.cases[split]))

    @property
    def usual_limit(self) -> int | None:
        """As many as it played, or no limit if that was all of them."""
        played = self.played(Split.TUNE) or self.played(Split.TEST)
        is_whole = any(self.played(split) == len(self.cases[split]) > 0 for split in Split)
        return None if is_whole else played or None

    @cached_property
    def is_repeatable(self) -> bool:
        """Not if Moot's instructions have changed since, which would pass for a draft's effect."""
        form = self.again(self.version, self.prompt, "", self.evaluation.run.plan)
        unpinned = {"policy_version": None}
        return form.spec.model_copy(update=unpinned) == self.spec.model_copy(update=unpinned)

    def again(
        self, version: PolicyVersion, prompt: str, split: str, cases: list[int]
    ) -> EvaluationForm:
        """The valid form for a run like it, with this wording."""
        if self.evaluation.run.case_set.retired:
            raise ValidationError("This set is retired, so no model can be run on it.")
        if not cases:
            raise ValidationError(f"The {split} split has no case. The set needs more cases.")
        # The same prompt goes as it was stored, or its spacing would make another agent.
        prompt = self.spec.template if prompt == self.prompt else prompt
        data = {**settings_of(self.evaluation), "prompt": prompt, "split": split, "limit": None}
        form = EvaluationForm(data, policy_version=version, cases=cases)
        form.refuses_unused = False  # Such as the JSON field of a prompt that the draft removes.
        for field, errors in form.errors.items():
            if field == "prompt":
                raise ValidationError({field: errors[0]})
            raise ValidationError(f"Run {self.evaluation.pk} cannot be run again. {errors[0]}")
        return form
