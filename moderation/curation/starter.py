"""Loads the starter library from YAML, through the forms that check a curator's edits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from django import forms
from django.conf import settings
from django.db import transaction

from moderation.curation.forms import CaseForm, CaseSetForm
from moderation.curation.services import revise, save_case
from moderation.games.triage.case_form import MessageForm, TriageCaseForm, check_messages
from moderation.models import CaseSet, Difficulty, Rubric, StarterLoad
from precedents.curation import library_changed, publish_policy, save_precedent
from precedents.forms import ClauseForm, PolicyForm, PrecedentForm
from precedents.models import Policy, Precedent, Tag
from precedents.search.forms import SynonymGroupForm

_Form = TypeVar("_Form", bound=forms.BaseForm)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SETS = ("starter-review", "starter-triage")
_SYNONYMS = "starter-synonyms"


class StarterError(Exception):
    """A file of the library is wrong. Nothing was loaded."""


def pending() -> list[str]:
    loaded = set(StarterLoad.objects.values_list("name", flat=True))
    return [name for name in (*_SETS, _SYNONYMS) if name not in loaded]


@transaction.atomic
def load(name: str) -> None:
    StarterLoad.objects.create(name=name)
    if name == _SYNONYMS:
        _load_synonyms()
        return
    folder = _folder(name)
    policy = _load_policy(folder / "policy.yaml")
    if (folder / "precedents.yaml").exists():
        _load_precedents(folder / "precedents.yaml", policy)
    _load_cases(folder, policy)


def is_all_there_is() -> bool:
    """Whether the library holds nothing but starter sets as they were loaded."""
    sets = list(CaseSet.objects.select_related("policy"))
    if Policy.objects.count() != len(sets) or any(each.slug not in _SETS for each in sets):
        return False
    return all(map(_is_as_loaded, sets))


def _is_as_loaded(case_set: CaseSet) -> bool:
    folder, policy = _folder(case_set.slug), case_set.policy
    cases = sum(len(_entries(folder / f"{each}.yaml")) for each in Difficulty.values)
    unedited = case_set.cases.filter(revision__number=1, metadata={})
    path, names = folder / "precedents.yaml", ("content", "context", "decision", "reason")
    precedents = {
        (entry["id"], entry["clause"], *(entry.get(name, "").strip() for name in names))
        for entry in (_entries(path) if path.exists() else [])
    }
    return (
        case_set.cases.count() == unedited.count() == cases
        and policy.versions.count() == 1
        and set(policy.precedents.values_list("key", "clause__key", *names)) == precedents
    )


def _folder(name: str) -> Path:
    return settings.MOOT_FIXTURES_DIR / "starter" / name.removeprefix("starter-")


def _load_synonyms() -> None:
    path = settings.MOOT_FIXTURES_DIR / "starter" / "synonyms.yaml"
    with _reading(path):
        groups = list(_read(path))
    for number, words in enumerate(groups, 1):
        with _reading(path, f"group {number}"):
            _valid(SynonymGroupForm, {"words": words}).save()
    library_changed(Policy.objects.all())


def _load_policy(path: Path) -> Policy:
    with _reading(path):
        entry = _read(path)
        clauses = entry.pop("clauses")
        policy = _valid(PolicyForm, entry).save()
    for number, clause in enumerate(clauses, 1):
        with _reading(path, f"clause {number}"):
            _valid(ClauseForm, {**clause, "policy": policy.pk, "position": number * 10}).save()
    publish_policy(policy=policy, by=None)
    return Policy.objects.get(pk=policy.pk)


def _load_precedents(path: Path, policy: Policy) -> None:
    clauses = _Ids("clause", policy.clauses.values_list("key", "pk"))
    for entry in _entries(path):
        with _reading(path, entry.get("id")):
            tags = [Tag.objects.get_or_create(name=name)[0] for name in entry.pop("tags", [])]
            entry |= {
                "key": entry.pop("id"),
                "policy": policy.pk,
                "clause": clauses[entry["clause"]],
                "labelled_by": policy.labelled_by,
                "status": Precedent.Status.PUBLISHED,
            }
            save_precedent(precedent=_valid(PrecedentForm, entry).instance, tags=tags)


def _load_cases(folder: Path, policy: Policy) -> None:
    rubric, _ = Rubric.objects.get_or_create(name="Default")
    with _reading(folder / "set.yaml"):
        fields = {**_read(folder / "set.yaml"), "policy": policy.pk, "rubric": rubric.pk}
        case_set = _valid(CaseSetForm, fields).save()
    clauses = _Ids("clause", policy.clauses.values_list("key", "pk"))
    precedents = _Ids("precedent", policy.precedents.values_list("key", "pk"))
    for difficulty in Difficulty.values:
        path = folder / f"{difficulty}.yaml"
        for entry in _entries(path):
            with _reading(path, entry.get("id")):
                entry |= {"key": entry.pop("id"), "case_set": case_set.pk, "difficulty": difficulty}
                if case_set.task == CaseSet.Task.TRIAGE:
                    _load_triage_case(entry)
                else:
                    _load_review_case(entry, clauses, precedents)


def _load_review_case(entry: dict[str, Any], clauses: "_Ids", precedents: "_Ids") -> None:
    deciding, *others = [precedents[key] for key in entry.pop("precedents")]
    entry |= entry.pop("metadata")
    entry |= {
        "clause": clauses[entry["clause"]],
        "deciding_precedent": deciding,
        "other_precedents": others,
    }
    _valid(CaseForm, entry).store(by=None)


def _load_triage_case(entry: dict[str, Any]) -> None:
    messages = enumerate(entry.pop("messages"), 1)
    posts = [_valid(MessageForm, {**each, "position": n}).instance for n, each in messages]
    case = _valid(TriageCaseForm, entry).instance
    check_messages(case.difficulty, posts)
    save_case(case=case)
    case.posts.add(*posts, bulk=False)
    revise(case=case, by=None)


class _Ids(dict[str, int]):
    def __init__(self, kind: str, pairs: Any) -> None:
        super().__init__(pairs)
        self.kind = kind

    def __missing__(self, key: str) -> int:
        raise ValueError(f"there is no {self.kind} {key!r}")


def _read(path: Path) -> Any:
    with path.open("rb") as file:
        return yaml.load(file, _LOADER)


def _entries(path: Path) -> list[dict[str, Any]]:
    with _reading(path):
        entries = _read(path)
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise ValueError("expected a list of entries, each starting with '- id:'")
        return entries


def _valid(form_class: type[_Form], data: dict[str, Any]) -> _Form:
    form = form_class(data)
    if unknown := sorted(map(str, data.keys() - form.fields.keys())):
        raise ValueError(f"unknown field {', '.join(unknown)}")
    if form.errors:
        raise ValueError("; ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form


@contextmanager
def _reading(path: Path, entry: object = None) -> Iterator[None]:
    where = f"{path}, {entry}" if entry else path
    try:
        yield
    except KeyError as error:
        raise StarterError(f"{where}: the field {error} is missing") from error
    except forms.ValidationError as error:
        raise StarterError(f"{where}: {error.messages[0]}") from error
    except (OSError, yaml.YAMLError, ValueError, TypeError, AttributeError) as error:
        raise StarterError(f"{where}: {' '.join(str(error).split())}") from error
