"""What the desk reads at each step, in plain SQL. The two wide joins are `select_related`.

The ORM would spend a quarter of a verdict's time on building each. See benchmarks/desk.py.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

from moderation.models import Case, CaseRevision, CaseSet, Episode, Rubric, Run
from players.models import Player, User
from precedents.models import Policy, PolicyVersion

_Record = TypeVar("_Record", bound=models.Model)


def _columns(**tables: type[models.Model]) -> str:
    return ", ".join(f'{t}."{field.column}"' for t in tables for field in tables[t]._meta.fields)


_OWN_EPISODE = f"""
    SELECT {_columns(e=Episode, r=Run, p=Player, s=CaseSet)},
        {_columns(c=Case, cr=CaseRevision, v=PolicyVersion)}
    FROM moderation_episode e
    JOIN moderation_run r ON r.id = e.run_id
    JOIN players_player p ON p.id = r.player_id
    JOIN moderation_caseset s ON s.id = r.case_set_id
    JOIN moderation_case c ON c.id = e.case_id
    JOIN moderation_caserevision cr ON cr.id = e.revision_id
    JOIN precedents_policyversion v ON v.id = e.policy_version_id
    WHERE p.user_id = %s AND e.run_id = %s AND e.position = %s
"""
_CASE_TO_DEAL = f"""
    SELECT {_columns(c=Case, cr=CaseRevision, s=CaseSet, ru=Rubric, po=Policy, v=PolicyVersion)}
    FROM moderation_case c
    JOIN moderation_caserevision cr ON cr.id = c.revision_id
    JOIN moderation_caseset s ON s.id = c.case_set_id
    JOIN moderation_rubric ru ON ru.id = s.rubric_id
    JOIN precedents_policy po ON po.id = s.policy_id
    JOIN precedents_policyversion v ON v.id = po.current_id
    WHERE c.id = %s
"""
_RUN = f"SELECT {_columns(r=Run)} FROM moderation_run r WHERE id = %s"
_LAST_EPISODE = f"""
    SELECT {_columns(e=Episode)} FROM moderation_episode e WHERE run_id = %s
    ORDER BY position DESC LIMIT 1
"""
# Both databases give these in the type that Python uses.
_PLAIN = (models.IntegerField, models.FloatField, models.CharField, models.TextField)


def own_episode(user: User, run_id: int, position: int) -> Episode | None:
    with connection.cursor() as cursor:
        cursor.execute(_OWN_EPISODE, [user.pk, run_id, position])
        if not (row := cursor.fetchone()):
            return None
    values = iter(row)
    episode, run = _take(Episode, values), _take(Run, values)
    run.player, run.case_set = _take(Player, values), _take(CaseSet, values)
    episode.case, episode.revision = _take(Case, values), _take(CaseRevision, values)
    episode.policy_version = _take(PolicyVersion, values)
    episode.run, run.player.user, episode.case.case_set = run, user, run.case_set
    return episode


def case_to_deal(pk: int) -> Case:
    """With all that a new episode on it copies."""
    with connection.cursor() as cursor:
        cursor.execute(_CASE_TO_DEAL, [pk])
        values = iter(cursor.fetchone())
    case = _take(Case, values)
    case.revision, case.case_set = _take(CaseRevision, values), _take(CaseSet, values)
    case.case_set.rubric, case.case_set.policy = _take(Rubric, values), _take(Policy, values)
    case.case_set.policy.current = _take(PolicyVersion, values)
    return case


def stored_run(pk: int) -> Run:
    with connection.cursor() as cursor:
        cursor.execute(_RUN, [pk])
        return _take(Run, iter(cursor.fetchone()))


def last_episode(run: Run) -> Episode | None:
    with connection.cursor() as cursor:
        cursor.execute(_LAST_EPISODE, [run.pk])
        return _take(Episode, iter(row)) if (row := cursor.fetchone()) else None


def _take(model: type[_Record], values: Iterator[Any]) -> _Record:
    """The record whose columns come next."""
    names, converted = _layout(model)
    row = list(islice(values, len(names)))
    for at, field in converted:
        row[at] = _in_python(field, row[at])
    return model.from_db(connection.alias, names, row)


@cache
def _layout(model: Any) -> tuple[list[str], list[tuple[int, Any]]]:
    """Its fields' names, and the place and field of each value that may need converting."""
    stored = [getattr(field, "target_field", field) for field in model._meta.fields]
    converted = [(at, field) for at, field in enumerate(stored) if not isinstance(field, _PLAIN)]
    return [field.attname for field in model._meta.fields], converted


def _in_python(field: Any, value: Any) -> Any:
    if isinstance(field, models.JSONField) and isinstance(value, str):
        return json.loads(value)
    if isinstance(value, datetime):
        return value if value.tzinfo else value.replace(tzinfo=UTC)  # SQLite stores no zone.
    return field.to_python(value)
