"""Tokens, with which a program acts for a user."""

import secrets

from django.db import connection, transaction
from django.utils import timezone

from moot.lib import memo
from players.activity.log import record
from players.activity.models import Kind
from players.models import Token, User
from players.people.invitations import hash_secret

# Plain SQL, since each episode of an agent's begins with it. See benchmarks/gateway.py.
_STILL_VALID = """
    SELECT 1 FROM players_token t JOIN players_user u ON u.id = t.user_id
    WHERE t.id = %s AND t.revoked_at IS NULL AND u.is_active
"""


@transaction.atomic
def issue(*, user: User, name: str, scope: str) -> str:
    """Returns the secret, which is never stored."""
    secret = f"moot_{secrets.token_hex(20)}"
    token = Token(user=user, name=name.strip(), scope=scope, secret_hash=hash_secret(secret))
    token.full_clean()
    token.save()
    record(Kind.TOKEN_MADE, about=user.pk, token=token.pk, scope=scope)
    return secret


@transaction.atomic
def revoke(*, token: Token) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record(Kind.TOKEN_REVOKED, about=token.user_id, token=token.pk)


def find(secret: str) -> Token | None:
    valid = Token.objects.filter(revoked_at=None, user__is_active=True).select_related("user")
    return valid.filter(secret_hash=hash_secret(secret)).first()


@memo.once_per_scope
def is_still_valid(token: Token) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(_STILL_VALID, [token.pk])
        return cursor.fetchone() is not None
