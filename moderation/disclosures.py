"""The one rule for whether a person may have seen a post's key.

They may have if, on any copy of the post, they or one of their tokens got a graded answer back, or
a page or a file gave them the key.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, IntegerField, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from moderation.fingerprints import digest_of
from moderation.models import Case, Decision, Disclosure, Fingerprint, Run
from moot.lib.writes.staging import published_sql
from moot.lib.writes.turns import Turns
from players.models import Player, User
from precedents.sameness import wording

# Plain SQL, since a verdict needs each of these, and the ORM takes several times longer to build
# them than the database takes to run them. See benchmarks/desk.py.
_PLAYERS_WHO_SAW = """
    SELECT p.id, p.user_id, p.source, p.identity FROM players_player p
    WHERE (p.user_id = %s OR p.source = 'token') AND EXISTS (
        SELECT 1 FROM moderation_fingerprint f JOIN moderation_fingerprint c ON c.digest = f.digest
        WHERE f.case_id = %s AND f.position = %s AND EXISTS (
            SELECT 1 FROM moderation_disclosure WHERE case_id = c.case_id AND user_id = p.user_id
            UNION ALL
            SELECT 1 FROM moderation_decision d
            JOIN moderation_episode e ON e.id = d.episode_id
            JOIN moderation_run r ON r.id = e.run_id
            WHERE d.case_id = c.case_id AND d.player_id = p.id AND d.position = c.position
                AND d.expected <> '' AND NOT (r.withheld OR r.mode = 'exam' AND r.closed_at IS NULL)
        )
    )
"""
_NEWLY_TOLD = """
    SELECT id FROM (
        SELECT id FROM moderation_case WHERE own_precedent_id IN ({0})
        UNION SELECT case_id FROM moderation_fingerprint WHERE digest IN ({0})
    ) told WHERE {1} AND NOT EXISTS (
        SELECT 1 FROM moderation_disclosure WHERE case_id = told.id AND user_id = %s
    )
"""
_INSERT = """
    INSERT INTO moderation_disclosure (user_id, case_id) VALUES (%s, %s) ON CONFLICT DO NOTHING
"""
_AT_ONCE = 5000


def person_behind(player: Player) -> int | None:
    """The id of the user who plays as it, or whose token does."""
    return player.identity["owner"] if player.source == Player.Source.TOKEN else player.user_id


def players_of(people: Any) -> QuerySet[Player]:
    """These users' own players, and their tokens' agents."""
    players = Player.objects.alias(owner=Cast(KT("identity__owner"), IntegerField()))
    return players.filter(Q(user__in=people) | Q(source=Player.Source.TOKEN, owner__in=people))


def seen_by(people: Any) -> Exists:
    """For a query on cases: whether any of these users may have seen one of a case's keys."""
    withheld = Run.objects.withholding().filter(episodes=OuterRef("episode"))
    graded = Decision.objects.filter(
        ~Q(expected=""),
        ~Exists(withheld),
        case=OuterRef("case"),
        position=OuterRef("position"),
        player__in=players_of(people),
    )
    given = Disclosure.objects.filter(case=OuterRef("case"), user__in=people)
    copies = Fingerprint.objects.filter(Exists(given) | Exists(graded), digest=OuterRef("digest"))
    return Exists(Fingerprint.objects.filter(Exists(copies), case=OuterRef("pk")))


def may_have_seen(person: int, case: int, position: int) -> bool:
    """The rule of `seen_by`, for one person and one post. A test holds the two together."""
    players = Player.objects.raw(_PLAYERS_WHO_SAW, [person, case, position])
    return person in map(person_behind, players)


def record(user: User | None, cases: Iterable[int] | QuerySet[Any]) -> None:
    """Call it wherever a page or a file gives someone the keys of these cases, by their ids."""
    if user:
        known = Disclosure.objects.filter(user=user, case=OuterRef("pk"))
        keyed = Case.objects.filter(pk__in=cases, revision__answer_key__isnull=False)
        _store(user.pk, list(keyed.exclude(Exists(known)).order_by().values_list("pk", flat=True)))


def record_precedents(person: int, shown: Sequence[Mapping[str, Any]]) -> None:
    """A precedent (`id`, `content` and `context`) tells the key of the post that it decides."""
    if shown:
        digests = [digest_of(wording(each["content"], each.get("context", ""))) for each in shown]
        statement = _NEWLY_TOLD.format(", ".join(["%s"] * len(shown)), published_sql("id", Case))
        with connection.cursor() as cursor:
            cursor.execute(statement, [*(each["id"] for each in shown), *digests, person])
            _store(person, [case for (case,) in cursor.fetchall()])


def _store(person: int, cases: list[int]) -> None:
    """With nothing new it takes no lock, so a page that is read again waits for no writer."""

    def insert(at: int) -> None:
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            cursor.executemany(_INSERT, [(person, case) for case in cases[at : at + _AT_ONCE]])

    if len(cases) > _AT_ONCE:  # So that a large export holds up no other writer.
        Turns().each(range(0, len(cases), _AT_ONCE), insert)
    elif cases:
        insert(0)
