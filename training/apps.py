from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "training"

    def ready(self) -> None:
        from moderation.curation.services import withdrawing_set
        from training.models import check_none_is_open

        withdrawing_set.connect(check_none_is_open)
