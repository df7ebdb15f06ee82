"""What makes an evaluation valid, for the page, the command and REST alike."""

from typing import Any

from django import forms

from moderation import secrecy, splits
from moderation.games.parts.baselines import BASELINES
from moderation.models import CaseSet, Difficulty
from moderation.splits import Split
from players.agents import BaselineSpec, ModelSpec, Spec, model_of
from players.language_models.adapters.registry import ADAPTERS, CHAT
from players.language_models.endpoints import known_endpoints
from players.language_models.forms import MODEL, ModelChoiceForm, list_choices_on_error
from players.models import User
from precedents.models import PolicyVersion
from research.evaluations import agents
from research.evaluations import services as evaluations
from research.evaluations.starting import audits, names, options
from research.evaluations.starting.options import DEFAULTS
from research.evaluations.trials import services as trials
from research.models import Evaluation, Trial

__all__ = ["DEFAULTS", "EvaluationForm", "settings_of"]


class EvaluationForm(ModelChoiceForm):
    """`policy_version` and `cases` take the place of the published policy and the chosen cases."""

    set = forms.ModelChoiceField(
        CaseSet.objects.filter(retired=False).order_by("pk"), to_field_name="slug", empty_label=None
    )
    split = forms.ChoiceField(
        label="Cases",
        choices=[("", "The whole set"), *((each, f"The {each} split") for each in Split.values)],
        required=False,
    )
    audit = forms.CharField(max_length=100, required=False)
    task = forms.ChoiceField(
        label="Difficulty", choices=[("", "All"), *Difficulty.choices], required=False
    )
    limit = forms.IntegerField(label="At most", min_value=1, max_value=10**9, required=False)
    agent = forms.ChoiceField(
        label="Who plays",
        choices=[(MODEL, "A model"), *((name, f"Baseline: {name}") for name in BASELINES)],
        initial=MODEL,
        widget=forms.RadioSelect,
    )
    adapter = forms.ChoiceField(
        label="Kind of model",
        choices=[(name, name) for name in ADAPTERS],
        required=False,
    )
    prompt = forms.CharField(required=False, widget=forms.Textarea({"rows": 8, "placeholder": " "}))
    map = forms.CharField(max_length=20_000, required=False, widget=forms.Textarea({"rows": 3}))
    field = forms.CharField(
        label="JSON field",
        max_length=200,
        required=False,
        help_text="If the reply is a JSON object, the field that holds the answer.",
    )
    threshold = forms.FloatField(
        required=False,
        help_text="From 0 to 1. A post that scores this or more is flagged. If it is empty, the "
        "model's own verdict stands, or 0.5 for a classifier.",
    )
    name = forms.CharField(label="Name in results", max_length=150, required=False)
    concurrency = forms.IntegerField(
        label="Calls at once", min_value=1, max_value=64, required=False
    )
    seed = forms.IntegerField(min_value=0, required=False)
    no_precedents = forms.BooleanField(label="Play without the precedents", required=False)
    images = forms.BooleanField(label="The model accepts images", required=False)

    # A page sends the fields that it has hidden too, so there they are dropped instead.
    refuses_unused = True
    spec: Spec
    cases: list[int]

    def __init__(
        self,
        data: Any,
        *,
        policy_version: PolicyVersion | None = None,
        cases: list[int] | None = None,
        initial: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(data, initial={**DEFAULTS, "model": "", **(initial or {})})
        self._given_version, self._given_cases = policy_version, cases
        fields: dict[str, Any] = self.fields
        list_choices_on_error(fields["set"], fields["set"].queryset.values_list("slug", flat=True))
        usual = fields["model"].initial  # Filled in, it would reach a classifier by accident.
        fields["model"].help_text = "Its name at the endpoint. A classifier needs none."
        fields["model"].help_text += f" A chat model's default is {usual}." if usual else ""
        list_choices_on_error(fields["adapter"], ADAPTERS)
        list_choices_on_error(fields["split"], Split.values)

    def clean(self) -> None:
        data = self.cleaned_data
        if "agent" in data and "adapter" in data:
            self._settle_unused()
        if self.errors:
            return
        data |= {name: usual for name, usual in DEFAULTS.items() if data[name] is None}
        case_set = data["set"]
        self.cases = self._given_cases or evaluations.plan(
            case_set,
            difficulty=data["task"],
            limit=data["limit"],
            split=data["split"],
            audit=data["audit"],
        )
        self._job: dict[str, Any] = {"concurrency": data["concurrency"], "key_variable": ""}
        if data["agent"] == MODEL:
            self._name, self.spec = self._model()
        else:
            self._name = data["agent"]
            self.spec = case_set.game.baselines.spec(case_set, self._name, seed=data["seed"])

    def start(
        self,
        *,
        by: User | None,
        for_workers: bool,
        fresh: bool = False,
        excluded: bool = False,
        any_wording: bool = True,
    ) -> tuple[Evaluation, bool]:
        """Unless `any_wording` is off or a version was given, it may resume an older wording."""
        data, name = self.cleaned_data, self._name
        if by:
            secrecy.check_set(by, data["set"])
        if isinstance(self.spec, ModelSpec):
            name = names.name_for(self.spec, name, data["set"])
        return evaluations.start(
            case_set=data["set"],
            difficulty=data["task"],
            split=data["split"],
            cases=self.cases,
            name=name,
            spec=self.spec,
            any_wording=any_wording and not self._given_version,
            by=by,
            fresh=fresh,
            excluded=excluded,
            for_workers=for_workers,
            **self._job,
        )

    def try_out(self, *, by: User | None, for_workers: bool = True) -> Trial:
        """A worker is woken for it. Raises `ValidationError` if there is nothing to try."""
        case_set = self.cleaned_data["set"]
        if by:
            secrecy.check_set(by, case_set)
        if not isinstance(self.spec, ModelSpec):
            raise forms.ValidationError("A baseline makes no request, so there is nothing to try.")
        return trials.create(
            case_set=case_set,
            among=self.cases,
            by=by,
            spec=self.spec.identity,
            typed={name: self[name].data for name in self.fields},
            policy_version=self._job["policy_version"],
            key_variable=self._job["key_variable"],
            for_workers=for_workers,
        )

    def _settle_unused(self) -> None:
        data = self.cleaned_data
        is_model = data["agent"] == MODEL
        who = (data["adapter"] or CHAT) if is_model else data["agent"]
        has_prompt = bool(self["prompt"].data and self["prompt"].data.strip())
        for name, reason in options.unused_by(who, has_prompt=has_prompt).items():
            if not self.refuses_unused:
                self.errors.pop(name, None)
                data[name] = self.fields[name].to_python(None)
            elif name in data and options.is_given(name, data[name]):
                self.add_error(name, reason)

    def _model(self) -> tuple[str, Spec]:
        data, endpoint = self.cleaned_data, self.chosen_endpoint()
        case_set, adapter = data["set"], data["adapter"] or CHAT
        model, key_variable = self.chosen_model(
            data["model"], needs_name=options.needs_model_name(adapter)
        )
        version = self._given_version or case_set.policy.current
        searchable = case_set.game.offers_search(case_set)
        chosen = {
            "adapter": adapter,
            "template": data["prompt"],
            "reply_map": options.read_map(data["map"], case_set.game.verdicts(case_set)),
            "reply_field": data["field"],
            "threshold": data["threshold"],
            "precedents": searchable and not data["no_precedents"],
            "images": data["images"],
            "policy_version": version.pk,
            "name": " ".join(data["name"].split()),
        }
        spec = agents.check(model.model_copy(update=chosen), case_set)
        self._job |= {"key_variable": key_variable, "policy_version": version}
        self._job["endpoint"] = endpoint if endpoint.pk else None
        name = spec.model or (endpoint.name if endpoint.pk else adapter)
        name += " (no precedents)" * (searchable and data["no_precedents"])
        return spec.name or name + " (with images)" * spec.images, spec


def settings_of(evaluation: Evaluation) -> dict[str, Any]:
    """The form's data that would run it again."""
    run, split = evaluation.run, evaluation.split
    live = run.case_set.cases.live()
    live = live.filter(difficulty=run.difficulty) if run.difficulty else live
    on_offer = len(splits.cases_in(split, live)) if split else live.count()
    data = {**DEFAULTS, "set": run.case_set.slug, "task": run.difficulty, "split": split}
    if len(run.plan) < on_offer:
        data["audit"] = audits.played_by(run.case_set, run.plan)
    data["limit"] = None if len(run.plan) >= on_offer or data["audit"] else len(run.plan)
    data["concurrency"] = evaluation.concurrency
    if not (model := model_of(run.player)):
        baseline = BaselineSpec.of(run.player)
        return data | {"agent": baseline.baseline, "seed": baseline.seed or 0}
    endpoints = known_endpoints()
    there = [each for each in endpoints if each.base_url.rstrip("/") == model.base_url]
    same = [each for each in there if each.pk == evaluation.endpoint_id]
    could_search = run.case_set.game.offers_search(run.case_set)
    given = model.sampling | {
        # One that has gone is then refused, and no other takes its place.
        "endpoint": (same or there)[0].name if there else model.base_url,
        "model": model.model,
        "adapter": model.adapter,
        "prompt": model.template,
        "map": "\n".join(f"{reply}={label}" for reply, label in model.reply_map.items()),
        "field": model.reply_field,
        "threshold": model.threshold,
        "name": model.name,
        "no_precedents": could_search and not model.precedents,
        "images": model.images,
    }
    unused = options.unused_by(model.adapter, has_prompt=bool(model.template))
    return data | {"agent": MODEL} | {k: value for k, value in given.items() if k not in unused}
