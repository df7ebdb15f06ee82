"""Shows that a message can get through the broker to a worker. Each worker keeps sending one."""

from django.core.cache import cache
from django.utils.crypto import salted_hmac
from redis import RedisError

from moot.lib.jobs import queues

SECONDS = 3
_KEY = "pulse"  # Also the salt. Processes of different releases must agree on it.
_LASTS_SECONDS = 15
_beat = queues.Task(
    "moot.lib.jobs.heartbeat", lambda: cache.set(_KEY, _fingerprint(), _LASTS_SECONDS)
)


def send(queue: str = queues.QUICK) -> bool:
    return queues.send(_beat, queue=queue)


def is_alive() -> bool:
    """Whether any worker has answered lately."""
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
