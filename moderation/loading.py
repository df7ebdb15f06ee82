"""The two wide joins that the desk reads, which are `select_related` in plain SQL.

The ORM would spend a quarter of a verdict's time on building each. See benchmarks/desk.py.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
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


def _take(model: type[_Record], values: Iterator[Any]) -> _Record:
    """The record whose columns come next."""
    fields = {field.attname: _in_python(field, next(values)) for field in model._meta.fields}
    return model.from_db(connection.alias, list(fields), list(fields.values()))


def _in_python(field: Any, value: Any) -> Any:
    if isinstance(field, models.JSONField) and isinstance(value, str):
        return json.loads(value)
    if isinstance(value, datetime):
        return value if value.tzinfo else value.replace(tzinfo=UTC)  # SQLite stores no zone.
    return field.to_python(value)
