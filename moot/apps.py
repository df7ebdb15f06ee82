from django.apps import AppConfig


class MootConfig(AppConfig):
    name = "moot"

    def ready(self) -> None:
        # Without it, a process that wakes a job would send to Celery's default broker.
        import moot.celery  # noqa: F401
        from moderation import secrecy
        from research.evaluations.starting import audits
        from training.audits.auditing.blindness import left_to_audit
        from training.audits.scorecards.samples import samples_of

        audits.provide(samples_of)
        secrecy.provide(left_to_audit)
