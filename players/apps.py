from django.apps import AppConfig
from django.db.models.signals import post_migrate


class PlayersConfig(AppConfig):
    name = "players"
    verbose_name = "Team"

    def ready(self) -> None:
        from players.activity import protection, receivers  # noqa: F401
        from players.people import deactivation  # noqa: F401

        post_migrate.connect(protection.protect, sender=self)
