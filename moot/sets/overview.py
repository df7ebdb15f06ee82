"""What is known about a set, and what this person might do next."""

from django.db.models import QuerySet
from django.urls import reverse
from pydantic import BaseModel, Field

from moderation.importing.mapping.policies import is_unwritten
from moderation.importing.remembering import has_real_decisions
from moderation.models import CaseSet, Decision, Import, Run
from moot.lib.plurals import counted
from moot.sets import facts
from moot.sets.standings import ModelRow, models_in
from players import permissions
from players.models import Player, User
from precedents.drafts import read_policy
from research.comparison.pages.views import at_hand
from research.comparison.results import Comparison

_MOST_IMPORTS = 5


class Step(BaseModel):
    sentence: str
    action: str = Field(default="", description="The name of the page on which it is done.")
    address: str = ""


class Overview(BaseModel):
    known: str
    against_people: str = Field(default="", description="Where `known` is about a model alone.")
    next: Step
    measure: str = Field(default="accuracy", description="Of `models`: accuracy or agreement.")
    models: list[ModelRow] = Field(default=[], description="The highest placed first.")
    renewing: bool = Field(default=False, description="Newer figures are being worked out.")


def overview_of(case_set: CaseSet, user: User) -> Overview:
    may = facts.allowed(user, case_set)
    if facts.is_sealed(user, case_set):
        known = "You have an open exam, audit or calibration round on posts of this set."
        if permissions.may_see_cases(user):
            known += " Its keys and results are hidden from you until that is over."
        step = _step("Finish that first.", "Go to the home page", "home")
        return Overview(known=known, next=step)
    if not may.see_cases:
        return _for_a_moderator(case_set, user, may)
    review = _for_real_decisions(case_set) if may.audit and not case_set.retired else None
    if not may.compare:
        step = _step("Have your team play it.", "Go to assignments", "assignments")
        step = review or _lacking(case_set, may) or step
        return Overview(known=_keys_and_people(case_set), next=step)
    comparison, renewing = at_hand(case_set)
    models = models_in(comparison) if comparison else []
    if not comparison:
        known = "This set is large, so its results are being worked out in the background."
    elif not (comparison.decisions or comparison.humans.votes):
        known = f"{_keys(case_set)} No decision on it counts yet."
    else:
        known = comparison.answer or comparison.summary
        if len(models) == 1 and (weakest := models[0].weakest):
            known += f" The model is weakest on “{weakest.name}”, with {weakest.in_words}."
    return Overview(
        known=known,
        against_people=comparison.summary
        if comparison and comparison.answer and comparison.against_people
        else "",
        next=review
        or _lacking(case_set, may, comparison)
        or _for_a_researcher(case_set, comparison, models),
        measure=comparison.summary_measure
        if comparison and comparison.against_people
        else "accuracy",
        models=models,
        renewing=renewing,
    )


def recent_imports(case_set: CaseSet) -> QuerySet[Import]:
    done = Import.objects.filter(job=Import.Job.IMPORT, status=Import.Status.FINISHED)
    into = done.filter(report__set=case_set.slug).defer("outline", "typed", "mapping")
    return into.select_related("owner")[:_MOST_IMPORTS]


def _step(sentence: str, action: str, page: str, *args: str, query: str = "") -> Step:
    address = reverse(page, args=args, query={"set": query} if query else None)
    return Step(sentence=sentence, action=action, address=address)


def _for_a_moderator(case_set: CaseSet, user: User, may: facts.Allowed) -> Overview:
    runs = Run.objects.filter(case_set=case_set, player__user=user)
    decided = Decision.objects.filter(episode__run__in=runs).values("case").distinct().count()
    known = f"You have decided {decided:,} of its cases." if decided else "You have not played it."
    counts, is_written = facts.counts_of(case_set), not is_unwritten(read_policy(case_set.policy))
    if counts.cases and not counts.with_keys:
        known += " It has no answer keys, so your answers are recorded but not marked."
    if not may.play:
        return Overview(known=known, next=Step(sentence="It has no case to practise on just now."))
    if is_written and not decided:
        step = _step(
            "Read its policy, and then play.", "Read the policy", "set-policy", case_set.slug
        )
    else:
        sentence = "Cases that you have not decided come first."
        step = _step(sentence, "Start a run", "desk", query=case_set.slug)
    return Overview(known=known, next=step)


def _keys(case_set: CaseSet) -> str:
    cases, with_keys = facts.counts_of(case_set)
    if not cases:
        return "This set has no cases."
    if not with_keys:
        return "No case has an answer key, so answers are recorded but not marked."
    if with_keys == cases:
        return "Every case has an answer key."
    return f"{counted(cases - with_keys, 'case has', 'cases have')} no answer key."


def _keys_and_people(case_set: CaseSet) -> str:
    runs = Run.objects.filter(case_set=case_set, player__kind=Player.Kind.HUMAN)
    people = runs.values("player").distinct().count()
    who = counted(people, "person has", "people have") if people else "No person has"
    return f"{_keys(case_set)} {who} played or rated it."


def _lacking(
    case_set: CaseSet, may: facts.Allowed, comparison: Comparison | None = None
) -> Step | None:
    """What the set itself needs, before anything is done with it."""
    counts, slug = facts.counts_of(case_set), case_set.slug
    if case_set.retired:
        sentence = "It is retired, so no new run can be started."
        return (
            _step(sentence, "Edit the set", "set-edit", slug)
            if may.edit
            else Step(sentence=sentence)
        )
    if not counts.cases:
        return _step("Import some to begin.", "Import cases", "import", query=slug)
    # People's ratings can stand in for keys.
    if not counts.with_keys and not (comparison and comparison.humans.ratings):
        wanted = "the keys, or people's ratings," if may.edit else "people's ratings"
        return _step(f"Import {wanted} to compare answers with.", "Import", "import", query=slug)
    if may.edit_policy and is_unwritten(read_policy(case_set.policy)):
        sentence = "It has no policy yet, so players have only the labels to go by."
        return _step(sentence, "Write the policy", "set-policy", slug)
    return None


def _for_real_decisions(case_set: CaseSet) -> Step | None:
    if case_set.audits.exists():
        sentence = "Its audits say how accurate the real decisions are."
        return _step(sentence, "Go to the audits", "audits", case_set.slug)
    if has_real_decisions(case_set.import_mapping):
        sentence = "Have a sample of its real decisions decided again, to measure their accuracy."
        return _step(sentence, "Draw an audit", "new-audit", case_set.slug)
    return None


def _for_a_researcher(
    case_set: CaseSet, comparison: Comparison | None, models: list[ModelRow]
) -> Step:
    slug = case_set.slug
    if not comparison:
        return _step("Meanwhile, you can read its cases.", "See the cases", "set-cases", slug)
    if not models:
        return _step("Run a model to see how it does.", "Run a model", "new-run", slug)
    if comparison.cases_with_key and len(models) == 1:
        sentence = "Reword the policy, and see what that fixes and breaks."
        return _step(sentence, "Tune the policy", "set-policy", slug)
    return _step("See the cases behind these figures.", "Compare", "comparison", slug)
