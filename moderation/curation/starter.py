"""Loads the starter library from YAML, through the forms that check a curator's edits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from django import forms
from django.conf import settings
from django.db import transaction

from moderation.curation import starter_parts
from moderation.curation.set_form import CaseSetForm
from moderation.models import CaseSet, Difficulty, Rubric, StarterLoad
from moot.lib import origins
from precedents.curation import publish_policy, save_precedent
from precedents.forms import ClauseForm, PolicyForm, PrecedentForm
from precedents.models import Policy, Precedent, Tag
from precedents.search.changes import library_changed
from precedents.search.forms import SynonymGroupForm

_Form = TypeVar("_Form", bound=forms.BaseForm)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class StarterError(Exception):
    """A file of the library is wrong. Nothing was loaded."""


@transaction.atomic
def load(name: str) -> None:
    StarterLoad.objects.create(name=name)
    if name == starter_parts.SYNONYMS:
        _load_synonyms()
        return
    folder = starter_parts.folder_of(name)
    policy = _load_policy(folder / "policy.yaml")
    if (folder / "precedents.yaml").exists():
        _load_precedents(folder / "precedents.yaml", policy)
    with origins.within(origins.Origin(is_setup=True)):
        _load_cases(folder, policy)


def is_untouched() -> bool:
    """Whether the library holds nothing but starter sets as they were loaded."""
    sets = list(CaseSet.objects.select_related("policy"))
    if Policy.objects.count() != len(sets) or any(
        each.slug not in starter_parts.sets() for each in sets
    ):
        return False
    return all(map(_is_as_loaded, sets))


def _is_as_loaded(case_set: CaseSet) -> bool:
    folder, policy = starter_parts.folder_of(case_set.slug), case_set.policy
    cases = sum(len(_entries(folder / f"{each}.yaml")) for each in Difficulty.values)
    unedited = case_set.cases.filter(revision__number=1, metadata={})
    path, names = folder / "precedents.yaml", ("content", "context", "decision", "reason")
    precedents = {
        (entry["id"], entry["clause"], *(entry.get(name, "").strip() for name in names))
        for entry in (_entries(path) if path.exists() else [])
    }
    return (
        case_set.cases.count() == unedited.count() == cases
        and policy.versions.published().count() == 1
        and set(policy.precedents.values_list("key", "clause__key", *names)) == precedents
    )


def _load_synonyms() -> None:
    path = settings.MOOT_FIXTURES_DIR / "starter" / "synonyms.yaml"
    with _reading(path):
        groups = list(_read(path))
    for number, words in enumerate(groups, 1):
        with _reading(path, f"group {number}"):
            valid_form(SynonymGroupForm, {"words": words}).save()
    library_changed(Policy.objects.all())


def _load_policy(path: Path) -> Policy:
    with _reading(path):
        entry = _read(path)
        clauses = entry.pop("clauses")
        policy = valid_form(PolicyForm, entry).save()
    for number, clause in enumerate(clauses, 1):
        with _reading(path, f"clause {number}"):
            valid_form(ClauseForm, {**clause, "policy": policy.pk, "position": number * 10}).save()
    publish_policy(policy=policy, by=None)
    return Policy.objects.get(pk=policy.pk)


def _load_precedents(path: Path, policy: Policy) -> None:
    for entry in _entries(path):
        with _reading(path, entry.get("id")):
            tags = [Tag.objects.get_or_create(name=name)[0] for name in entry.pop("tags", [])]
            entry |= {
                "key": entry.pop("id"),
                "policy": policy.pk,
                "clause": pk_in(policy.clauses, entry["clause"]),
                "labelled_by": policy.labelled_by,
                "status": Precedent.Status.PUBLISHED,
            }
            save_precedent(precedent=valid_form(PrecedentForm, entry).instance, tags=tags)


def _load_cases(folder: Path, policy: Policy) -> None:
    rubric, _ = Rubric.objects.get_or_create(name="Default")
    with _reading(folder / "set.yaml"):
        fields = {**_read(folder / "set.yaml"), "policy": policy.pk, "rubric": rubric.pk}
        case_set = valid_form(CaseSetForm, fields).save()
    for difficulty in Difficulty.values:
        path = folder / f"{difficulty}.yaml"
        for entry in _entries(path):
            with _reading(path, entry.get("id")):
                entry |= {"key": entry.pop("id"), "case_set": case_set.pk, "difficulty": difficulty}
                case_set.game.curation.add_starter_case(case_set, entry)


def pk_in(records: Any, key: str) -> int:
    """The primary key of the clause or precedent that a file names by its id."""
    if pk := records.filter(key=key).values_list("pk", flat=True).first():
        return int(pk)
    raise ValueError(f"there is no {records.model._meta.verbose_name} {key!r}")


def _read(path: Path) -> Any:
    with path.open("rb") as file:
        return yaml.load(file, _LOADER)


def _entries(path: Path) -> list[dict[str, Any]]:
    with _reading(path):
        entries = _read(path)
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise ValueError("expected a list of entries, each starting with '- id:'")
        return entries


def valid_form(form_class: type[_Form], data: dict[str, Any]) -> _Form:
    """The form, filled in from a file's entry. It raises unless the entry is valid."""
    form = form_class(data)
    known = form.fields.keys() - {"publish"}  # Only the admin asks whether to publish.
    if unknown := sorted(map(str, data.keys() - known)):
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
