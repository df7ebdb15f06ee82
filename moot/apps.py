from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.module_loading import import_string


class MootConfig(AppConfig):
    name = "moot"

    def ready(self) -> None:
        from moderation import secrecy
        from moot.lib.jobs import queues
        from moot.lib.writes import waiting
        from research.evaluations.starting import audits
        from training.audits.auditing.blindness import left_to_audit
        from training.audits.scorecards.samples import samples_of

        connection_created.connect(waiting.try_often)
        queues.provide(lambda: import_string("moot.celery.app"))
        audits.provide(samples_of)
        secrecy.provide(left_to_audit)
