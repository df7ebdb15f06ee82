import logging
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connection

from moot import logs
from moot.management.base import MootCommand
from players.people import address, invitations
from simulation.live.banks import current_bank

_status = logging.getLogger(logs.STATUS)
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(MootCommand):
    help = "Set everything up and serve Moot."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument(
            "--port",
            default=settings.MOOT_PORT,
            type=int,
            help="default: PORT, or 8000; 0 picks one",
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError(f"the port must be from 0 to 65535, not {port}.")
        host = host.strip("[]") or "0.0.0.0"
        if host not in _EVERY_INTERFACE:
            settings.ALLOWED_HOSTS.append(_bracketed(host))
        elif not settings.MOOT_URL:
            settings.ALLOWED_HOSTS.append("*")  # Reached by names that cannot be known here.

        from moot.gateway.callers import is_loopback
        from moot.server import serving, workers

        current_bank()  # A faulty MOOT_TEXT_BANK stops the server here, and not a simulation later.
        embedded = not settings.REDIS_URL
        settings.MOOT_IS_LOCAL = embedded and is_loopback(host) and not settings.MOOT_URL

        with workers.running() if embedded else nullcontext():
            serving.run(host, port, on_listening=lambda bound: self._announce(host, bound))

    def _announce(self, host: str, port: int) -> None:
        address.remember(f"http://{_bracketed(_EVERY_INTERFACE.get(host, host))}:{port}")
        _status.info("Data is in %s. Ctrl-C stops the server.", settings.MOOT_DATA_DIR)
        self.stdout.write(f"Moot is at {address.link('/')}")
        if not settings.REDIS_URL and (path := invitations.invite_first_admin()):
            self.stdout.write(f"Create the admin with this one-time link: {address.link(path)}")
        elif not invitations.has_admin():  # A deployed server's output is kept, so it has no link.
            _status.info("There is no admin yet. Run: moot adduser NAME --role admin")
        self.stdout.flush()
        if connection.vendor != "sqlite":
            # On SQLite it stays open: closing the last connection checkpoints the whole log,
            # which would otherwise happen after every request.
            connection.close()


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
