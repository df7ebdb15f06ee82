"""Shows that a task can get through the broker to a worker. Each worker keeps sending one."""

from django.core.cache import cache
from django.utils.crypto import salted_hmac
from redis import RedisError

from players import background

SECONDS = 3
_KEY = "pulse"
_LASTS_SECONDS = 15


def send(queue: str = background.QUICK) -> None:
    background.send(_beat, queue=queue)


@background.task("players.pulse")
def _beat() -> None:
    cache.set(_KEY, _fingerprint(), _LASTS_SECONDS)


def is_felt() -> bool:
    return _latest() is not None


def has_another_secret_key() -> bool:
    return _latest() not in {None, _fingerprint()}


def _latest() -> str | None:
    try:
        fingerprint: str | None = cache.get(_KEY)
    except RedisError:
        return None
    return fingerprint


def _fingerprint() -> str:
    return salted_hmac(_KEY, "", algorithm="sha256").hexdigest()
